package capsched.oracle;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.util.Time;

/** Sets the JVM's clocks through virtual_clock.c. Its times are milliseconds from the start of a play. */
final class VirtualClock {
  /** What the clocks read at that start: 2030-01-01 00:00 UTC. */
  static final long EPOCH_MS = 1_893_456_000_000L;
  // Offsets in the file.
  private static final int WALL = 0;
  private static final int MONOTONIC = Long.BYTES;
  private static final int THREAD = 2 * Long.BYTES;

  private final MappedByteBuffer clocks;

  VirtualClock() throws IOException {
    try (FileChannel file = FileChannel.open(Path.of(System.getenv("VIRTUAL_CLOCK")), StandardOpenOption.READ,
        StandardOpenOption.WRITE)) {
      clocks = file.map(FileChannel.MapMode.READ_WRITE, 0, THREAD + Long.BYTES);
    }
    clocks.order(ByteOrder.nativeOrder());
    set(0);
    if (System.currentTimeMillis() != EPOCH_MS) {
      throw new IllegalStateException("the virtual clock is not preloaded");
    }
  }

  void set(long ms) {
    clocks.putLong(WALL, EPOCH_MS + ms);
    setMonotonic(ms);
  }

  void setMonotonic(long ms) {
    clocks.putLong(MONOTONIC, EPOCH_MS + ms);
  }

  /** Makes the caller's monotonic clock virtual too. It must not sleep until it has let go: it would never wake. */
  void holdMonotonic() throws IOException {
    clocks.putLong(THREAD, Long.parseLong(Files.readSymbolicLink(Path.of("/proc/thread-self")).toFile().getName()));
    if (Time.monotonicNow() != clocks.getLong(MONOTONIC)) {
      throw new IllegalStateException("the monotonic clock is not virtual");
    }
  }

  void letGoOfMonotonic() {
    clocks.putLong(THREAD, 0);
  }
}
