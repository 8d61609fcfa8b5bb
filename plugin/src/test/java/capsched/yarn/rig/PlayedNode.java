package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.unchecked;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.UnRegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.records.NodeAction;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceTrackerService;

/** A NodeManager that a test plays. Its host is an address literal, so nothing is looked up or contacted. */
public final class PlayedNode {
  public final NodeId id;
  /** Whether it reports good health. */
  public volatile boolean healthy = true;
  private final ResourceTrackerService tracker;
  private final Map<ContainerId, ContainerStatus> containers = new HashMap<>();
  private final RegisterNodeManagerResponse keys;
  private int responseId;
  private boolean gone;

  PlayedNode(ResourceTrackerService tracker, int serial, String rack, int gigabytes) throws Exception {
    this.tracker = tracker;
    id = NodeId.newInstance("127.1." + serial / 250 + "." + (1 + serial % 250), 8041);
    RegisterNodeManagerRequest request = RegisterNodeManagerRequest.newInstance(id, 8042,
        Resource.newInstance(gigabytes * Cluster.GB, gigabytes), VersionInfo.getVersion(), List.of(), List.of());
    request.setNodeStatus(status());
    Racks.OF_REGISTERING_NODE.set(rack);
    keys = tracker.registerNodeManager(request);
  }

  public synchronized void run(Container container) {
    report(container.getId(), ContainerState.RUNNING);
  }

  synchronized void end(ContainerId container) {
    report(container, ContainerState.COMPLETE);
  }

  public synchronized boolean runs(Container container) {
    return containers.containsKey(container.getId());
  }

  /** Shuts down, and says so. */
  public synchronized void leave() throws Exception {
    gone = true;
    tracker.unRegisterNodeManager(UnRegisterNodeManagerRequest.newInstance(id));
  }

  /** Returns whether the node is still there. */
  synchronized boolean heartbeat() {
    if (gone) {
      return false;
    }
    NodeHeartbeatResponse response = unchecked(() -> tracker.nodeHeartbeat(NodeHeartbeatRequest.newInstance(
        status(), keys.getContainerTokenMasterKey(), keys.getNMTokenMasterKey(), null)));
    responseId = response.getResponseId();
    containers.values().removeIf(status -> status.getState() == ContainerState.COMPLETE);
    response.getContainersToCleanup().stream().filter(containers::containsKey).forEach(this::end);
    gone = response.getNodeAction() == NodeAction.SHUTDOWN;
    return !gone;
  }

  private void report(ContainerId container, ContainerState state) {
    containers.put(container, ContainerStatus.newInstance(container, state, "", 0));
  }

  private NodeStatus status() {
    return NodeStatus.newInstance(id, responseId, new ArrayList<>(containers.values()), List.of(),
        NodeHealthStatus.newInstance(healthy, "", 0), null, null, null);
  }
}
