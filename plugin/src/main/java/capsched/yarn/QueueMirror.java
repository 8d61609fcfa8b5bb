package capsched.yarn;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueResourceQuotas;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AbstractLeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;

/** Sends Hadoop's live queues, with their minimums and maximums on each label. */
final class QueueMirror {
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
      batch.text(queue.getQueuePath()).flag(queue instanceof AbstractLeafQueue);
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

  private void sendLabel(String label, boolean exclusive, List<CSQueue> queues) {
    Resource total =
        scheduler.getRMContext().getNodeLabelManager().getResourceByLabel(label, scheduler.getClusterResource());
    batch.text(label).flag(exclusive).resource(total).number(queues.size());
    for (CSQueue queue : queues) {
      QueueResourceQuotas quotas = queue.getQueueResourceQuotas();
      Set<String> accessible = queue.getAccessibleNodeLabels();
      batch.resource(quotas.getEffectiveMinResource(label)).resource(quotas.getEffectiveMaxResource(label))
          .number(Float.floatToIntBits(queue.getQueueCapacities().getAbsoluteCapacity(label)))
          .flag(label.isEmpty() || accessible != null && (accessible.contains("*") || accessible.contains(label)));
    }
  }
}
