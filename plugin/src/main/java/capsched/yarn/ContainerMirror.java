package capsched.yarn;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;

/** Sends the containers that start without the engine, and all that end. Opportunistic ones take no room. */
final class ContainerMirror {
  private final Batch batch;
  private final NodeMirror nodes;
  private final AppMirror apps;

  ContainerMirror(Batch batch, NodeMirror nodes, AppMirror apps) {
    this.batch = batch;
    this.nodes = nodes;
    this.apps = apps;
  }

  void sendChanges(Changes changes) {
    for (RMContainer container = changes.started.poll(); container != null; container = changes.started.poll()) {
      SentApp app = apps.find(container.getApplicationAttemptId().getApplicationId());
      if (app != null && takesRoom(container)) {
        batch.begin(Message.STARTED).number(app.number);
        write(app, container);
      }
    }
    Set<NodeId> stopping = new HashSet<>();
    for (Changes.Ending ending = changes.ended.poll(); ending != null; ending = changes.ended.poll()) {
      SentApp app = apps.find(ending.id.getApplicationAttemptId().getApplicationId());
      if (app != null) {
        writeName(batch.begin(Message.ENDED).number(app.number), ending.id).flag(ending.retired);
      }
      if (ending.stoppingOn != null) {
        stopping.add(ending.stoppingOn);
      }
    }
    stopping.forEach(node -> nodes.send(node, false));
  }

  /** Returns how many there are. */
  int sendAll(SentApp app, boolean audit) {
    List<RMContainer> running = new ArrayList<>(app.attempt.getLiveContainers());
    running.removeIf(container -> !takesRoom(container));
    running.sort(Comparator.comparing(RMContainer::getContainerId));
    batch.begin(Message.CONTAINERS).number(app.number).number(running.size());
    running.forEach(container -> write(app, container));
    batch.flag(audit);
    return running.size();
  }

  static Batch writeName(Batch batch, ContainerId id) {
    return batch.number(id.getApplicationAttemptId().getAttemptId()).number(id.getContainerId());
  }

  private boolean takesRoom(RMContainer container) {
    return container.getExecutionType() == ExecutionType.GUARANTEED && nodes.numberOf(container.getNodeId()) >= 0;
  }

  private void write(SentApp app, RMContainer container) {
    Container facts = container.getContainer();
    boolean am = container.isAMContainer()
        || app.awaitsAm() && container.getApplicationAttemptId().equals(app.attempt.getApplicationAttemptId());
    writeName(batch, facts.getId()).number(nodes.numberOf(facts.getNodeId()))
        .number(facts.getPriority().getPriority()).number(facts.getAllocationRequestId()).flag(am)
        .resource(facts.getResource());
  }
}
