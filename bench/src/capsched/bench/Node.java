package capsched.bench;

import java.util.List;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerResponse;
import org.apache.hadoop.yarn.server.api.records.MasterKey;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;

/** A simulated NodeManager. Hosts are address literals, 127.spine.rack.node, so nothing is looked up or contacted. */
final class Node {
  static final Resource SIZE = Resource.newInstance(131072, 32);
  static final int RACK_SIZE = 40;

  final NodeId id;
  private final BenchRm rm;
  private final MasterKey containerKey;
  private final MasterKey nodeKey;
  private int responseId;

  Node(BenchRm rm, int index) throws Exception {
    this.rm = rm;
    int rack = index / RACK_SIZE;
    id = NodeId.newInstance(
        "127." + (1 + rack / 25) + "." + rack % 25 + "." + (1 + index % RACK_SIZE), 8041);
    RegisterNodeManagerRequest request = RegisterNodeManagerRequest.newInstance(
        id, 8042, SIZE, VersionInfo.getVersion(), List.of(), List.of());
    request.setNodeStatus(status());
    RegisterNodeManagerResponse response =
        rm.getResourceTrackerService().registerNodeManager(request);
    containerKey = response.getContainerTokenMasterKey();
    nodeKey = response.getNMTokenMasterKey();
  }

  private NodeStatus status() {
    return NodeStatus.newInstance(id, responseId, List.of(), List.of(),
        NodeHealthStatus.newInstance(true, "", 0), null, null, null);
  }

  void heartbeat() {
    try {
      responseId = rm.getResourceTrackerService()
          .nodeHeartbeat(NodeHeartbeatRequest.newInstance(status(), containerKey, nodeKey, null))
          .getResponseId();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
