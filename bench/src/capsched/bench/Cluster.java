package capsched.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;

/** The registered nodes, and the pace of their heartbeats. */
final class Cluster {
  /** Share of the vcores at which the cluster counts as full. */
  private static final double FULL = 0.90;
  private static final double QUIET_SECONDS = 0.5;
  private static final double SETUP_LIMIT_SECONDS = 600;

  final List<Node> nodes = new ArrayList<>();
  private final BenchRm rm;
  private final long heartbeatNanos;
  private long nextHeartbeatAt = System.nanoTime();
  private Barrier previousBatch;
  private int nodeCursor;

  Cluster(BenchRm rm, int heartbeatMs) {
    this.rm = rm;
    heartbeatNanos = heartbeatMs * 1_000_000L;
  }

  long vcores() {
    return (long) nodes.size() * Node.SIZE.getVirtualCores();
  }

  double shareUsed() {
    return (double) rm.metrics().getAllocatedVirtualCores() / vcores();
  }

  boolean isFull() {
    return shareUsed() >= FULL;
  }

  /** Lets the scheduler finish, and returns the vcores of the least served leaf over its guarantee. */
  double leastShareOnceSettled(int leaves) {
    for (double before = -1; shareUsed() != before;) {
      before = shareUsed();
      heartbeatUntil(() -> false, QUIET_SECONDS);
    }
    return IntStream.range(0, leaves).mapToObj(leaf -> rm.scheduler().getQueue(Settings.leafPath(leaf)))
        .mapToDouble(leaf ->
            (double) leaf.getUsedResources().getVirtualCores() / leaf.getEffectiveCapacity("").getVirtualCores())
        .min().orElseThrow();
  }

  /** Returns once the queues, too, know the new total: a deferred resolve is part of the time. */
  void addNodes(int count) throws Exception {
    for (int i = 0; i < count; i++) {
      nodes.add(new Node(rm, nodes.size()));
    }
    rm.drain();
    CSQueue leaf = rm.scheduler().getQueue(Settings.leafPath(0));
    await("nodes to register",
        () -> leaf.getEffectiveMaxCapacity("").getVirtualCores() >= 0.9999 * vcores() - 1);
  }

  boolean heartbeatUntil(BooleanSupplier done, double limit) {
    Clock clock = new Clock();
    while (!done.getAsBoolean()) {
      if (clock.seconds() >= limit) {
        return false;
      }
      if (heartbeatNanos > 0) {
        sendDueHeartbeats();
        LockSupport.parkNanos(500_000);
      } else {
        sendHeartbeatBatch();
      }
    }
    return true;
  }

  void sendDueHeartbeats() {
    long now = System.nanoTime();
    nextHeartbeatAt = Math.max(nextHeartbeatAt, now - heartbeatNanos); // At most one lap behind.
    while (heartbeatNanos > 0 && nextHeartbeatAt <= now) {
      nodes.get(nodeCursor++ % nodes.size()).heartbeat();
      nextHeartbeatAt += heartbeatNanos / nodes.size();
    }
  }

  /** Keeps two batches in flight, so the scheduler is never idle and never flooded. */
  private void sendHeartbeatBatch() {
    for (int i = 0; i < Math.min(Node.RACK_SIZE / 2, nodes.size()); i++) {
      nodes.get(nodeCursor++ % nodes.size()).heartbeat();
    }
    Barrier batch = rm.barrier();
    if (previousBatch != null) {
      previousBatch.await();
    }
    previousBatch = batch;
  }

  void await(String what, BooleanSupplier done) {
    if (!heartbeatUntil(done, SETUP_LIMIT_SECONDS)) {
      throw new IllegalStateException("timed out waiting for " + what);
    }
  }
}
