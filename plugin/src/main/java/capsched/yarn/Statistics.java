package capsched.yarn;

import java.util.List;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerHealth;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerMetrics;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Enters a round's containers where Hadoop's search would: in the scheduler's health report and its metrics. */
final class Statistics {
  private Statistics() {}

  /** `nanos` is how long it took to decide on them. Needs the write lock. */
  static void note(CapacityScheduler scheduler, List<RMContainer> started, long nanos) {
    if (started.isEmpty()) {
      return;
    }
    Resource allocated = Resource.newInstance(0, 0);
    for (RMContainer container : started) {
      Resources.addTo(allocated, container.getContainer().getResource());
      CapacitySchedulerMetrics.getMetrics().addAllocate(nanos / started.size());
    }
    long now = Time.now();
    RMContainer last = started.get(started.size() - 1);
    SchedulerHealth health = scheduler.getSchedulerHealth();
    health.updateAllocation(now, last.getNodeId(), last.getContainerId(), last.getQueueName());
    health.updateSchedulerAllocationCounts(started.size());
    health.updateSchedulerRunDetails(now, allocated, Resources.none());
  }
}
