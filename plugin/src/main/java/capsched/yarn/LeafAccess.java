package capsched.yarn;

import static capsched.yarn.Members.call;

import java.lang.invoke.MethodHandle;
import java.util.Collection;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.SchedulingMode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.UsersManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.OrderingPolicy;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.apache.hadoop.yarn.util.resource.Resources;

/** What Hadoop's search does to a leaf, and what the leaf knows. Part of it is private, and its class is Release's. */
final class LeafAccess {
  private static final MethodHandle PUBLISH_LIMIT = method("setQueueResourceLimitsInfo", Resource.class);
  private static final MethodHandle ACTIVATE = method("activateApplications");
  private static final MethodHandle VISIT = method("computeUserLimitAndSetHeadroom", FiCaSchedulerApp.class,
      Resource.class, String.class, SchedulingMode.class, Resource.class);
  private static final MethodHandle HEADROOM = method("getHeadroom", UsersManager.User.class, Resource.class,
      Resource.class, FiCaSchedulerApp.class, String.class);
  private static final MethodHandle USER = method("getUser", String.class);
  private static final MethodHandle ACTIVATED = method("getApplications");
  private static final MethodHandle PENDING = method("getNumPendingApplications");
  private static final MethodHandle ORDER = method("getOrderingPolicy");
  private static final MethodHandle USER_LIMIT = method("getUserLimit");
  private static final MethodHandle USER_LIMIT_FACTOR = method("getUserLimitFactor");
  private static final String LIMIT_FIELD = "cachedResourceLimitsForHeadroom";
  private static final MethodHandle LIMIT = Members.getter(Release.LEAF, LIMIT_FIELD);
  private static final MethodHandle SET_LIMIT = Members.setter(Release.LEAF, LIMIT_FIELD);

  private LeafAccess() {}

  /** Call it before the rest. It throws UnsupportedOperationException under a Hadoop that the engine cannot run on. */
  static void require() {
    Release.require(YarnVersionInfo.getVersion());
  }

  static boolean isLeaf(Queue queue) {
    return Release.LEAF.isInstance(queue);
  }

  static CSQueue of(FiCaSchedulerApp attempt) {
    return (CSQueue) attempt.getQueue();
  }

  /** Sets the most that the leaf could hold now, from which Hadoop works out its AM limit and headroom. */
  static void setLimit(CSQueue leaf, Resource limit, Resource cluster) {
    call(() -> SET_LIMIT.invokeExact(leaf, new ResourceLimits(limit)));
    call(() -> PUBLISH_LIMIT.invokeExact(leaf, cluster));
  }

  static Resource limit(CSQueue leaf) {
    return ((ResourceLimits) call(() -> LIMIT.invokeExact(leaf))).getLimit();
  }

  /** Lets the applications run that the AM limits have room for. */
  static void activate(CSQueue leaf) {
    call(() -> ACTIVATE.invokeExact(leaf));
  }

  @SuppressWarnings("unchecked")
  static Collection<FiCaSchedulerApp> activated(CSQueue leaf) {
    return (Collection<FiCaSchedulerApp>) call(() -> ACTIVATED.invokeExact(leaf));
  }

  static boolean hasPendingApplications(CSQueue leaf) {
    return (Integer) call(() -> PENDING.invokeExact(leaf)) > 0;
  }

  /** Works out the limit and metrics of the application's user, and ties its headroom to this leaf. */
  static void visit(CSQueue leaf, FiCaSchedulerApp attempt, String label, Resource cluster) {
    call(() -> VISIT.invokeExact(leaf, attempt, cluster, label, SchedulingMode.RESPECT_PARTITION_EXCLUSIVITY,
        (Resource) null));
  }

  /** Null if the user has no application in the leaf. */
  static UsersManager.User user(CSQueue leaf, String name) {
    return (UsersManager.User) call(() -> USER.invokeExact(leaf, name));
  }

  static Resource headroom(CSQueue leaf, FiCaSchedulerApp attempt, String label, Resource cluster) {
    UsersManager.User user = user(leaf, attempt.getUser());
    return user == null ? Resources.none()
        : (Resource) call(() -> HEADROOM.invokeExact(leaf, user, limit(leaf), cluster, attempt, label));
  }

  static OrderingPolicy<?> orderingPolicy(CSQueue leaf) {
    return (OrderingPolicy<?>) call(() -> ORDER.invokeExact(leaf));
  }

  static float userLimitPercent(CSQueue leaf) {
    return ((Number) call(() -> USER_LIMIT.invokeExact(leaf))).floatValue();
  }

  static float userLimitFactor(CSQueue leaf) {
    return (Float) call(() -> USER_LIMIT_FACTOR.invokeExact(leaf));
  }

  private static MethodHandle method(String name, Class<?>... parameters) {
    return Members.method(Release.LEAF, name, parameters);
  }
}
