package capsched.yarn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.resource.Resources;

/**
 * A leaf's current limit is what it holds plus what its parents have free. Its AM limit and its applications' headroom
 * follow from that, and between resolves only Hadoop's search keeps it. This does so while that search is idle.
 */
final class CurrentLimits {
  /** A heartbeat's usual interval, which is how old Hadoop's own figures may be. */
  private static final long SWEEP_MILLIS = 1000;

  private final CapacityScheduler scheduler;
  private final Changes changes;
  /**
   * Leaves that had no room and no demand when an application came, with the limit that it was last tried under.
   * Hadoop's search would not have reached them, so stock would have activated it under an older, higher limit.
   */
  private final Map<CSQueue, Resource> shutOut = new HashMap<>();
  private long nextSweep;

  CurrentLimits(CapacityScheduler scheduler, Changes changes) {
    this.scheduler = scheduler;
    this.changes = changes;
  }

  /** Call it before Hadoop reads the limit. Anything but a leaf is left alone. Needs no lock. */
  void update(Queue queue) {
    if (LeafAccess.isLeaf(queue)) {
      Resource cluster = scheduler.getClusterResource();
      CSQueue leaf = (CSQueue) queue;
      Resource maximum = leaf.getEffectiveMaxCapacityDown("", leaf.getMinimumAllocation());
      Resource free = limitOf(leaf, cluster).getLimit();
      LeafAccess.setLimit(leaf, Resources.min(scheduler.getResourceCalculator(), cluster, maximum, free), cluster);
    }
  }

  /** These three are for an application's attempt, and need the write lock. */
  void beforeArrival(ApplicationId app) {
    prepareToReceive(queueOf(app));
  }

  void beforeLeaving(ApplicationId app) {
    update(queueOf(app));
  }

  void beforeMove(ApplicationId app, Queue target) {
    beforeLeaving(app);
    prepareToReceive(target);
  }

  /** Null if the application is gone. */
  private Queue queueOf(ApplicationId id) {
    SchedulerApplication<FiCaSchedulerApp> app = scheduler.getSchedulerApplications().get(id);
    return app == null ? null : app.getQueue();
  }

  private void prepareToReceive(Queue queue) {
    update(queue);
    if (LeafAccess.isLeaf(queue)) {
      CSQueue leaf = (CSQueue) queue;
      Resource limit = LeafAccess.limit(leaf);
      Resource wanted = Resources.add(leaf.getUsedResources(), scheduler.getMinimumResourceCapability());
      if (!fits(wanted, limit) && !hasDemand(leaf, "")) {
        shutOut.put(leaf, limit);
      }
    }
  }

  /** Tries the applications of those leaves again where the limit has risen. Needs the write lock. */
  void retryShutOut() {
    shutOut.keySet().removeIf(leaf -> !LeafAccess.hasPendingApplications(leaf));
    shutOut.replaceAll((leaf, tried) -> {
      update(leaf);
      Resource limit = LeafAccess.limit(leaf);
      if (fits(limit, tried)) {
        return tried;
      }
      LeafAccess.activate(leaf);
      changes.activation.set(true);
      return limit;
    });
  }

  /** If that is due, passes over the leaves and their applications as a search that places nothing. Needs no lock. */
  void sweep(long now) {
    if (now < nextSweep) {
      return;
    }
    nextSweep = now + SWEEP_MILLIS;
    List<String> labels = labelsInOrder();
    for (CSQueue queue : QueueMirror.parentsFirst(scheduler.getRootQueue())) {
      if (LeafAccess.isLeaf(queue) && queue.getNumApplications() > 0) {
        update(queue);
        visitApplications(queue, labels);
      }
    }
  }

  /** Hadoop shows one limit for each user, the last that it has worked out, so the nodes without a label go last. */
  private List<String> labelsInOrder() {
    List<String> labels = new ArrayList<>(scheduler.getRMContext().getNodeLabelManager().getClusterNodeLabelNames());
    labels.add("");
    labels.sort(Collections.reverseOrder());
    return labels;
  }

  private void visitApplications(CSQueue leaf, List<String> labels) {
    Resource cluster = scheduler.getClusterResource();
    for (String label : labels) {
      if (hasDemand(leaf, label)) {
        LeafAccess.activated(leaf).forEach(attempt -> LeafAccess.visit(leaf, attempt, label, cluster));
      }
    }
  }

  private ResourceLimits limitOf(CSQueue queue, Resource cluster) {
    CSQueue parent = queue.getParent();
    return parent == null ? new ResourceLimits(cluster)
        : Release.limitOfChild(queue, limitOf(parent, cluster), cluster);
  }

  private boolean hasDemand(CSQueue leaf, String label) {
    return !fits(leaf.getQueueResourceUsage().getPending(label), Resources.none());
  }

  private boolean fits(Resource smaller, Resource larger) {
    return Resources.fitsIn(scheduler.getResourceCalculator(), smaller, larger);
  }
}
