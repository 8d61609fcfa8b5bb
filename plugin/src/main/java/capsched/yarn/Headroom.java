package capsched.yarn;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Allocation;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Lowers the headroom that Hadoop tells an AM to what the capabilities on its path leave. Any thread uses it. */
final class Headroom {
  private final CapacityScheduler scheduler;
  private volatile Map<String, List<Answer.Cap>> capsByQueue = Collections.emptyMap();

  Headroom(CapacityScheduler scheduler) {
    this.scheduler = scheduler;
  }

  void follow(List<Answer.Cap> caps) {
    capsByQueue = caps.stream().collect(Collectors.groupingBy(cap -> cap.queue));
  }

  /** Hadoop's figure is a sum over the labels that the application has asked for, and each has its own caps. */
  void lower(Allocation reply, FiCaSchedulerApp attempt) {
    Map<String, List<Answer.Cap>> caps = capsByQueue;
    CSQueue leaf = LeafAccess.of(attempt);
    if (caps.isEmpty() || path(leaf).noneMatch(queue -> caps.containsKey(queue.getQueuePath()))) {
      return;
    }
    Set<String> labels = attempt.getAppSchedulingInfo().getRequestedPartitions();
    Resource sum = Resource.newInstance(0, 0);
    for (String label : labels.isEmpty() ? Collections.singleton("") : labels) {
      Resource room = Resources.clone(LeafAccess.headroom(leaf, attempt, label, scheduler.getClusterResource()));
      path(leaf).forEach(queue -> caps.getOrDefault(queue.getQueuePath(), Collections.emptyList()).stream()
          .filter(cap -> cap.label.equals(label)).forEach(cap -> lower(room, cap, queue)));
      Resources.addTo(sum, room);
    }
    reply.setResourceLimit(Resources.componentwiseMin(reply.getResourceLimit(), sum));
    attempt.setApplicationHeadroomForMetrics(reply.getResourceLimit());
  }

  /** An AM may look only at memory, so there is none to be had once the smallest container passes any cap. */
  private void lower(Resource room, Answer.Cap cap, CSQueue queue) {
    long left = cap.most - queue.getQueueResourceUsage().getUsed(cap.label).getResourceValue(cap.resource);
    left = Math.max(left, 0);
    long least = scheduler.getMinimumResourceCapability().getResourceValue(cap.resource);
    if (left < least) {
      Resources.multiplyTo(room, 0);
    }
    long usable = least > 0 ? left - left % least : left;
    room.setResourceValue(cap.resource, Math.min(room.getResourceValue(cap.resource), usable));
  }

  private static Stream<CSQueue> path(CSQueue queue) {
    return queue == null ? Stream.empty() : Stream.concat(Stream.of(queue), path(queue.getParent()));
  }
}
