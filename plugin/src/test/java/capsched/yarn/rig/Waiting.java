package capsched.yarn.rig;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Helpers for code that polls. */
public final class Waiting {
  /** Only a failing test waits this long, so it allows for a heavily loaded machine. */
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("capsched.test.patience", 180));

  private Waiting() {}

  /** Repeats the assertion until it holds. */
  public static void eventually(ThrowingRunnable assertion) {
    Awaitility.await().pollInSameThread().dontCatchUncaughtExceptions().pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20)).atMost(PATIENCE).untilAsserted(assertion);
  }

  static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
