package capsched.yarn;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;

/** Keeps the engine's state equal to Hadoop's. Use it under the write lock. */
final class Mirror {
  final QueueMirror queues;
  final NodeMirror nodes;
  final AppMirror apps;
  final ContainerMirror containers;
  private final Changes changes;

  /** Starts the engine's state afresh, and notes all of Hadoop's as changed. */
  Mirror(NativeScheduler scheduler, Engine engine, Changes changes) {
    this.changes = changes;
    queues = new QueueMirror(scheduler, engine.batch);
    nodes = new NodeMirror(scheduler, engine.batch, changes.stopping);
    apps = new AppMirror(scheduler, engine.batch);
    containers = new ContainerMirror(engine.batch, nodes, apps);

    engine.batch.begin(Message.RESET);
    engine.batch.orderResources(engine.call().resourceTypes);
    changes.clear();
    changes.limits.set(true);
    scheduler.getAllNodes().forEach(node -> changes.nodes.add(node.getNodeID()));
    changes.apps.addAll(scheduler.getSchedulerApplications().keySet());
    changes.resized.addAll(changes.apps);
  }

  /** The order is that in which things refer to each other. A queue goes only after its applications. */
  void sendChanges() {
    List<FiCaSchedulerApp> attempts = sendQueuesForChangedApps();
    Changes.drain(changes.nodes).forEach(id -> nodes.send(id, false));
    attempts.forEach(attempt -> apps.send(attempt, false));
    containers.sendChanges(changes);
    // AMs need no lock. One that asked before those containers ended must be in line for their room.
    sendQueuesForChangedApps().forEach(attempt -> apps.send(attempt, false));
    for (ApplicationId id : Changes.drain(changes.resized)) {
      SentApp app = apps.find(id);
      if (app != null) {
        containers.sendAll(app, false);
      }
    }
  }

  /** Forgets the applications that are gone, and returns the other changed ones, the oldest first. */
  private List<FiCaSchedulerApp> sendQueuesForChangedApps() {
    List<FiCaSchedulerApp> attempts = new ArrayList<>();
    boolean newLimits = changes.limits.getAndSet(false);
    for (ApplicationId id : Changes.drain(changes.apps)) {
      FiCaSchedulerApp attempt = apps.attemptOf(id);
      if (attempt == null) {
        apps.forget(id);
      } else {
        attempts.add(attempt);
        newLimits |= !queues.knows(LeafAccess.of(attempt));
      }
    }
    if (newLimits) {
      queues.send();
    }
    attempts.sort(Comparator.comparing(FiCaSchedulerApp::getApplicationId));
    return attempts;
  }
}
