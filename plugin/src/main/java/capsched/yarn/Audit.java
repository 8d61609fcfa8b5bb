package capsched.yarn;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;

/** Sends all of Hadoop's state again, as facts that should be no news. It goes in steps, to keep the lock free. */
final class Audit {
  private static final int FACTS_PER_STEP = 500;

  private final NativeScheduler scheduler;
  private final Mirror mirror;
  private final Changes changes;
  private final Deque<NodeId> nodes = new ArrayDeque<>();
  private final Deque<ApplicationId> apps;

  Audit(NativeScheduler scheduler, Mirror mirror, Changes changes) {
    this.scheduler = scheduler;
    this.mirror = mirror;
    this.changes = changes;
    scheduler.getAllNodes().forEach(node -> nodes.add(node.getNodeID()));
    apps = new ArrayDeque<>(scheduler.getSchedulerApplications().keySet());
  }

  /** Call it straight after the changes have been sent. Returns whether all has now been sent. */
  boolean step() {
    int facts = 0;
    for (; facts < FACTS_PER_STEP && !nodes.isEmpty(); facts++) {
      mirror.nodes.send(nodes.remove(), true);
    }
    while (facts < FACTS_PER_STEP && !apps.isEmpty()) {
      ApplicationId id = apps.remove();
      if (!changes.tryLock(id)) {
        apps.add(id);
        break;
      }
      try {
        facts += 1 + send(id);
      } finally {
        changes.lockOf(id).unlock();
      }
    }
    return nodes.isEmpty() && apps.isEmpty();
  }

  long attempts() {
    return scheduler.getSchedulerApplications().values().stream()
        .filter(app -> app.getCurrentAppAttempt() != null).count();
  }

  /** Its AM is kept out, but may have called since the changes were sent. What that has noted is news. */
  private int send(ApplicationId id) {
    FiCaSchedulerApp attempt = mirror.apps.attemptOf(id);
    if (attempt == null) {
      return 0;
    }
    mirror.containers.sendChanges(changes);
    mirror.apps.send(attempt, !changes.apps.contains(id));
    return mirror.containers.sendAll(mirror.apps.find(id), !changes.resized.contains(id));
  }
}
