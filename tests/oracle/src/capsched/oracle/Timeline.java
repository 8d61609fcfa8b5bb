package capsched.oracle;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** Virtual time. It is also the wall clock of the whole JVM, and so of Hadoop's log. */
final class Timeline {
  /** What runs beside the steps, as a thread of its own would. */
  interface Background {
    /** Runs after each step, and at the time that it has last returned. That is later than `now`. */
    long catchUp(long now);
  }

  /** Steps of one millisecond run in the order in which they were planned. */
  private record Step(long at, long serial, Runnable action) {}

  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingLong(Step::at).thenComparingLong(Step::serial));
  private final VirtualClock clock;
  private Background background = unused -> Long.MAX_VALUE;
  private long backgroundDue;
  private long now;
  private long serial;
  private long lastPlanned;

  Timeline(VirtualClock clock) {
    this.clock = clock;
  }

  void runBeside(Background work) {
    background = work;
  }

  long now() {
    return now;
  }

  /** For how long there has been nothing but repeated steps; negative while another is still to come. */
  long quietMs() {
    return now - lastPlanned;
  }

  /** The end of a delay that begins now, until which the run is not quiet. */
  long after(long delay) {
    lastPlanned = Math.max(lastPlanned, now + delay);
    return now + delay;
  }

  void at(long ms, Runnable action) {
    lastPlanned = Math.max(lastPlanned, ms);
    steps.add(new Step(ms, serial++, action));
  }

  /** Repeats the action for as long as it returns true. */
  void repeat(long first, long interval, BooleanSupplier action) {
    steps.add(new Step(first, serial++, () -> {
      if (action.getAsBoolean()) {
        repeat(now + interval, interval, action);
      }
    }));
  }

  void every(long first, long interval, Runnable action) {
    repeat(first, interval, () -> {
      action.run();
      return true;
    });
  }

  /** Runs the steps up to and at that time, for as long as the condition holds. */
  void runUntil(long end, BooleanSupplier condition) {
    while (!steps.isEmpty() && Math.min(steps.peek().at(), backgroundDue) <= end && condition.getAsBoolean()) {
      long next = steps.peek().at();
      now = Math.min(next, backgroundDue);
      clock.set(now);
      if (next < backgroundDue) {
        steps.remove().action().run();
      }
      backgroundDue = background.catchUp(now);
    }
  }
}
