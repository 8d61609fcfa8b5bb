package capsched.yarn;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;

/** Sends applications, with what they ask for. */
final class AppMirror {
  private final NativeScheduler scheduler;
  private final Batch batch;
  private final Map<ApplicationId, SentApp> byId = new HashMap<>();
  private final Map<Long, SentApp> byNumber = new HashMap<>();
  private final Set<SentApp> heldBack = new HashSet<>();
  /** Numbers the ResourceManagers that have issued ids, the oldest first. */
  private final Map<Long, Long> epochs = new HashMap<>();

  AppMirror(NativeScheduler scheduler, Batch batch) {
    this.scheduler = scheduler;
    this.batch = batch;
  }

  SentApp find(ApplicationId id) {
    return byId.get(id);
  }

  SentApp get(long number) {
    return byNumber.get(number);
  }

  Collection<SentApp> all() {
    return byId.values();
  }

  /** Null if the application is gone, or has no attempt yet. */
  FiCaSchedulerApp attemptOf(ApplicationId id) {
    SchedulerApplication<FiCaSchedulerApp> app = scheduler.getSchedulerApplications().get(id);
    return app == null ? null : app.getCurrentAppAttempt();
  }

  void send(FiCaSchedulerApp attempt, boolean audit) {
    SentApp app = byId.computeIfAbsent(attempt.getApplicationId(), this::add);
    app.attempt = attempt;
    boolean activated = app.isActivated();
    if (activated) {
      heldBack.remove(app);
    } else {
      heldBack.add(app);
    }
    if (attempt.isStopped()) {
      app.explain("");
    }
    batch.begin(Message.APP).number(app.number);
    app.writeTo(batch, activated, blacklistOf(app));
    batch.flag(audit);
  }

  void forget(ApplicationId id) {
    SentApp app = byId.remove(id);
    if (app != null) {
      byNumber.remove(app.number);
      heldBack.remove(app);
      app.explain("");
      batch.begin(Message.APP_GONE).number(app.number);
    }
  }

  void findActivated(Set<ApplicationId> changed) {
    heldBack.stream().filter(SentApp::isActivated).forEach(app -> changed.add(app.id));
  }

  /** The engine takes the smaller number for the older application, as Hadoop does the smaller id. */
  private SentApp add(ApplicationId id) {
    long epoch = epochs.computeIfAbsent(id.getClusterTimestamp(), unused -> (long) epochs.size());
    SentApp app = new SentApp(id, epoch << Integer.SIZE | Integer.toUnsignedLong(id.getId()),
        scheduler.getRMContext().getRMApps().get(id));
    byNumber.put(app.number, app);
    return app;
  }

  /** An AM has a list of its own, of where earlier attempts failed, which Hadoop does not hand out. */
  private Collection<String> blacklistOf(SentApp app) {
    if (!app.awaitsAm()) {
      return app.attempt.getBlacklistedNodes();
    }
    Set<String> places = new HashSet<>();
    if (app.attempt.getApplicationAttemptId().getAttemptId() > 1) {
      for (FiCaSchedulerNode node : scheduler.getAllNodes()) {
        Stream.of(node.getNodeName(), node.getRackName()).filter(app.attempt::isPlaceBlacklisted).forEach(places::add);
      }
    }
    return places;
  }
}
