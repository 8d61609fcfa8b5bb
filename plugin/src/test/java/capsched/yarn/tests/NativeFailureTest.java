package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.PlayedCluster;
import capsched.yarn.rig.Sandbox;
import capsched.yarn.rig.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Failures that need a JVM of their own. */
class NativeFailureTest extends PlayedClusterTest {
  private static final String MARKER = "capsched-rm.marker";
  /** Makes the other JVM lose its marker to a log cleaner, and then run this drill. */
  private static final String LATER_DRILL = "later-drill";

  private final Path folder = Sandbox.newFolder();
  private final Path output = folder.resolve("output");

  /** The other JVM: runs a job under the settings given as KEY=VALUE, and prints what became of the plugin. */
  public static void main(String[] args) {
    try {
      Settings settings = new Settings();
      Map<String, String> given =
          Stream.of(args).map(arg -> arg.split("=", 2)).collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
      given.forEach(settings::site);
      PlayedCluster cluster = new PlayedCluster(settings);
      cluster.addNode("/r1", 4);
      Job job = cluster.job("b").start().ask(2);
      job.awaitContainers(2);
      if (given.containsKey(LATER_DRILL)) {
        Files.delete(Path.of(given.get("capsched.marker.dir"), MARKER));
        cluster.refresh(changed -> changed.site("capsched.drill", given.get(LATER_DRILL)));
        job.ask(1).awaitContainers(3);
      }
      System.out.println(job.finish() + " in mode " + cluster.mode() + " " + cluster.metrics() + " " + cluster.log());
    } catch (Exception | AssertionError failure) {
      failure.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }

  private int runOtherJvm(String... pairs) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-Xcheck:jni",
        "-Dcapsched.test.dir=" + folder, "-cp", System.getProperty("java.class.path"), getClass().getName()));
    arguments.addAll(List.of(pairs));
    ProcessBuilder java = Sandbox.java(output, arguments);
    java.command().addAll(0, List.of("prlimit", "--core=0"));
    return java.start().waitFor();
  }

  @Test
  void libraryThatWillNotLoadLeavesStockScheduling() throws Exception {
    Path file = Files.createFile(folder.resolve("no-folder"));
    assertThat(runOtherJvm("capsched.native.dir=" + file, "capsched.marker.dir=" + folder)).isZero();
    assertThat(output).content()
        .contains("SUCCEEDED in mode fallback", "StockDecisions=3", "capsched falls back", file.toString());
  }

  @Test
  void crashLeavesAMarkerThatKeepsThePluginOff() throws Exception {
    assertThat(runOtherJvm("capsched.drill=crash", "capsched.marker.dir=" + folder)).isNotZero();
    Path marker = folder.resolve(MARKER);
    assertThat(marker).content().contains("crashed");

    settings.site("capsched.marker.dir", folder);
    start("/r1");
    Job job = cluster.job("b").start();
    assertThat(cluster.mode()).isEqualTo("off");
    assertThat(cluster.log()).anyMatch(line -> line.contains(marker.toString()));

    Files.delete(marker);
    cluster.refresh(changed -> { });
    eventually(() -> assertThat(cluster.mode()).isEqualTo("active"));
    cluster.mark();
    job.ask(1).awaitContainers(1);
    cluster.assertEngineDecided();
  }

  @Test
  void segmentationFaultLeavesAMarkerThoughTheFileWasDeleted() throws Exception {
    assertThat(runOtherJvm(LATER_DRILL + "=segfault", "capsched.marker.dir=" + folder)).isNotZero();
    assertThat(output).content().contains("SIGSEGV");
    assertThat(folder.resolve(MARKER)).hasContent("crashed");
  }

  @Test
  void markerOfFormatOneKeepsThePluginOff() throws Exception {
    Files.writeString(folder.resolve(MARKER), "crashed\n");
    settings.site("capsched.marker.dir", folder);
    start();
    assertThat(cluster.mode()).isEqualTo("off");
  }

  @Test
  void emptyingTheMarkerHarmsNothing() throws Exception {
    settings.site("capsched.marker.dir", folder);
    start("/r1");
    Job job = cluster.job("b").start();
    Files.write(folder.resolve(MARKER), new byte[0]);
    job.ask(2).awaitContainers(2);
    cluster.assertEngineDecided();
  }

  /** What the file says at an instant is what kill -9 would leave. */
  @Test
  void markerNeverTellsOfACrashWhileTheEngineWorks() throws Exception {
    settings.site("capsched.marker.dir", folder).site("capsched.audit.interval-ms", 1);
    start("/r1");
    FutureTask<Void> work = new FutureTask<>(() -> {
      cluster.job("b").start().ask(2).awaitContainers(2);
      eventually(() -> assertThat(cluster.count("Audits")).isGreaterThan(100));
      return null;
    });
    new Thread(work).start();
    Set<String> seen = new HashSet<>();
    do {
      seen.add(Files.readString(folder.resolve(MARKER)));
    } while (!work.isDone());
    work.get();
    assertThat(seen).containsExactly("healthy\n");
  }

  @Test
  void cleanStopLeavesThePluginOn() throws Exception {
    settings.site("capsched.marker.dir", folder);
    start();
    stop();
    start("/r1");
    cluster.job("b").start();
    cluster.assertEngineDecided();
  }
}
