package capsched.oracle;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeStatusEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hadoop.yarn.util.resource.Resources;

/** A NodeManager: at each heartbeat it reports the containers that have started or ended. */
final class PlayedNode {
  private final EmbeddedRm rm;
  private final Resource size;
  private final Map<ContainerId, ContainerStatus> containers = new LinkedHashMap<>();
  /** Hadoop makes a new one each time that the node registers. */
  private RMNode node;
  private boolean hasNews;

  PlayedNode(EmbeddedRm rm, RMNode node) {
    this.rm = rm;
    this.node = node;
    this.size = Resources.clone(node.getTotalCapability());
  }

  RMNode rmNode() {
    return node;
  }

  /** Whether that is its name, its rack, or a beginning of its rack's path. */
  boolean isAt(String place) {
    return node.getHostName().equals(place)
        || place.startsWith("/") && (node.getRackName() + "/").startsWith(place + "/");
  }

  void launch(ContainerId id) {
    containers.put(id, ContainerStatus.newInstance(id, ContainerState.RUNNING, "", ContainerExitStatus.INVALID));
    hasNews = true;
  }

  void end(ContainerId id, int exitStatus) {
    if (containers.containsKey(id) && containers.get(id).getState() == ContainerState.RUNNING) {
      containers.put(id, ContainerStatus.newInstance(id, ContainerState.COMPLETE, "", exitStatus));
      hasNews = true;
    }
  }

  void heartbeat() {
    if (!isScheduled()) {
      return;
    }
    // A status with no news only triggers the scheduler, or ends a decommissioning.
    if (hasNews || node.getState() == NodeState.DECOMMISSIONING) {
      send(status(true));
      containers.values().removeIf(status -> status.getState() == ContainerState.COMPLETE);
      hasNews = false;
    } else {
      send(new NodeUpdateSchedulerEvent(node));
    }
    NodeHeartbeatResponse reply = Records.newRecord(NodeHeartbeatResponse.class);
    node.setAndUpdateNodeHeartbeatResponse(reply);
    reply.getContainersToCleanup().forEach(id -> end(id, ContainerExitStatus.KILLED_BY_RESOURCEMANAGER));
  }

  /** The ResourceManager learns of the change at once. */
  void become(NodeState state) {
    switch (state) {
      case RUNNING -> comeBack();
      case UNHEALTHY -> send(status(false));
      case DECOMMISSIONING -> send(RMNodeEventType.GRACEFUL_DECOMMISSION);
      case DECOMMISSIONED -> send(RMNodeEventType.DECOMMISSION);
      case LOST -> send(RMNodeEventType.EXPIRE);
      case REBOOTED -> send(RMNodeEventType.REBOOTING);
      case SHUTDOWN -> send(RMNodeEventType.SHUTDOWN);
      default -> throw new Cluster.Unsupported("a node that becomes " + state);
    }
    if (node.getState() != state) {
      throw new Cluster.Unsupported("a node that goes from " + node.getState() + " to " + state);
    }
  }

  private void comeBack() {
    if (!isScheduled()) {
      containers.clear();
    }
    if (node.getState() == NodeState.DECOMMISSIONING) {
      send(RMNodeEventType.RECOMMISSION);
    } else if (node.getState() == NodeState.UNHEALTHY) {
      send(status(true));
    } else if (node.getState() != NodeState.RUNNING) {
      node = Cluster.join(rm, node.getNodeID(), node.getRackName(), Resources.clone(size), true);
    }
  }

  private boolean isScheduled() {
    return node.getState() == NodeState.RUNNING || node.getState() == NodeState.DECOMMISSIONING;
  }

  private RMNodeStatusEvent status(boolean healthy) {
    return new RMNodeStatusEvent(node.getNodeID(),
        Cluster.status(node.getNodeID(), new ArrayList<>(containers.values()), healthy));
  }

  private void send(RMNodeEventType type) {
    send(new RMNodeEvent(node.getNodeID(), type));
  }

  private void send(Event<?> event) {
    rm.post(event);
    rm.drain();
  }
}
