package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeStartedEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeStatusEvent;

/** Registers the labels and nodes of a cluster.json with a ResourceManager. */
final class Cluster {
  /** Input that capsched takes and the oracle does not. An Error, so that it never counts as Hadoop's refusal. */
  static final class Unsupported extends Error {
    private static final long serialVersionUID = 1;

    Unsupported(String what) {
      super("the oracle does not take " + what);
    }
  }

  private Cluster() {}

  static Resource resource(JsonNode amounts) {
    Resource resource = Resource.newInstance(0, 0);
    if (!amounts.isObject()) {
      throw new Unsupported("a master or request with no resources");
    }
    amounts.fieldNames().forEachRemaining(name -> {
      if (!amounts.get(name).isIntegralNumber()) {
        throw new Unsupported("an amount that is not a whole number: " + amounts.get(name));
      }
      resource.setResourceValue(name, amounts.get(name).asLong());
    });
    return resource;
  }

  private static Collection<NodeLabel> labels(JsonNode cluster) {
    Map<String, NodeLabel> labels = new LinkedHashMap<>();
    for (JsonNode label : cluster.path("labels")) {
      String name = label.get("name").asText();
      labels.put(name, NodeLabel.newInstance(name, label.path("exclusive").asBoolean(true)));
    }
    for (JsonNode group : cluster.path("nodes")) {
      if (!group.path("label").asText().isEmpty()) {
        labels.computeIfAbsent(group.get("label").asText(), NodeLabel::newInstance);
      }
    }
    return labels.values();
  }

  private static String nodeName(JsonNode group, int inGroup, int inCluster) {
    if (!group.has("name")) {
      return "node" + inCluster;
    }
    return group.get("name").asText() + (group.path("count").asInt(1) > 1 ? inGroup : "");
  }

  /** Returns the healthy nodes. */
  static List<RMNode> register(EmbeddedRm rm, JsonNode cluster) throws Exception {
    RMNodeLabelsManager manager = rm.getRMContext().getNodeLabelManager();
    manager.addToCluserNodeLabels(labels(cluster));

    List<RMNode> healthy = new ArrayList<>();
    int serial = 0;
    for (JsonNode group : cluster.path("nodes")) {
      for (int i = 0; i < group.path("count").asInt(1); i++) {
        NodeId id = NodeId.newInstance(nodeName(group, i, serial++), 8041);
        if (!group.path("label").asText().isEmpty()) {
          manager.replaceLabelsOnNode(Map.of(NodeId.newInstance(id.getHost(), 0), Set.of(group.get("label").asText())));
        }
        boolean running = group.path("state").asText("RUNNING").equals("RUNNING");
        String rack = group.path("rack").asText("/default-rack");
        RMNode node = join(rm, id, rack, resource(group.get("resources")), running);
        if (running) {
          healthy.add(node);
        }
      }
    }
    return healthy;
  }

  static RMNode join(EmbeddedRm rm, NodeId id, String rack, Resource size, boolean healthy) {
    RMNode node = new RMNodeImpl(id, rm.getRMContext(), id.getHost(), 8041, 8042, new NodeBase(id.getHost(), rack),
        size, "oracle");
    rm.getRMContext().getRMNodes().put(id, node);
    NodeStatus status = status(id, List.of(), healthy);
    rm.post(started(id, status));
    rm.drain();
    if (!healthy && node.getState() == NodeState.RUNNING) {
      rm.post(new RMNodeStatusEvent(id, status));
      rm.drain();
    }
    return node;
  }

  /** Reflection: 3.1 learns a node's health only from its first heartbeat. */
  private static RMNodeStartedEvent started(NodeId id, NodeStatus status) {
    Constructor<?> make = RMNodeStartedEvent.class.getConstructors()[0];
    try {
      return (RMNodeStartedEvent) make.newInstance(
          Arrays.copyOf(new Object[] {id, null, null, status}, make.getParameterCount()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static NodeStatus status(NodeId id, List<ContainerStatus> containers, boolean healthy) {
    return NodeStatus.newInstance(id, 0, containers, List.of(), NodeHealthStatus.newInstance(healthy, "", 0),
        null, null, null);
  }
}
