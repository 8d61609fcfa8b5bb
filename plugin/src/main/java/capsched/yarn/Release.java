package capsched.yarn;

import static capsched.yarn.Members.call;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionUtil;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AbstractCSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.LeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.ParentQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.policy.QueueOrderingPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/**
 * All that differs between the Hadoop releases under this one jar. Vendors take changes back into older releases, so
 * each difference is found from the classes, and not from the version.
 */
final class Release {
  /** What every leaf and every parent is. From 3.4 these are abstract classes of their own. */
  static final Class<?> LEAF = topmost(LeafQueue.class);
  private static final Class<?> PARENT = topmost(ParentQueue.class);

  /** Keys that 3.3 lacks. */
  static final String AMS_BORROW = "yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation";
  static final String PLACEMENT_ALLOCATOR = "yarn.scheduler.app-placement-allocator.class";
  private static final String SKIP_MULTIPLIER = "yarn.scheduler.skip.node.multiplier";
  private static final int HEARTBEATS_MISSED = 2;

  /** Before it, a change of an application's priority has another signature, and would pass the plugin by. */
  private static final String OLDEST = "3.3.1";

  private static final MethodHandle CHILD_ORDER = Members.method(PARENT, "getQueueOrderingPolicy");
  private static final String LIMIT_OF_CHILD = "getResourceLimitsOfChild";
  private static final Class<?>[] WITH_LIMITS =
      {CSQueue.class, Resource.class, ResourceLimits.class, String.class, boolean.class};
  private static final boolean TAKES_LIMITS = Members.declared(PARENT, LIMIT_OF_CHILD, WITH_LIMITS).isPresent();
  private static final MethodHandle CHILD_LIMIT = TAKES_LIMITS ? Members.method(PARENT, LIMIT_OF_CHILD, WITH_LIMITS)
      : Members.method(PARENT, LIMIT_OF_CHILD, CSQueue.class, Resource.class, Resource.class, String.class);

  /** A map in 3.3, and from 3.4 an object around one. */
  private static final String GET_WEIGHTS = "getUserWeights";
  private static final MethodHandle WEIGHTS = Members.method(AbstractCSQueue.class, GET_WEIGHTS);
  private static final MethodHandle UNWRAP_WEIGHTS = Members.declared(AbstractCSQueue.class, GET_WEIGHTS)
      .map(Method::getReturnType).filter(type -> type != Map.class).map(type -> Members.getter(type, "data"))
      .orElse(MethodHandles.identity(Object.class));

  private Release() {}

  /** Throws UnsupportedOperationException if the engine cannot run on this Hadoop. */
  static void require(String version) {
    if (VersionUtil.compareVersions(version, OLDEST) < 0) {
      throw new UnsupportedOperationException("capsched needs Hadoop " + OLDEST + " or later, and this is " + version);
    }
    if (!Members.missing().isEmpty()) {
      throw new UnsupportedOperationException("Hadoop " + version + " lacks " + String.join(", ", Members.missing()));
    }
  }

  static QueueOrderingPolicy orderOfChildren(CSQueue parent) {
    return (QueueOrderingPolicy) call(() -> CHILD_ORDER.invokeExact(parent));
  }

  /** The most that a queue could hold now on the nodes without a label, given that of its parent. */
  static ResourceLimits limitOfChild(CSQueue child, ResourceLimits ofParent, Resource cluster) {
    CSQueue parent = child.getParent();
    return (ResourceLimits) call(() -> TAKES_LIMITS
        ? CHILD_LIMIT.invokeExact(parent, child, cluster, ofParent, "", false)
        : CHILD_LIMIT.invokeExact(parent, child, cluster, ofParent.getLimit(), ""));
  }

  /** The inherited ones too. */
  @SuppressWarnings("unchecked")
  static Map<String, Float> userWeights(CSQueue leaf) {
    return (Map<String, Float>) call(() -> UNWRAP_WEIGHTS.invokeExact(WEIGHTS.invokeExact(leaf)));
  }

  /** How long a node may be silent and still get containers. Stock 3.3 has the key's default built in. */
  static long silenceMillis(Configuration atStart) {
    return atStart.getInt(SKIP_MULTIPLIER, HEARTBEATS_MISSED) * atStart.getLong(
        YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, YarnConfiguration.DEFAULT_RM_NM_HEARTBEAT_INTERVAL_MS);
  }

  /** 3.3 never deletes a queue by itself. */
  static boolean deletesQueue(SchedulerEventType type) {
    return type.name().equals("AUTO_QUEUE_DELETION");
  }

  private static Class<?> topmost(Class<?> kind) {
    return kind.getSuperclass() == AbstractCSQueue.class ? kind : topmost(kind.getSuperclass());
  }
}
