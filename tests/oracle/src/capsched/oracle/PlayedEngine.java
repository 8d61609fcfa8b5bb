package capsched.oracle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.util.Time;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/**
 * Takes the place of the plugin's EngineThread, which sleeps in real time. As that thread does, it works only when
 * the plugin has woken it, or at the time that the last turn has asked for. A turn takes no virtual time.
 */
final class PlayedEngine implements Timeline.Background {
  /** More in one millisecond mean that the real thread would never sleep. */
  private static final int MOST_TURNS = 10_000;
  /** The other metrics are gauges, some of them of real time. */
  private static final List<String> COUNTERS = List.of("Decisions", "Vetoes", "StockDecisions", "Fallbacks", "Gangs",
      "GangTimeouts", "PreemptionNotices", "PreemptionKills", "Audits", "AuditFailures", "LimitDifferences");

  private final EmbeddedRm rm;
  private final LastWarning warning;
  private final Object supervisor;
  private final Method work;
  private final AtomicBoolean hasNews;
  /** Any failure ends the supervisor's session, even one that it recovers from and does not count. */
  private final Field session;
  private final Object firstSession;
  /** On the clock of Time.monotonicNow(). */
  private long due;

  /** The plugin says only in its log why it has failed. */
  static final class LastWarning extends AppenderSkeleton {
    private volatile String text = "its mode is not active";

    /** Call it before the ResourceManager starts. */
    static LastWarning listen() {
      LastWarning listener = new LastWarning();
      listener.setThreshold(Level.WARN);
      Logger logger = Logger.getLogger("capsched.yarn");
      logger.removeAllAppenders();
      logger.setLevel(Logger.getRootLogger().isEnabledFor(Level.WARN) ? null : Level.WARN);
      logger.addAppender(listener);
      return listener;
    }

    @Override
    protected void append(LoggingEvent event) {
      text = event.getRenderedMessage() + (event.getThrowableInformation() == null ? ""
          : " (" + Cases.causes(event.getThrowableInformation().getThrowable()) + ")");
    }

    @Override
    public boolean requiresLayout() {
      return false;
    }

    @Override
    public void close() {}
  }

  /** Stops the real thread. */
  PlayedEngine(EmbeddedRm rm, LastWarning warning) throws ReflectiveOperationException {
    this.rm = rm;
    this.warning = warning;
    Object thread = FieldUtils.readField(rm.capacityScheduler(), "thread", true);
    method(thread, "stop").invoke(thread);
    hasNews = (AtomicBoolean) FieldUtils.readField(thread, "hasNews", true);
    supervisor = FieldUtils.readField(thread, "supervisor", true);
    work = method(supervisor, "work");
    session = FieldUtils.getField(supervisor.getClass(), "session", true);
    firstSession = session.get(supervisor);
  }

  private static Method method(Object owner, String name) throws NoSuchMethodException {
    Method method = owner.getClass().getDeclaredMethod(name);
    method.setAccessible(true);
    return method;
  }

  @Override
  public long catchUp(long now) {
    for (int turns = 0; hasNews.getAndSet(false) || due <= Time.monotonicNow(); turns++) {
      if (turns == MOST_TURNS) {
        throw new IllegalStateException("at " + now + " ms the engine does not come to rest");
      }
      takeTurn(now);
      rm.drain();
    }
    return due - VirtualClock.EPOCH_MS;
  }

  private void takeTurn(long now) {
    try {
      due = (long) work.invoke(supervisor);
      if (firstSession == null || session.get(supervisor) != firstSession) {
        throw new IllegalStateException("at " + now + " ms the engine has stopped: " + warning.text);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Throws unless the engine has made every decision. */
  ObjectNode counters() {
    ObjectNode counters = PluginMetrics.read().orElseThrow().retain(COUNTERS);
    for (String name : List.of("StockDecisions", "Fallbacks", "AuditFailures")) {
      if (counters.get(name).asLong() != 0) {
        throw new IllegalStateException(name + " is " + counters.get(name));
      }
    }
    return counters;
  }
}
