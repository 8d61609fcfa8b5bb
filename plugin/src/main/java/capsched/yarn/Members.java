package capsched.yarn;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.yarn.exceptions.YarnRuntimeException;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;

/**
 * Finds members of Hadoop's classes that the jar cannot link to. Each handle returns Object, and takes its owner
 * as CSQueue if that is a queue, or else as Object. Keep it in a static final field and use invokeExact, so that the
 * JIT compiles a direct call. For a member that is missing the handle is null, and missing() names it.
 */
final class Members {
  private static final List<String> MISSING = new CopyOnWriteArrayList<>();

  /** A use of reflection or of a handle. */
  interface Access<T> {
    T get() throws Throwable;
  }

  private Members() {}

  /** For a method that may well be missing. */
  static Optional<Method> declared(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return Optional.of(owner.getDeclaredMethod(name, parameters));
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }

  static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    return find(owner, name, () -> MethodHandles.lookup().unreflect(open(owner.getDeclaredMethod(name, parameters))));
  }

  static MethodHandle getter(Class<?> owner, String name) {
    return find(owner, name, () -> MethodHandles.lookup().unreflectGetter(open(owner.getDeclaredField(name))));
  }

  static MethodHandle setter(Class<?> owner, String name) {
    return find(owner, name, () -> MethodHandles.lookup().unreflectSetter(open(owner.getDeclaredField(name))));
  }

  static List<String> missing() {
    return MISSING;
  }

  static <T> T call(Access<T> access) {
    try {
      return access.get();
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new YarnRuntimeException(e);
    }
  }

  private static MethodHandle find(Class<?> owner, String name, Access<MethodHandle> lookUp) {
    try {
      MethodHandle handle = call(lookUp);
      Class<?> receiver = CSQueue.class.isAssignableFrom(owner) ? CSQueue.class : Object.class;
      return handle.asType(handle.type().changeParameterType(0, receiver).changeReturnType(Object.class));
    } catch (YarnRuntimeException e) {
      MISSING.add(owner.getSimpleName() + "." + name);
      return null;
    }
  }

  private static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }
}
