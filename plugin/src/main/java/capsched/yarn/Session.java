package capsched.yarn;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;

/** The engine's work from one rebuild of its state to the next. */
final class Session {
  private static final long LOOK_MILLIS = 100;
  private static final long REVIEW_MILLIS = 1000;
  /** The search for activated applications visits all that wait, so it pauses for this many times as long. */
  private static final long ACTIVATION_PAUSE = 20;
  /** A round's placements are limited so that it takes about this long. */
  private static final long ROUND_NANOS = 2_000_000;
  private static final int FEWEST_PLACEMENTS = 4;
  private static final int MOST_PLACEMENTS = 256;

  private final NativeScheduler scheduler;
  private final Engine engine;
  private final Changes changes;
  private final boolean decides;
  private final Mirror mirror;
  private final Committer committer;
  private final List<String> faults = new ArrayList<>();
  private int placements = FEWEST_PLACEMENTS;
  private long nextDecision;
  private long nextLook;
  private long nextActivationLook;
  private long nextReview;
  private long lastAudit = Time.monotonicNow();
  private Audit audit;
  private boolean auditSent;

  /** Needs the write lock. */
  Session(NativeScheduler scheduler, Engine engine, Changes changes, Metrics metrics, boolean decides) {
    this.scheduler = scheduler;
    this.engine = engine;
    this.changes = changes;
    this.decides = decides;
    mirror = new Mirror(scheduler, engine, changes);
    committer = new Committer(scheduler, mirror, changes, engine.batch, metrics);
    follow();
  }

  /** Sends what has changed. Needs the write lock. */
  void follow() {
    mirror.sendChanges();
    call();
  }

  /** Why the engine cannot take a gang's terms; empty if it can. Needs the write lock. */
  List<String> judge(Declaration declaration) {
    mirror.queues.send();
    declaration.writeTo(engine.batch.begin(Message.JUDGE_GANG));
    return call().refusals;
  }

  /** When a round is next needed if nothing changes, on the clock of Time.monotonicNow(). */
  long nextRound(Settings settings) {
    return Math.min(nextDecision, audit != null ? 0 : lastAudit + settings.auditMillis);
  }

  /** Looks for the changes that no event announces. */
  void look(long now) {
    if (now >= nextLook) {
      nextLook = now + LOOK_MILLIS;
      mirror.nodes.findChanges(changes.nodes);
      if (decides) {
        scheduler.limits.retryShutOut();
      }
      nextActivationLook = now;
    }
    // Before the round, or the room of an application that has ended would go past the one that takes its place.
    if (now >= nextActivationLook && changes.activation.getAndSet(false)) {
      long began = System.nanoTime();
      mirror.apps.findActivated(changes.apps);
      nextActivationLook = now + TimeUnit.NANOSECONDS.toMillis(ACTIVATION_PAUSE * (System.nanoTime() - began));
    }
  }

  long nextLook() {
    return nextLook;
  }

  /** Follows Hadoop, audits a little if that is due, and decides. Needs the write lock. */
  void round(Settings settings, long now) {
    if (settings.drill == Settings.Drill.ENGINE || settings.drill == Settings.Drill.CRASH
        || settings.drill == Settings.Drill.SEGFAULT) {
      engine.batch.begin(Message.DRILL).flag(settings.drill == Settings.Drill.CRASH)
          .flag(settings.drill == Settings.Drill.SEGFAULT);
    }
    if (audit == null && now >= lastAudit + settings.auditMillis) {
      audit = new Audit(scheduler, mirror, changes);
      changes.limits.set(true);
    }
    mirror.sendChanges();
    auditSent = audit != null && audit.step();
    boolean deciding = decides && isReady();
    if (deciding) {
      engine.batch.begin(Message.DECIDE).number(placements);
    }
    long began = System.nanoTime();
    Answer answer = call();
    faults.addAll(answer.faults);
    answer = carryOut(answer, System.nanoTime() - began);
    nextDecision = deciding ? answer.wakeUp : decides ? now + LOOK_MILLIS : Long.MAX_VALUE;
    if (auditSent) {
      engine.batch.begin(Message.AUDIT_END).number(scheduler.getNumClusterNodes())
          .number(audit.attempts() + (settings.drill == Settings.Drill.AUDIT ? 1 : 0));
    }
  }

  private Answer carryOut(Answer answer, long decidedNanos) {
    long began = System.nanoTime();
    committer.carryOut(answer, decidedNanos);
    if (answer.placements.isEmpty()) {
      return answer;
    }
    long fitting = ROUND_NANOS * answer.placements.size() / Math.max(System.nanoTime() - began, 1);
    placements = (int) Math.max(FEWEST_PLACEMENTS, Math.min(fitting, Math.min(2 * placements, MOST_PLACEMENTS)));
    return call();
  }

  /** If the round has sent the last of an audit, ends it and returns what it found. Needs no lock of Hadoop's. */
  Optional<List<String>> endAudit() {
    if (!auditSent) {
      return Optional.empty();
    }
    List<String> found = new ArrayList<>(faults);
    found.addAll(call().faults);
    engine.measureHeap();
    faults.clear();
    audit = null;
    auditSent = false;
    lastAudit = Time.monotonicNow();
    return Optional.of(found);
  }

  /** Compares limits and explains waits, if that is due. Needs no lock of Hadoop's. */
  void review(long now) {
    if (now >= nextReview) {
      nextReview = now + REVIEW_MILLIS;
      engine.batch.begin(Message.REVIEW).flag(decides && isReady());
      call().explanations.forEach(found -> mirror.apps.get(found.app).explain(found.text));
    }
  }

  /** After a restart, nodes get some time to report what runs on them. */
  private boolean isReady() {
    RMContext context = scheduler.getRMContext();
    return !context.isWorkPreservingRecoveryEnabled() || context.isSchedulerReadyForAllocatingContainers();
  }

  private Answer call() {
    Answer answer = engine.call();
    if (answer.caps != null) {
      scheduler.headroom.follow(answer.caps);
    }
    return answer;
  }

  /** Takes back what it has said in applications' diagnostics. */
  void end() {
    mirror.apps.all().forEach(app -> app.explain(""));
  }
}
