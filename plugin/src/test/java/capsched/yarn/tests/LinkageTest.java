package capsched.yarn.tests;

import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.NativeScheduler;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.invoke.MethodType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The classes are compiled against one Hadoop. The JVM finds a fault under another only when it reaches the line. */
@Tag("older-hadoop")
class LinkageTest {
  /** A class, or a member of one, as javap lists it among the constants. */
  private static final Pattern REFERENCE = Pattern.compile(
      "= (?:Class|\\w+ref) .*// ((?:org/apache|capsched)/[\\w/$]+(?:\\.\\S+)?)");

  @Test
  void allThatThePluginNamesIsThere() throws Exception {
    StringWriter listing = new StringWriter();
    PrintWriter out = new PrintWriter(listing);
    String[] arguments = Stream.concat(Stream.of("-v"), classFiles().stream()).toArray(String[]::new);
    assertThat(ToolProvider.findFirst("javap").orElseThrow().run(out, out, arguments)).isZero();
    List<String> references = REFERENCE.matcher(listing.toString()).results()
        .map(match -> match.group(1).replace("\"", "")).distinct().toList();
    assertThat(references).anyMatch(reference -> reference.contains(".tryCommit:"));
    assertThat(references).filteredOn(reference -> !exists(reference)).isEmpty();
  }

  @Test
  void overridesStillOverride() throws Exception {
    List<Method> overrides = new ArrayList<>();
    for (String name : List.of("NativeScheduler", "GuardedScheduler", "Monitors")) {
      Stream.of(Class.forName("capsched.yarn." + name).getDeclaredMethods()).filter(LinkageTest::isExposed)
          .forEach(overrides::add);
    }
    assertThat(overrides).filteredOn(method -> !overridesHadoops(method)).extracting(Method::getName)
        .containsExactly("metrics");
  }

  private static boolean overridesHadoops(Method method) {
    return ClassUtils.getAllSuperclasses(method.getDeclaringClass()).stream()
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .anyMatch(above -> !isOurs(above) && isExposed(above) && signature(above).equals(signature(method)));
  }

  private static List<String> classFiles() throws Exception {
    Path folder = Path.of(NativeScheduler.class.getResource("NativeScheduler.class").toURI()).getParent();
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(Path::toString).filter(file -> file.endsWith(".class")).toList();
    }
  }

  private static boolean exists(String reference) {
    String[] parts = reference.split("\\.");
    try {
      Class<?> owner = ClassUtils.getClass(parts[0].replace('/', '.'), false);
      return parts.length == 1 || members(owner).anyMatch(parts[1]::equals);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /** Each as "name:descriptor". */
  private static Stream<String> members(Class<?> owner) {
    List<String> members = new ArrayList<>();
    Stream.of(owner.getDeclaredConstructors()).forEach(constructor -> members.add(
        "<init>:" + MethodType.methodType(void.class, constructor.getParameterTypes()).descriptorString()));
    for (Class<?> type : ClassUtils.hierarchy(owner, ClassUtils.Interfaces.INCLUDE)) {
      Stream.of(type.getDeclaredMethods()).filter(LinkageTest::isInReach)
          .forEach(method -> members.add(signature(method)));
      Stream.of(type.getDeclaredFields()).filter(LinkageTest::isInReach)
          .forEach(field -> members.add(field.getName() + ":" + field.getType().descriptorString()));
    }
    return members.stream();
  }

  private static boolean isInReach(Member member) {
    return isExposed(member) || isOurs(member);
  }

  private static boolean isExposed(Member member) {
    return Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers());
  }

  private static boolean isOurs(Member member) {
    return member.getDeclaringClass().getName().startsWith("capsched.");
  }

  private static String signature(Method method) {
    return method.getName() + ":"
        + MethodType.methodType(method.getReturnType(), method.getParameterTypes()).descriptorString();
  }
}
