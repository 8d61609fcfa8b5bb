package capsched.bench;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts allocations from its creation. CPU per allocation is split into "driver" (work that RPC handlers do:
 * heartbeats, releases, container tokens), "dispatcher" (the ResourceManager's state machines) and "scheduler"
 * (all other Java threads; not GC or JIT).
 */
final class Meter {
  final Clock clock;
  private final BenchRm rm;
  private final Map<String, Long> cpuBefore = cpuNanosByRole();
  private final long allocatedBefore;

  Meter(BenchRm rm) {
    this.rm = rm;
    allocatedBefore = rm.metrics().getAggregateAllocatedContainers();
    clock = new Clock();
  }

  /** The clock runs until the ResourceManager has worked off the events that were queued in the phase. */
  ObjectNode stop() {
    rm.barrier().await();
    double seconds = clock.seconds();
    long count = rm.metrics().getAggregateAllocatedContainers() - allocatedBefore;
    ObjectNode result = JsonNodeFactory.instance.objectNode()
        .put("allocations", count).put("seconds", seconds).put("allocations_per_s", count / seconds);
    cpuNanosByRole().forEach((role, nanos) ->
        result.put(role + "_cpu_us", (nanos - cpuBefore.get(role)) / 1e3 / Math.max(1, count)));
    return result;
  }

  private static Map<String, Long> cpuNanosByRole() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    Map<String, Long> nanos = new LinkedHashMap<>();
    List.of("scheduler", "dispatcher", "driver").forEach(role -> nanos.put(role, 0L));
    for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
      if (thread != null) {
        String role = thread.getThreadId() == Thread.currentThread().getId() ? "driver"
            : thread.getThreadName().equals("RM Event dispatcher") ? "dispatcher" : "scheduler";
        nanos.merge(role, Math.max(0, threads.getThreadCpuTime(thread.getThreadId())), Long::sum);
      }
    }
    return nanos;
  }
}
