package capsched.yarn;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueResourceQuotas;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.FairOrderingPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.OrderingPolicy;

/** Sends Hadoop's live queues, with their settings, and their minimums and maximums on each label. */
final class QueueMirror {
  /** The engine's orders of applications, in its order. */
  private enum Order { FIFO, FAIR, FAIR_BY_SIZE }

  private final NativeScheduler scheduler;
  private final Batch batch;
  private final Set<String> paths = new HashSet<>();

  QueueMirror(NativeScheduler scheduler, Batch batch) {
    this.scheduler = scheduler;
    this.batch = batch;
  }

  boolean knows(CSQueue queue) {
    return paths.contains(queue.getQueuePath());
  }

  void send() {
    List<CSQueue> queues = parentsFirst(scheduler.getRootQueue());
    paths.clear();
    batch.begin(Message.TREE).number(queues.size());
    for (CSQueue queue : queues) {
      paths.add(queue.getQueuePath());
      batch.text(queue.getQueuePath()).flag(LeafAccess.isLeaf(queue)).number(priorityOf(queue));
      if (LeafAccess.isLeaf(queue)) {
        sendSettings(queue);
      }
    }
    List<NodeLabel> labels = scheduler.getRMContext().getNodeLabelManager().getClusterNodeLabels();
    batch.number(1 + labels.size());
    sendLabel("", true, queues);
    labels.forEach(label -> sendLabel(label.getName(), label.isExclusive(), queues));
  }

  static List<CSQueue> parentsFirst(CSQueue root) {
    List<CSQueue> queues = new ArrayList<>();
    queues.add(root);
    for (int i = 0; i < queues.size(); i++) {
      List<CSQueue> children = queues.get(i).getChildQueues();
      if (children != null) {
        queues.addAll(children);
      }
    }
    return queues;
  }

  private static int priorityOf(CSQueue queue) {
    CSQueue parent = queue.getParent();
    boolean counts = parent != null && CapacitySchedulerConfiguration.QUEUE_PRIORITY_UTILIZATION_ORDERING_POLICY
        .equals(Release.orderOfChildren(parent).getConfigName());
    return counts ? queue.getPriority().getPriority() : 0;
  }

  private static Order orderOf(CSQueue leaf) {
    OrderingPolicy<?> policy = LeafAccess.orderingPolicy(leaf);
    if (!(policy instanceof FairOrderingPolicy)) {
      return Order.FIFO;
    }
    return ((FairOrderingPolicy<?>) policy).getSizeBasedWeight() ? Order.FAIR_BY_SIZE : Order.FAIR;
  }

  private void sendSettings(CSQueue leaf) {
    Map<String, Float> weights = Release.userWeights(leaf);
    batch.number(orderOf(leaf).ordinal()).real(LeafAccess.userLimitPercent(leaf))
        .real(LeafAccess.userLimitFactor(leaf)).number(weights.size());
    weights.forEach((user, weight) -> batch.text(user).real(weight));
    batch.flag(leaf.getPreemptionDisabled()).flag(leaf.getIntraQueuePreemptionDisabled());
  }

  private void sendLabel(String label, boolean exclusive, List<CSQueue> queues) {
    Resource total =
        scheduler.getRMContext().getNodeLabelManager().getResourceByLabel(label, scheduler.getClusterResource());
    batch.text(label).flag(exclusive).resource(total).number(queues.size());
    for (CSQueue queue : queues) {
      QueueResourceQuotas quotas = queue.getQueueResourceQuotas();
      Set<String> accessible = queue.getAccessibleNodeLabels();
      batch.resource(quotas.getEffectiveMinResource(label)).resource(quotas.getEffectiveMaxResource(label))
          .real(queue.getQueueCapacities().getAbsoluteCapacity(label))
          .flag(label.isEmpty() || accessible != null && (accessible.contains("*") || accessible.contains(label)));
    }
    batch.number(queues.size());
    queues.forEach(queue -> batch.real(queue.getQueueCapacities().getMaxAMResourcePercentage(label)));
  }
}
