package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.unchecked;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps a test's files in the build folder, and its name lookups and sockets on this machine. */
public final class Sandbox {
  private static final Path ROOT = Path.of(System.getProperty("capsched.test.dir"));
  /** Below the ports that Linux hands out by itself, so that none is taken between its choice and its use. */
  private static final int FIRST_PORT = 15_000;
  private static final int PORTS = 15_000;
  private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(PORTS));

  static {
    unchecked(() -> {
      Files.createDirectories(ROOT);
      String host = Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
      return Files.writeString(Path.of(System.getProperty("jdk.net.hosts.file")), "127.0.0.1 localhost " + host + "\n");
    });
  }

  private Sandbox() {}

  public static Path newFolder() {
    return unchecked(() -> Files.createTempDirectory(ROOT, "run"));
  }

  /** What gives another JVM the same confinement, and a quick start. */
  static Map<String, String> environment() {
    return Map.of("LD_PRELOAD", System.getenv("LD_PRELOAD"), "JAVA_TOOL_OPTIONS",
        "-Djava.net.preferIPv4Stack=true -Djdk.net.hosts.file=" + System.getProperty("jdk.net.hosts.file")
            + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --add-opens=java.base/java.lang=ALL-UNNAMED");
  }

  /** Another JVM, whose output and errors go to the file. */
  public static ProcessBuilder java(Path output, List<String> arguments) {
    List<String> line = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    line.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(line).directory(output.getParent().toFile())
        .redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().putAll(environment());
    return builder;
  }

  /** The probe is bound, but does not listen. */
  static void requireLoopbackOnly() throws IOException {
    try (Socket probe = new Socket()) {
      probe.bind(new InetSocketAddress(0));
      if (!probe.getLocalAddress().isLoopbackAddress()) {
        throw new IllegalStateException("libloopback_only.so is not preloaded: use scripts/plugin");
      }
    }
  }

  static String freeAddress() throws IOException {
    for (int tried = 1;; tried++) {
      int port = FIRST_PORT + NEXT_PORT.getAndIncrement() % PORTS;
      try (Socket probe = new Socket()) {
        probe.bind(new InetSocketAddress("127.0.0.1", port));
        return "127.0.0.1:" + port;
      } catch (BindException taken) {
        if (tried == PORTS) {
          throw taken;
        }
      }
    }
  }
}
