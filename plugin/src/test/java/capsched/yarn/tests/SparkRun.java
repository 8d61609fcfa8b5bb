package capsched.yarn.tests;

import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.HadoopLog;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Sandbox;
import capsched.yarn.rig.Settings;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** spark-submit on a real cluster. `scripts/plugin spark` builds the job and runs this. */
class SparkRun {
  private static final Path SPARK = Path.of("target/spark").toAbsolutePath();
  private static LiveCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster = new LiveCluster(new Settings().site("capsched.audit.interval-ms", 1000), 1, "/r1", "/r2", "/r3");
  }

  @AfterAll
  static void stop() {
    cluster.stop();
  }

  @BeforeEach
  void mark() {
    cluster.mark();
  }

  @AfterEach
  void theEngineDecided() {
    cluster.endJobs();
    cluster.assertEngineDecided();
    System.out.println("The engine placed " + cluster.count("Decisions") + "; gangs: " + cluster.count("Gangs"));
  }

  @Test
  void ordinaryJobSucceedsAndIsInferredFromTheLog() throws Exception {
    HadoopLog log = new HadoopLog();
    sumSquares();
    assertThat(List.of(cluster.count("Decisions"), cluster.count("Gangs"))).containsExactly(3L, 0L);

    JsonNode app = log.inferredApplication("SPARK");
    assertThat(app.findValuesAsText("count")).as("the executors in %s", app).containsExactly("2");
    assertThat(app.at("/requests/0/tasks").asInt()).isGreaterThanOrEqualTo(2);
  }

  @Test
  void gangDeclaredWithConfRunsInOneRack() throws Exception {
    List<String> nodes = sumSquares(
        "spark.yarn.appMasterEnv.CAPSCHED_GANG_MIN=2",
        "spark.yarn.appMasterEnv.CAPSCHED_GANG_SIZE=memory-mb:1024/vcores:1",
        "spark.yarn.tags=capsched.gang.mode=hard,capsched.gang.tier=1");
    assertThat(nodes).as("the executors' nodes; a rack has one").hasSize(1);
    assertThat(List.of(cluster.count("Decisions"), cluster.count("Gangs"))).containsExactly(3L, 1L);
  }

  /** Runs the job on two executors, and returns the nodes where its tasks ran. */
  private static List<String> sumSquares(String... options) throws Exception {
    Path folder = Sandbox.newFolder();
    List<String> line = new ArrayList<>(List.of("-cp", SPARK + "/jars/*:" + cluster.folder,
        "org.apache.spark.deploy.SparkSubmit", "--master", "yarn", "--deploy-mode", "cluster", "--queue", "b",
        "--num-executors", "2", "--driver-memory", "600m", "--executor-memory", "600m",
        "--class", "capsched.spark.SumOfSquares"));
    Stream.concat(Stream.of(options), Stream.of("spark.yarn.jars=local:" + SPARK + "/jars/*",
        "spark.yarn.stagingDir=" + folder, "spark.ui.enabled=false", "spark.yarn.maxAppAttempts=1",
        "spark.yarn.appMasterEnv.SPARK_LOCAL_IP=127.0.0.1", "spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1",
        "spark.hadoop.net.topology.node.switch.mapping.impl=org.apache.hadoop.net.ScriptBasedMapping",
        "spark.scheduler.minRegisteredResourcesRatio=1", "spark.scheduler.maxRegisteredResourcesWaitingTime=300s"))
        .forEach(option -> line.addAll(List.of("--conf", option)));
    line.addAll(List.of(SPARK + "/sum-of-squares.jar", folder + "/result"));

    ProcessBuilder submit = Sandbox.java(folder.resolve("spark-submit.log"), line);
    submit.environment().putAll(Map.of("HADOOP_CONF_DIR", cluster.folder.toString(), "SPARK_LOCAL_IP", "127.0.0.1"));
    assertThat(submit.start().waitFor()).as("the status of spark-submit, whose log is in %s", folder).isZero();
    List<String> result = Files.readAllLines(folder.resolve("result"));
    assertThat(result.get(0)).isEqualTo("333833500");
    return result.subList(1, result.size());
  }
}
