package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capsched.yarn.rig.HadoopLog;
import capsched.yarn.rig.Job;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Settings;
import capsched.yarn.rig.WordCount;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The plugin on one shared MiniYARNCluster: 16 GB in two racks, and a node with the label gpu. */
class LiveClusterTest {
  private static final int GPU_NODE = 4;
  private static LiveCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    Settings settings = WordCount.withShuffle(new Settings()).preempting().capacity("root.disable_preemption", true)
        .label("gpu", "b").capacity("root.queues", "a,b,private").leaf("private", 0)
        .capacity("root.private.maximum-applications", 1)
        .site(YarnConfiguration.OPPORTUNISTIC_CONTAINER_ALLOCATION_ENABLED, true)
        .site(YarnConfiguration.NM_OPPORTUNISTIC_CONTAINERS_MAX_QUEUE_LENGTH, 4)
        .site(YarnConfiguration.SCHEDULER_SKIP_NODE_MULTIPLIER, 60) // Silent after 6 s.
        .site(YarnConfiguration.YARN_ACL_ENABLE, true)
        .capacity("root.acl_submit_applications", " ").capacity("root.acl_administer_queue", " ")
        .capacity("root.a.acl_submit_applications", "*").capacity("root.b.acl_submit_applications", "*")
        .capacity("root.private.acl_submit_applications", "alice");
    cluster = new LiveCluster(settings, 1, "/pod/r1", "/pod/r1", "/pod/r2", "/pod/r2", "/pod/r3");
    cluster.label(cluster.node(GPU_NODE), "gpu");
  }

  @AfterAll
  static void stop() {
    cluster.stop();
  }

  @BeforeEach
  void reset() throws Exception {
    cluster.heal();
    cluster.refresh(settings -> { });
    cluster.mark();
  }

  @AfterEach
  void theEngineDecided() {
    cluster.endJobs();
    cluster.assertEngineDecided();
  }

  @Test
  void mapReduceJobSucceedsAndIsInferredFromTheLog() throws Exception {
    HadoopLog log = new HadoopLog();
    // Inference is sure of a new stage only where durations differ by over two default heartbeats.
    assertThat(WordCount.run(cluster, Map.of(WordCount.MAP_MILLIS, "6000"), "to be or not to be"))
        .containsExactly("be\t2", "not\t1", "or\t1", "to\t2");
    assertThat(cluster.count("Decisions")).as("an AM, a map and a reduce").isGreaterThanOrEqualTo(3);

    JsonNode app = log.inferredApplication("MAPREDUCE");
    assertThat(List.of(app.path("name").asText(), app.path("queue").asText())).containsExactly("word count", "root.b");
    assertThat(app.findValuesAsText("count")).as("a map and a reduce in %s", app).containsExactly("1", "1");
    assertThat(app.at("/requests/1/after")).hasToString("[0]");
  }

  @Test
  void twoQueuesShareOneToThree() throws Exception {
    Job small = cluster.job("a").start();
    Job large = cluster.job("b").start();
    Job earlier = cluster.job("b").user("bob").start().ask(13);
    eventually(() -> assertThat(cluster.count("Decisions")).isEqualTo(16));
    small.ask(16);
    large.ask(16);
    earlier.kill();

    assertRunning(small.settleAt(4 - 1));
    assertRunning(large.settleAt(12 - 1));
  }

  @Test
  @Tag("older-hadoop")
  void labelledRequestLandsOnItsLabel() throws Exception {
    ResourceRequest labelled = Job.request(5);
    labelled.setNodeLabelExpression("gpu");
    Job job = cluster.job("b").start().ask(labelled);

    assertThat(assertRunning(job.settleAt(4))).extracting(Container::getNodeId).containsOnly(cluster.node(GPU_NODE));
    assertThat(job.am().getNodeId()).isNotEqualTo(cluster.node(GPU_NODE));
  }

  @Test
  @Tag("older-hadoop")
  void hardGangWaitsWholeAndThenLandsInOneRack() throws Exception {
    Job other = cluster.job("b").user("bob").start().ask(6);
    other.awaitContainers(6);
    Job gang = cluster.job("b").tags("capsched.gang.min=6", "capsched.gang.mode=hard", "capsched.gang.tier=1")
        .start().ask(6);
    gang.awaitReason("gang");
    gang.settleAt(0); // Eight would fit, but four in each rack.

    other.kill();
    assertThat(assertRunning(gang.awaitContainers(6)).stream().map(cluster::rackOf).distinct()).hasSize(1);
    assertThat(cluster.count("Gangs")).isOne();
    assertThat(gang.ended).as("members that were taken back").isEmpty();
  }

  @Test
  @Tag("older-hadoop")
  void gangStartsUnderAStreamOfSmallJobs() throws Exception {
    Job gang = cluster.job("b").tags("capsched.gang.min=5", "capsched.gang.mode=hard", "capsched.gang.tier=1").start();
    Deque<Job> small = new ArrayDeque<>();
    while (small.size() < 20) {
      small.add(cluster.job("a").user("bob").submit());
    }
    eventually(() -> assertThat(cluster.count("Decisions")).as("a full cluster, and five that wait").isEqualTo(16));

    gang.ask(5);
    eventually(() -> {
      Job oldest = small.remove();
      eventually(() -> assertThat(oldest.amAwaitsRegistration()).isTrue());
      oldest.kill();
      small.add(cluster.job("a").user("bob").submit());
      eventually(() -> assertThat(oldest.hasEnded()).isTrue());
      cluster.settle();
      assertThat(gang.containers()).as(gang.diagnostics()).hasSize(5);
    });
    assertThat(assertRunning(gang.containers()).stream().map(cluster::rackOf).distinct()).hasSize(1);
    assertThat(List.of(cluster.count("Gangs"), cluster.count("PreemptionKills"))).containsExactly(1L, 0L);
  }

  @Test
  void unhealthyNodeGetsNothingAndShrinksTheGuarantees() throws Exception {
    cluster.reportUnhealthy(0);
    eventually(() -> assertThat(List.of(cluster.guaranteeGb("a"), cluster.guaranteeGb("b"))).containsExactly(3L, 9L));
    Job job = cluster.job("b").start().ask(15);
    assertThat(job.settleAt(11)).extracting(Container::getNodeId).doesNotContain(cluster.node(0));

    cluster.heal();
    job.awaitContainers(15);
    assertThat(cluster.guaranteeGb("b")).isEqualTo(12);
  }

  @Test
  void silentNodeGetsNothing() throws Exception {
    cluster.silence(0);
    cluster.settle();
    Job job = cluster.job("b").start().ask(15);
    assertThat(job.settleAt(11)).extracting(Container::getNodeId).doesNotContain(cluster.node(0));
    assertThat(cluster.guaranteeGb("b")).as("a silent node still counts").isEqualTo(12);

    cluster.heal();
    job.awaitContainers(15);
  }

  @Test
  void aclRefusesAStranger() throws Exception {
    assertThatThrownBy(() -> cluster.job("private").user("mallory").submit())
        .hasStackTraceContaining("User mallory does not have permission");
    assertThat(cluster.job("private").user("alice").start().finish()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
    assertThat(cluster.count("Decisions")).isOne();
  }

  @Test
  void refreshTakesEffectAndABadOneChangesNothing() throws Exception {
    cluster.refresh(settings -> settings.scheduler("capsched.root.a.capability", "[memory=3Gi]"));
    Job job = cluster.job("a").start().ask(15);
    job.settleAt(2);

    assertThatThrownBy(() -> cluster.refresh(settings -> settings.leaf("a", 50))).as("125% in all")
        .isInstanceOf(YarnException.class);
    assertThatThrownBy(() -> cluster.refresh(settings ->
        settings.leaf("a", 50).leaf("b", 50).capacity("multi-node-placement-enabled", true)))
        .as("what only capsched refuses").hasStackTraceContaining("multi-node-placement-enabled");
    job.settleAt(2);
    assertThat(cluster.guaranteeGb("a")).isEqualTo(4);

    cluster.refresh(settings -> settings.capacity("root.a.maximum-capacity", 50));
    job.settleAt(7);
  }

  @Test
  void preemptionRestoresAGuarantee() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.disable_preemption", false));
    Job owner = cluster.job("a").start();
    Job borrower = cluster.job("b").start().ask(14);
    List<ProcessHandle> processes = borrower.awaitContainers(14).stream().map(cluster::processOf).toList();

    assertRunning(owner.ask(3).awaitContainers(3));
    borrower.settleAt(11);
    assertThat(borrower.ended.values()).hasSize(3).containsOnly(ContainerExitStatus.PREEMPTED);
    eventually(() -> assertThat(processes).filteredOn(ProcessHandle::isAlive).hasSize(11));
    assertThat(cluster.count("PreemptionKills")).isEqualTo(3);
  }

  @Test
  void opportunisticContainerComesFromHadoopAndTakesNoRoom() throws Exception {
    ResourceRequest spare = Job.request(1);
    spare.setPriority(Priority.newInstance(2));
    spare.setExecutionTypeRequest(ExecutionTypeRequest.newInstance(ExecutionType.OPPORTUNISTIC, true));
    Job job = cluster.job("b").start().ask(spare);
    assertThat(assertRunning(job.awaitContainers(1)).get(0).getExecutionType()).isEqualTo(ExecutionType.OPPORTUNISTIC);

    job.ask(15);
    eventually(() -> assertThat(cluster.count("Decisions")).isEqualTo(16));
    cluster.settle();
  }

  @Test
  void webServicesShowQueuesReasonsAndMetrics() throws Exception {
    Job job = cluster.job("a").start().ask(16);
    job.awaitReason("node");

    assertThat(cluster.get("/ws/v1/cluster/apps/" + job.id)).contains("capsched: waiting:");
    assertThat(cluster.get("/cluster/app/" + job.id)).contains("capsched: waiting:");
    assertThat(cluster.get("/ws/v1/cluster/scheduler")).contains("root.a", "root.b");
    assertThat(cluster.get("/cluster/scheduler")).contains("root.a", "root.b");
    eventually(() -> assertThat(cluster.get("/jmx?qry=Hadoop:name=Capsched*,*")).contains("Decisions", "Vetoes"));
  }

  @Test
  void engineFailureFallsBackAndTheJobFinishes() throws Exception {
    Job job = cluster.job("b").start().ask(2);
    List<Container> before = job.awaitContainers(2);
    cluster.assertEngineDecided();

    cluster.refresh(settings -> settings.scheduler("capsched.drill", "engine"));
    eventually(() -> assertThat(cluster.mode()).isEqualTo("fallback"));
    assertThat(assertRunning(job.ask(2).awaitContainers(4))).containsAll(before);
    assertThat(job.finish()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
    assertThat(List.of(cluster.count("Fallbacks"), cluster.count("StockDecisions"))).containsExactly(1L, 2L);
    assertThat(cluster.log()).anyMatch(line -> line.matches("(?s)capsched falls back.*caps and gangs.*"));

    cluster.refresh(settings -> { });
    eventually(() -> assertThat(cluster.mode()).isEqualTo("active"));
    cluster.mark();
    cluster.job("b").start();
  }

  private static List<Container> assertRunning(List<Container> containers) {
    assertThat(containers).extracting(cluster::processOf).allMatch(ProcessHandle::isAlive);
    return containers;
  }
}
