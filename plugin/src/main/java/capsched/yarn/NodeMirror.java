package capsched.yarn;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Sends nodes, under small numbers that are used again. */
final class NodeMirror {
  /** The first of the engine's node states, in its order. */
  private enum Health { RUNNING, SILENT, DECOMMISSIONING }

  /** What was last sent. */
  private static final class Sent {
    int number;
    FiCaSchedulerNode node;
    Health health;
  }

  private final NativeScheduler scheduler;
  private final Batch batch;
  private final Map<NodeId, Sent> byId = new HashMap<>();
  private final List<Sent> byNumber = new ArrayList<>();
  private final Deque<Sent> spare = new ArrayDeque<>();
  private final long silenceMillis;
  private final Set<NodeId> stopping;

  NodeMirror(NativeScheduler scheduler, Batch batch, Set<NodeId> stopping) {
    this.scheduler = scheduler;
    this.batch = batch;
    this.stopping = stopping;
    silenceMillis = Release.silenceMillis(scheduler.getConfig());
  }

  FiCaSchedulerNode node(int number) {
    return byNumber.get(number).node;
  }

  /** Negative if the node is gone. */
  int numberOf(NodeId id) {
    Sent sent = byId.get(id);
    return sent == null ? -1 : sent.number;
  }

  void send(NodeId id, boolean audit) {
    FiCaSchedulerNode node = scheduler.getNode(id);
    stopping.remove(id);
    if (node == null) {
      forget(id);
      return;
    }
    Sent sent = byId.computeIfAbsent(id, unused -> spare.isEmpty() ? numbered() : spare.pop());
    sent.node = node;
    sent.health = healthOf(node);
    batch.begin(Message.NODE).number(sent.number).text(node.getNodeName()).text(node.getRackName())
        .text(node.getPartition()).resource(node.getTotalResource()).number(sent.health.ordinal())
        .resource(stillTaken(node)).flag(audit);
  }

  /** When a container is released or killed, its queue has the room back at once, and its node once it has stopped. */
  private Resource stillTaken(FiCaSchedulerNode node) {
    Resource taken = Resource.newInstance(0, 0);
    for (RMContainer container : node.getCopiedListOfRunningContainers()) {
      boolean ended = container.completed()
          || scheduler.getApplicationAttempt(container.getApplicationAttemptId()) == null;
      if (ended && container.getExecutionType() == ExecutionType.GUARANTEED) {
        stopping.add(node.getNodeID());
        Resources.addTo(taken, container.getAllocatedResource());
      }
    }
    return taken;
  }

  /** No event says that a node has fallen silent, is heard again, or has begun to be decommissioned. */
  void findChanges(Set<NodeId> changed) {
    for (Sent sent : byNumber) {
      if (sent.node != null && sent.health != healthOf(sent.node)) {
        changed.add(sent.node.getNodeID());
      }
    }
  }

  boolean takesContainers(FiCaSchedulerNode node) {
    return healthOf(node) == Health.RUNNING;
  }

  /** A node in any other state is about to be removed, and keeps its containers until then. */
  private Health healthOf(FiCaSchedulerNode node) {
    NodeState state = node.getRMNode().getState();
    if (state == NodeState.DECOMMISSIONING) {
      return Health.DECOMMISSIONING;
    }
    boolean heard = Time.monotonicNow() - node.getLastHeartbeatMonotonicTime() <= silenceMillis;
    return state == NodeState.RUNNING && heard ? Health.RUNNING : Health.SILENT;
  }

  private Sent numbered() {
    Sent sent = new Sent();
    sent.number = byNumber.size();
    byNumber.add(sent);
    return sent;
  }

  private void forget(NodeId id) {
    Sent sent = byId.remove(id);
    if (sent != null) {
      batch.begin(Message.NODE_GONE).number(sent.number);
      sent.node = null;
      spare.push(sent);
    }
  }
}
