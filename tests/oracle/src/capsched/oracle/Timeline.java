package capsched.oracle;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** Virtual time. Through virtual_clock.c it is also the wall clock of the whole JVM, and so of Hadoop's log. */
final class Timeline {
  /** 2030-01-01 00:00 UTC. */
  private static final long EPOCH_MS = 1_893_456_000_000L;

  /** Steps of one millisecond run in the order in which they were planned. */
  private record Step(long at, long serial, Runnable action) {}

  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingLong(Step::at).thenComparingLong(Step::serial));
  private final MappedByteBuffer clock;
  private long now;
  private long serial;
  private long lastPlanned;

  Timeline() throws IOException {
    try (FileChannel file = FileChannel.open(Path.of(System.getenv("VIRTUAL_CLOCK")), StandardOpenOption.READ,
        StandardOpenOption.WRITE)) {
      clock = file.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
    }
    clock.order(ByteOrder.nativeOrder()).putLong(0, EPOCH_MS);
    if (System.currentTimeMillis() != EPOCH_MS) {
      throw new IllegalStateException("the virtual clock is not preloaded");
    }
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
    while (!steps.isEmpty() && steps.peek().at() <= end && condition.getAsBoolean()) {
      Step next = steps.remove();
      now = next.at();
      clock.putLong(0, EPOCH_MS + now);
      next.action().run();
    }
  }
}
