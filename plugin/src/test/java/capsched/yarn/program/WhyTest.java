package capsched.yarn.program;

import static capsched.yarn.rig.Program.capsched;
import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Program;
import capsched.yarn.rig.Settings;
import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs that are really stuck under the stock scheduler. Of 8 GB without a label, a has 2 and b has 6. */
class WhyTest {
  private static LiveCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster = new LiveCluster(Settings.stock().label("gpu", "a"), 1, "/r1", "/r1", "/r2");
    cluster.label(cluster.node(2), "gpu");
  }

  @AfterAll
  static void stop() {
    cluster.stop();
  }

  @AfterEach
  void reset() throws Exception {
    cluster.endJobs();
    cluster.refresh(unchanged -> {});
  }

  @Test
  @Tag("older-hadoop")
  void masterLimit() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.a.maximum-am-resource-percent", 0.1));
    cluster.job("a").start();
    Job job = cluster.job("a").user("bob").submit();
    assertReason(job, "MASTER_LIMIT", "hold 1 GiB and this one needs 1 GiB; their limit is 1 GiB (10%",
        "root.a.maximum-am-resource-percent");
    cluster.refresh(unchanged -> {});
    job.awaitMaster();
  }

  @Test
  void userLimit() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.a.user-limit-factor", 1));
    Job job = cluster.job("a").start().ask(4);
    job.awaitContainers(2);
    assertReason(job, "USER_LIMIT", "alice holds 3 GiB in root.a and needs 1 GiB more; the user limit is 2 GiB",
        "root.a.user-limit-factor");
    cluster.refresh(unchanged -> {});
    job.awaitContainers(4);
    assertThat(capsched("why", job.id, cluster.webAddress()).out()).contains("asks the scheduler for nothing");
  }

  @Test
  void queueMaximum() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.a.maximum-capacity", 50));
    Job job = cluster.job("a").start().ask(9);
    job.awaitContainers(3);
    assertReason(job, "QUEUE_MAXIMUM", "root.a is at its maximum: it holds 4 GiB of 4 GiB", "root.a.maximum-capacity");
    cluster.refresh(unchanged -> {});
    job.awaitContainers(7);
    assertReason(job, "NODES_FULL", "no node has room: it needs 1 GiB", "");
  }

  /** Hadoop refuses a new request for such a label, so the queue loses its access while one waits. */
  @Test
  void inaccessibleLabel() throws Exception {
    ResourceRequest labelled = Job.request(6);
    labelled.setNodeLabelExpression("gpu");
    Job job = cluster.job("a").start().ask(labelled);
    var running = job.awaitContainers(4);
    cluster.refresh(settings -> settings.capacity("root.a.accessible-node-labels", " "));
    job.release(running);
    assertReason(job, "NO_LABEL_ACCESS", "root.a may not use the label \"gpu\"", "root.a.accessible-node-labels");
    cluster.refresh(unchanged -> {});
    job.awaitContainers(2);
  }

  @Test
  void parallelApplications() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.b.max-parallel-apps", 1));
    cluster.job("b").start();
    assertReason(cluster.job("b").submit(), "MAX_PARALLEL_APPS", "root.b runs 1 application, and its limit is 1",
        "root.b.max-parallel-apps");
  }

  @Test
  @Tag("older-hadoop")
  void unknownApplication() {
    Program why = capsched("why", "application_1_0001", cluster.webAddress());
    assertThat(why.err()).contains("not found", "yarn application -list");
    assertThat(why.status()).isEqualTo(2);
  }

  private static void assertReason(Job job, String code, String words, String key) {
    eventually(() -> {
      Program why = capsched("why", job.id, cluster.webAddress(), "--format", "json");
      JsonNode reason = why.json().at("/waiting/0");
      assertThat(reason.path("code").asText()).as(why.out()).isEqualTo(code);
      assertThat(reason.path("message").asText()).contains(words);
      assertThat(reason.path("key").asText()).isEqualTo(key.isEmpty() ? "" : "yarn.scheduler.capacity." + key);
    });
    assertThat(capsched("why", job.id, cluster.webAddress()).out()).contains(words, key, "[" + code + "]");
  }
}
