package capsched.yarn;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEventType;
import org.apache.hadoop.yarn.util.YarnVersionInfo;

/**
 * Starts, reconfigures and stops the engine, and hands the cluster back to Hadoop when it fails. Take the
 * scheduler's write lock, where a method needs it, before this object's own.
 */
final class Supervisor {
  /** The engine is rebuilt after each failure, until there have been this many with no clean audit between. */
  private static final int FAILURES_BORNE = 3;

  private final NativeScheduler scheduler;
  private final Changes changes;
  private final Metrics metrics;
  private Settings settings;
  private Engine engine;
  private Session session;
  private int failures;

  /** A configuration that has been judged, and waits for Hadoop's verdict. */
  static final class Candidate {
    private Settings settings;
    private boolean crashed;
    /** Why the engine cannot run with it, if it cannot. */
    private String obstacle;
    private List<String> errors = Collections.emptyList();
  }

  Supervisor(NativeScheduler scheduler, Changes changes, Metrics metrics) {
    this.scheduler = scheduler;
    this.changes = changes;
    this.metrics = metrics;
  }

  /**
   * Judges the configuration that the scheduler has loaded, and changes nothing that runs. Throws
   * IllegalArgumentException to refuse it. Needs the write lock.
   */
  synchronized Candidate judge(Configuration site) {
    Candidate candidate = new Candidate();
    candidate.settings = new Settings(scheduler.getConfiguration());
    candidate.crashed = candidate.settings.mode != Mode.OFF && engine == null
        && CrashMarker.tellsOfCrash(candidate.settings.marker);
    if (candidate.settings.mode == Mode.OFF || candidate.crashed) {
      return candidate;
    }
    inSession(Session::follow);
    Answer answer;
    try {
      LeafAccess.require();
      engine = engine != null ? engine : new Engine(candidate.settings, metrics);
      engine.batch.begin(Message.JUDGE_CONFIGURATION).text(YarnVersionInfo.getVersion())
          .flag(candidate.settings.mode == Mode.ACTIVE);
      new LoadedProperties(scheduler, site).writeTo(engine.batch);
      answer = engine.call();
    } catch (IOException | RuntimeException | LinkageError e) {
      candidate.obstacle = "the engine will not load: " + e;
      return candidate;
    }
    if (!answer.refusals.isEmpty()) {
      throw new IllegalArgumentException("capsched refuses: " + String.join(". ", answer.refusals));
    }
    candidate.errors = answer.errors;
    if (!answer.errors.isEmpty()) {
      candidate.obstacle = "Hadoop has taken a configuration that capsched cannot: " + answer.errors.get(0);
    }
    return candidate;
  }

  /** Hadoop has refused it. Its own message names one fault, and seldom the fix. */
  void drop(Candidate candidate) {
    candidate.errors.forEach(line -> Log.LOG.error("capsched: {}", line));
  }

  /** Hadoop has taken it. Needs the write lock. */
  synchronized void take(Candidate candidate) {
    final Mode before = settings == null ? null : metrics.mode;
    settings = candidate.settings;
    failures = 0;
    if (candidate.crashed) {
      Log.LOG.error("capsched is off, since {} says that the engine has crashed; caps and gangs do not hold, "
          + "nor do lending limits. Delete that file and refresh the queues to try again", settings.marker);
      stopEngine(Mode.OFF);
    } else if (candidate.obstacle != null) {
      fallBack(candidate.obstacle, null);
    } else {
      run(before);
    }
  }

  private void run(Mode before) {
    try {
      if (settings.mode == Mode.OFF) {
        stopEngine(Mode.OFF);
      } else {
        engine.batch.begin(Message.TAKE_CONFIGURATION);
        engine.call();
        changes.limits.set(true);
        if (before != settings.mode || session == null) {
          scheduler.enter(settings.mode);
          rebuild();
        }
      }
      if (before != settings.mode) {
        Log.LOG.info("capsched is {}", settings.mode);
      }
    } catch (RuntimeException | LinkageError e) {
      fallBack("the engine has failed", e);
    }
  }

  /** Rejects a new application whose gang cannot be read. Needs the write lock. */
  boolean admits(ApplicationId app) {
    RMContext context = scheduler.getRMContext();
    Declaration declaration = new Declaration(context.getRMApps().get(app));
    List<String> refusals = declaration.isEmpty() ? Collections.emptyList() : judgeGang(declaration);
    if (!refusals.isEmpty()) {
      context.getDispatcher().getEventHandler().handle(
          new RMAppEvent(app, RMAppEventType.APP_REJECTED, "capsched refuses its gang: " + refusals.get(0)));
    }
    return refusals.isEmpty();
  }

  private synchronized List<String> judgeGang(Declaration declaration) {
    List<String> refusals = new ArrayList<>();
    inSession(running -> {
      running.follow();
      refusals.addAll(running.judge(declaration));
    });
    return refusals;
  }

  /** Does what is due, and returns when more will be, on the clock of Time.monotonicNow(). */
  long work() {
    long now = Time.monotonicNow();
    if (needsRound(now)) {
      scheduler.exclusively(() -> round(now));
    }
    try {
      afterRound(now);
      if (metrics.mode == Mode.ACTIVE) {
        scheduler.limits.sweep(now);
      }
    } catch (RuntimeException | LinkageError e) {
      scheduler.exclusively(() -> fail("the engine has failed", e));
    }
    synchronized (this) {
      return session == null ? Long.MAX_VALUE
          : Math.min(Math.min(session.nextRound(settings), session.nextLook()), scheduler.resolving().due());
    }
  }

  private boolean needsRound(long now) {
    Session looking;
    synchronized (this) {
      looking = session;
      if (looking == null) {
        return false;
      }
      if (looking.nextRound(settings) > now && looking.nextLook() > now) {
        return !changes.isEmpty() || scheduler.resolving().due() <= now;
      }
    }
    return true;
  }

  private synchronized void round(long now) {
    long began = System.nanoTime();
    inSession(running -> {
      if (scheduler.resolving().due() <= now) {
        scheduler.resolving().settle();
      }
      running.look(now);
      if (!changes.isEmpty() || running.nextRound(settings) <= now) {
        running.round(settings, now);
        metrics.lockHolds.add((System.nanoTime() - began) / 1000);
      }
    });
  }

  private void afterRound(long now) {
    List<String> faults;
    synchronized (this) {
      if (session == null) {
        return;
      }
      faults = session.endAudit().orElse(null);
      session.review(now);
      if (faults == null) {
        return;
      }
      metrics.add(Metrics.Count.AUDIT_FAILURES, faults.isEmpty() ? 0 : 1);
      metrics.add(Metrics.Count.AUDITS, 1);
      if (faults.isEmpty()) {
        failures = 0;
        return;
      }
    }
    String first = faults.get(0) + (faults.size() > 1 ? ", and " + (faults.size() - 1) + " more" : "");
    scheduler.exclusively(() -> fail("the audit failed: " + first, null));
  }

  private void inSession(Consumer<Session> work) {
    try {
      if (session != null) {
        work.accept(session);
      }
    } catch (RuntimeException | LinkageError e) {
      fail("the engine has failed", e);
    }
  }

  private synchronized void fail(String what, Throwable cause) {
    if (session == null) {
      return;
    }
    if (++failures >= FAILURES_BORNE) {
      fallBack(what, cause);
      return;
    }
    Log.LOG.warn("capsched: " + what + "; the engine is rebuilt from Hadoop's state", cause);
    try {
      rebuild();
    } catch (RuntimeException | LinkageError e) {
      fallBack("the engine cannot be rebuilt", e);
    }
  }

  private void rebuild() {
    endSession();
    engine.batch.clear();
    session = new Session(scheduler, engine, changes, metrics, settings.mode == Mode.ACTIVE);
  }

  private void fallBack(String why, Throwable cause) {
    Log.LOG.error("capsched falls back to stock scheduling and preemption, so caps and gangs no longer hold, "
        + "nor do lending limits: " + why + (cause == null ? "" : ": " + cause)
        + ". Refresh the queues to try again", cause);
    stopEngine(Mode.FALLBACK);
    metrics.add(Metrics.Count.FALLBACKS, 1);
  }

  private void stopEngine(Mode mode) {
    close();
    scheduler.enter(mode);
    changes.clear();
  }

  synchronized void close() {
    endSession();
    if (engine != null) {
      engine.close();
      engine = null;
    }
  }

  private void endSession() {
    if (session != null) {
      session.end();
      session = null;
    }
  }
}
