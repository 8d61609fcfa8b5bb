package capsched.yarn;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSAssignment;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/**
 * Hadoop works out every queue's capacities twice for each node that joins, and searches the queues at each
 * heartbeat unless it schedules asynchronously. It does both through the root queue. During node events this
 * stands in for the root: it offers no node, and resolves once for a whole batch.
 */
final class DeferredResolve {
  /** A batch ends at a pause as long as a resolve takes, within these bounds. */
  private static final long SHORTEST_PAUSE_MILLIS = 5;
  private static final long LONGEST_PAUSE_MILLIS = 50;
  /** With no such pause, it ends after this many times as long as a resolve takes. */
  private static final long LONGEST_BATCH = 10;

  private final CapacityScheduler scheduler;
  private final Changes changes;
  private final ThreadLocal<CSQueue> standIn = new ThreadLocal<>();
  private final CSQueue proxy = (CSQueue) Proxy.newProxyInstance(CSQueue.class.getClassLoader(),
      new Class<?>[] {CSQueue.class}, (self, method, arguments) -> answer(method, arguments));
  // Written under the write lock.
  private volatile long due = Long.MAX_VALUE;
  private long latest;
  private long costMillis = LONGEST_PAUSE_MILLIS;

  DeferredResolve(CapacityScheduler scheduler, Changes changes) {
    this.scheduler = scheduler;
    this.changes = changes;
  }

  void standInDuring(Runnable event) {
    standIn.set(proxy);
    try {
      event.run();
    } finally {
      standIn.set(null);
    }
  }

  /** What this thread should take for the root. */
  CSQueue or(CSQueue root) {
    return standIn.get() == null ? root : proxy;
  }

  /** When settle() should be called, on the clock of Time.monotonicNow(). */
  long due() {
    return due;
  }

  /** Resolves, if that is owed. Needs the write lock. */
  void settle() {
    if (due == Long.MAX_VALUE) {
      return;
    }
    due = Long.MAX_VALUE;
    final long began = Time.monotonicNow();
    Resource cluster = scheduler.getClusterResource();
    root().updateClusterResource(cluster, new ResourceLimits(cluster));
    changes.limits.set(true);
    changes.activation.set(true);
    costMillis = Math.max(Time.monotonicNow() - began, SHORTEST_PAUSE_MILLIS);
  }

  private CSQueue root() {
    return scheduler.getCapacitySchedulerQueueManager().getRootQueue();
  }

  private Object answer(Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("assignContainers")) {
      return CSAssignment.NULL_ASSIGNMENT;
    }
    if (method.getName().equals("updateClusterResource")) {
      long now = Time.monotonicNow();
      latest = due == Long.MAX_VALUE ? now + LONGEST_BATCH * costMillis : latest;
      due = Math.min(now + Math.min(costMillis, LONGEST_PAUSE_MILLIS), latest);
      return null;
    }
    try {
      return method.invoke(root(), arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
