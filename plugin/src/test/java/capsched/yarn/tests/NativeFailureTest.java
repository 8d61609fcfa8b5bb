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
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Failures that need a JVM of their own. */
class NativeFailureTest extends PlayedClusterTest {
  private final Path folder = Sandbox.newFolder();
  private final Path output = folder.resolve("output");

  /** The other JVM: runs a job under the settings given as KEY=VALUE, and prints what became of the plugin. */
  public static void main(String[] args) {
    try {
      Settings settings = new Settings();
      Stream.of(args).map(arg -> arg.split("=", 2)).forEach(pair -> settings.site(pair[0], pair[1]));
      PlayedCluster cluster = new PlayedCluster(settings);
      cluster.addNode("/r1", 4);
      Job job = cluster.job("b").start().ask(2);
      job.awaitContainers(2);
      System.out.println(job.finish() + " in mode " + cluster.mode() + " " + cluster.metrics() + " " + cluster.log());
    } catch (Exception | AssertionError failure) {
      failure.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }

  private int runOtherJvm(String... pairs) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-Xcheck:jni", "-XX:-CreateCoredumpOnCrash",
        "-Dcapsched.test.dir=" + folder, "-cp", System.getProperty("java.class.path"), getClass().getName()));
    arguments.addAll(List.of(pairs));
    return Sandbox.java(output, arguments).start().waitFor();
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
    Path marker = folder.resolve("capsched-rm.marker");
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
  void cleanStopLeavesThePluginOn() throws Exception {
    settings.site("capsched.marker.dir", folder);
    start();
    stop();
    start("/r1");
    cluster.job("b").start();
    cluster.assertEngineDecided();
  }
}
