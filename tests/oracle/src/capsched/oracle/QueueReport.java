package capsched.oracle;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedLeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.LeafQueue;

/** Reads queue figures and capacity warnings out of a live scheduler. */
final class QueueReport {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private QueueReport() {}

  static ObjectNode amounts(Resource resource) {
    ObjectNode json = JSON.objectNode();
    for (ResourceInformation info : resource.getResources()) {
      json.put(info.getName(), info.getValue());
    }
    return json;
  }

  static ArrayNode queues(CapacityScheduler scheduler) throws Exception {
    Set<String> labels = new TreeSet<>(scheduler.getRMContext().getNodeLabelManager().getClusterNodeLabelNames());
    labels.add("");
    ArrayNode out = JSON.arrayNode();
    describe(scheduler.getRootQueue(), labels, out);
    return out;
  }

  private static void describe(CSQueue queue, Set<String> labels, ArrayNode out) throws Exception {
    // By reflection, since these two share a class whose name depends on the release.
    boolean leaf = queue instanceof LeafQueue || queue instanceof AutoCreatedLeafQueue;
    ObjectNode json = out.addObject().put("path", queue.getQueuePath()).put("state", queue.getState().name())
        .put("leaf", leaf);
    json.set("maxAllocation", amounts((Resource) call(queue, "getMaximumAllocation")));
    if (leaf) {
      json.put("maxApplications", (Integer) call(queue, "getMaxApplications"));
      json.put("maxApplicationsPerUser", (Integer) call(queue, "getMaxApplicationsPerUser"));
    }
    ObjectNode partitions = json.putObject("partitions");
    for (String label : labels) {
      ObjectNode partition = partitions.putObject(label);
      partition.set("min", amounts(queue.getEffectiveCapacity(label)));
      partition.set("max", amounts(queue.getEffectiveMaxCapacity(label)));
      if (leaf) {
        partition.set("amLimit", amounts((Resource) queue.getClass()
            .getMethod("calculateAndGetAMResourceLimitPerPartition", String.class).invoke(queue, label)));
      }
    }
    if (queue.getChildQueues() != null) {
      for (CSQueue child : queue.getChildQueues()) {
        describe(child, labels, out);
      }
    }
  }

  /**
   * Hadoop drops its warnings, so this repeats the calculation to see them. Null in legacy queue
   * mode, where that calculation is not used. Reflection: 3.3 lacks these classes.
   */
  static ArrayNode warnings(CapacityScheduler scheduler) throws Exception {
    Object manager = scheduler.getCapacitySchedulerQueueManager();
    Object handler;
    try {
      if ((Boolean) call(scheduler.getConfiguration(), "isLegacyQueueMode")) {
        return null;
      }
      handler = call(manager, "getQueueCapacityHandler");
    } catch (NoSuchMethodException beforeCapacityVectors) {
      return null;
    }
    Object context = handler.getClass().getMethod("updateChildren", Resource.class, CSQueue.class)
        .invoke(handler, scheduler.getClusterResource(), scheduler.getRootQueue());
    Set<String> distinct = new TreeSet<>();
    for (Object warning : (List<?>) call(context, "getUpdateWarnings")) {
      distinct.add(call(warning, "getWarningType") + " " + call(warning, "getQueue"));
    }
    ArrayNode out = JSON.arrayNode();
    distinct.forEach(w -> out.addObject().put("code", w.split(" ", 2)[0]).put("queue", w.split(" ", 2)[1]));
    return out;
  }

  static Object call(Object target, String method) throws Exception {
    return target.getClass().getMethod(method).invoke(target);
  }
}
