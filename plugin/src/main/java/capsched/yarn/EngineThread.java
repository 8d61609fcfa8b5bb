package capsched.yarn;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.RMCriticalThreadUncaughtExceptionHandler;

/** The thread that does the engine's work, and sleeps when there is none. */
final class EngineThread {
  /** The write lock is unfair: without a pause, heartbeats would wait until the cluster is full. */
  private static final long YIELD_NANOS = 1_000;
  /** Changes that come closer together than this are taken in one round. */
  private static final long GATHER_NANOS = 1_000_000;

  private final Supervisor supervisor;
  private final Thread thread = new Thread(this::run, "capsched-engine");
  private final AtomicBoolean hasNews = new AtomicBoolean();
  private volatile boolean sleeping;
  private volatile boolean stopping;

  EngineThread(Supervisor supervisor) {
    this.supervisor = supervisor;
  }

  void start(RMContext context) {
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(new RMCriticalThreadUncaughtExceptionHandler(context));
    thread.start();
  }

  void wake() {
    if (!hasNews.get() && !hasNews.getAndSet(true) && sleeping) {
      LockSupport.unpark(thread);
    }
  }

  void stop() throws InterruptedException {
    stopping = true;
    LockSupport.unpark(thread);
    thread.join();
  }

  private void run() {
    while (!stopping) {
      hasNews.set(false);
      long due = supervisor.work();
      LockSupport.parkNanos(due <= Time.monotonicNow() ? YIELD_NANOS : GATHER_NANOS);
      sleeping = true;
      if (!hasNews.get() && !stopping) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(due - Math.min(due, Time.monotonicNow())));
      }
      sleeping = false;
    }
  }
}
