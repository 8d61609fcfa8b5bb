package capsched.yarn;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnRuntimeException;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AbstractLeafQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.SchedulingMode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.UserWeights;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.UsersManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.resource.Resources;

/** What Hadoop's search does to a leaf, and what the leaf knows, where Hadoop has no public way to it. */
final class LeafAccess {
  private static final Method PUBLISH_LIMIT = method("setQueueResourceLimitsInfo", Resource.class);
  private static final Method ACTIVATE = method("activateApplications");
  private static final Method VISIT = method("computeUserLimitAndSetHeadroom", FiCaSchedulerApp.class,
      Resource.class, String.class, SchedulingMode.class, Resource.class);
  private static final Method HEADROOM = method("getHeadroom", UsersManager.User.class, Resource.class,
      Resource.class, FiCaSchedulerApp.class, String.class);
  private static final Field LIMIT = field(AbstractLeafQueue.class, "cachedResourceLimitsForHeadroom");
  private static final Field WEIGHTS = field(UserWeights.class, "data");

  /** A use of reflection. */
  private interface Access {
    Object get() throws ReflectiveOperationException;
  }

  private LeafAccess() {}

  /** Throws LinkageError under a Hadoop that lacks any of these, since that is when the class is first used. */
  static void require() {}

  /** Sets the most that the leaf could hold now, from which Hadoop works out its AM limit and headroom. */
  static void setLimit(AbstractLeafQueue leaf, Resource limit, Resource cluster) {
    reflect(() -> {
      LIMIT.set(leaf, new ResourceLimits(limit));
      return PUBLISH_LIMIT.invoke(leaf, cluster);
    });
  }

  static Resource limit(AbstractLeafQueue leaf) {
    return ((ResourceLimits) reflect(() -> LIMIT.get(leaf))).getLimit();
  }

  /** Lets the applications run that the AM limits have room for. */
  static void activate(AbstractLeafQueue leaf) {
    reflect(() -> ACTIVATE.invoke(leaf));
  }

  /** Works out the limit and metrics of the application's user, and ties its headroom to this leaf. */
  static void visit(AbstractLeafQueue leaf, FiCaSchedulerApp attempt, String label, Resource cluster) {
    reflect(() -> VISIT.invoke(leaf, attempt, cluster, label, SchedulingMode.RESPECT_PARTITION_EXCLUSIVITY, null));
  }

  static Resource headroom(AbstractLeafQueue leaf, FiCaSchedulerApp attempt, String label, Resource cluster) {
    UsersManager.User user = leaf.getUser(attempt.getUser());
    return user == null ? Resources.none()
        : (Resource) reflect(() -> HEADROOM.invoke(leaf, user, limit(leaf), cluster, attempt, label));
  }

  /** The inherited ones too. */
  @SuppressWarnings("unchecked")
  static Map<String, Float> userWeights(AbstractLeafQueue leaf) {
    return (Map<String, Float>) reflect(() -> WEIGHTS.get(leaf.getUserWeights()));
  }

  private static Method method(String name, Class<?>... parameters) {
    Method method = (Method) reflect(() -> AbstractLeafQueue.class.getDeclaredMethod(name, parameters));
    method.setAccessible(true);
    return method;
  }

  private static Field field(Class<?> owner, String name) {
    Field field = (Field) reflect(() -> owner.getDeclaredField(name));
    field.setAccessible(true);
    return field;
  }

  private static Object reflect(Access access) {
    try {
      return access.get();
    } catch (ReflectiveOperationException e) {
      throw new YarnRuntimeException(e);
    }
  }
}
