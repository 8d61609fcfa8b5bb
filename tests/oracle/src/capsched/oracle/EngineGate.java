package capsched.oracle;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * Stock Hadoop decides only when the oracle sends a heartbeat, but the plugin's engine has a thread of its own.
 * This keeps that thread out between rounds of heartbeats, so that it too meets all requests at once.
 */
final class EngineGate implements AutoCloseable {
  private static final int AUDIT_INTERVAL_MS = 25;
  private static final long PATIENCE_NANOS = 60_000_000_000L;

  private final Lock schedulerLock;

  EngineGate(EmbeddedRm rm) throws IllegalAccessException {
    schedulerLock = (Lock) FieldUtils.readField(rm.capacityScheduler(), "writeLock", true);
    schedulerLock.lock();
  }

  static void configure(Configuration conf) {
    if (Plugin.IS_LOADED) {
      conf.setInt("capsched.audit.interval-ms", AUDIT_INTERVAL_MS);
    }
  }

  /** Lets the engine work from one audit to the next, unless it has fallen back. */
  void letThrough() {
    if (!Plugin.IS_LOADED) {
      return;
    }
    long until = metric("Audits") + 2;
    long began = System.nanoTime();
    schedulerLock.unlock();
    try {
      while (metric("Audits") < until && metric("Fallbacks") == 0) {
        if (System.nanoTime() - began > PATIENCE_NANOS) {
          throw new IllegalStateException("the engine does not audit");
        }
        LockSupport.parkNanos(5_000_000);
      }
    } finally {
      schedulerLock.lock();
    }
  }

  private static long metric(String name) {
    return PluginMetrics.read().orElseThrow().get(name).asLong();
  }

  @Override
  public void close() {
    schedulerLock.unlock();
  }
}
