package capsched.yarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;

/** Where Hadoop's state has changed since the engine last looked. Any thread notes; the engine's drains. */
final class Changes {
  private static final int APP_LOCKS = 1024;

  final Set<NodeId> nodes = ConcurrentHashMap.newKeySet();
  final Set<ApplicationId> apps = ConcurrentHashMap.newKeySet();
  /** Applications whose containers have changed in place. */
  final Set<ApplicationId> resized = ConcurrentHashMap.newKeySet();
  /** Those that the engine did not place. Added to under the write lock, so that none is seen after its end. */
  final Queue<RMContainer> started = new ConcurrentLinkedQueue<>();
  final Queue<Ending> ended = new ConcurrentLinkedQueue<>();
  /** Nodes that still stop containers which have ended. Any heartbeat of theirs may free that room. */
  final Set<NodeId> stopping = ConcurrentHashMap.newKeySet();
  final AtomicBoolean limits = new AtomicBoolean();
  /** Hadoop does not announce that it has activated an application; this says that it may have. */
  final AtomicBoolean activation = new AtomicBoolean();
  private final Lock[] appLocks = new Lock[APP_LOCKS];

  /** A container that has ended. */
  static final class Ending {
    final ContainerId id;
    /** It has done its work, or its application has let it go. */
    final boolean retired;
    /** Its node, if that has yet to stop it; else null. */
    final NodeId stoppingOn;

    Ending(ContainerId id, boolean retired, NodeId stoppingOn) {
      this.id = id;
      this.retired = retired;
      this.stoppingOn = stoppingOn;
    }
  }

  Changes() {
    Arrays.setAll(appLocks, i -> new ReentrantLock());
  }

  /**
   * Held through each call of an application's AM, which takes no lock of the scheduler's. The attempt's own
   * lock will not do: a release takes the queue's lock before it, and a commit would take them the other way round.
   */
  Lock lockOf(ApplicationId app) {
    return appLocks[Math.floorMod(app.getId(), APP_LOCKS)];
  }

  /** The engine does not wait for long, since it holds the write lock. */
  boolean tryLock(ApplicationId app) {
    try {
      return lockOf(app).tryLock(2, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  boolean isEmpty() {
    return ended.isEmpty() && apps.isEmpty() && nodes.isEmpty() && started.isEmpty() && resized.isEmpty()
        && !limits.get();
  }

  void clear() {
    nodes.clear();
    apps.clear();
    resized.clear();
    started.clear();
    ended.clear();
    stopping.clear();
  }

  /** Each is taken out before it is read, so a change meanwhile is noted again. */
  static <T> List<T> drain(Set<T> set) {
    List<T> drained = new ArrayList<>();
    for (T item : set) {
      set.remove(item);
      drained.add(item);
    }
    return drained;
  }
}
