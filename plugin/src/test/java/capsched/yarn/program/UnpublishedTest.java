package capsched.yarn.program;

import static capsched.yarn.rig.Program.capsched;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Program;
import capsched.yarn.rig.Sandbox;
import capsched.yarn.rig.Settings;
import java.nio.file.Path;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A stock ResourceManager with a file store and ACLs on, which keeps keys and applications to itself. */
@Tag("older-hadoop")
class UnpublishedTest {
  private static final Settings RUNNING = Settings.stock().preempting()
      .site(Settings.PREEMPTION + "intra-queue-preemption.enabled", true)
      .site(YarnConfiguration.YARN_ACL_ENABLE, true).site(YarnConfiguration.YARN_ADMIN_ACL, "admin")
      .site(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, 10)
      .capacity("root.acl_administer_queue", " ").capacity("maximum-applications", 4321)
      .capacity("queue-mappings", "u:bob:root.a").capacity("root.queues", "p,a,b,made").leaf("b", 45).leaf("p", 20)
      .capacity("root.p.queues", "x,y").leaf("p.x", 50).leaf("p.y", 50).capacity("root.p.disable_preemption", true)
      .capacity("root.p.y.disable_preemption", false).capacity("root.p.maximum-application-lifetime", 900)
      .capacity("root.b.intra-queue-preemption.disable_preemption", true)
      .capacity("root.b.acl_application_max_priority", "[user=bob max_priority=3 default_priority=1]")
      .capacity("root.b.ordering-policy", "fifo-for-pending-apps").capacity("root.a.maximum-capacity", 50)
      .capacity("root.user-settings.alice.weight", 0.9).capacity("root.made.capacity", 10)
      .capacity("root.made.auto-create-child-queue.enabled", true)
      .capacity("root.made.leaf-queue-template.capacity", 10)
      .capacity("root.*.auto-queue-creation-v2.template.maximum-capacity", 80);
  private static final String BETWEEN_KEYS = "\\s*(<property>|</configuration>)";
  private static LiveCluster cluster;
  private static Job job;

  @BeforeAll
  static void start() throws Exception {
    cluster = new LiveCluster(RUNNING, 1, "/r1", "/r1");
    job = cluster.job("a").start().ask(9);
    job.awaitContainers(3);
  }

  @AfterAll
  static void stop() {
    cluster.stop();
  }

  @Test
  void exportAndPlaceNeedTheRunningFile() {
    String url = cluster.webAddress();
    assertThat(capsched("export", url).status()).isEqualTo(2);
    assertThat(capsched("place", url, "--user", "bob").status()).isEqualTo(2);

    Program exported = capsched("export", url, "--base", cluster.folder);
    assertThat(exported.out().split(BETWEEN_KEYS)).as(exported.err())
        .containsExactlyInAnyOrder(capsched("export", cluster.folder).out().split(BETWEEN_KEYS));
    assertThat(capsched("place", url, "--user", "bob", "--base", cluster.folder).out()).contains("into root.a");
  }

  @Test
  void diffReadsWhatIsReportedAndNamesTheRest() throws Exception {
    Program same = diff(RUNNING);
    assertThat(same.json().path("changes")).as(same.out()).isEmpty();
    assertThat(same.json().path("notCompared").toString()).contains("queue-mappings\"", "node-locality-delay");

    Program changed = diff(RUNNING.copy().capacity("root.p.y.disable_preemption", true)
        .capacity("root.b.intra-queue-preemption.disable_preemption", false)
        .capacity("root.b.acl_application_max_priority", "[user=eve max_priority=3 default_priority=1]")
        .capacity("root.a.user-settings.alice.weight", 0.5)
        .capacity("root.made.leaf-queue-template.user-limit-factor", 2));
    assertThat(changed.json().path("changes").findValuesAsText("subject")).contains("disable_preemption",
        "intra-queue-preemption.disable_preemption", "acl_application_max_priority", "user-settings.alice.weight",
        "leaf-queue-template.user-limit-factor");
  }

  @Test
  void hiddenApplicationNeedsAnAccount() {
    String url = cluster.webAddress();
    for (Program hidden : new Program[] {capsched("why", job.id, url), capsched("simulate", url, "--workload", url)}) {
      assertThat(hidden.err()).contains("APPLICATIONS_HIDDEN", "account of alice");
      assertThat(hidden.status()).isEqualTo(2);
    }
    for (String account : new String[] {"alice", "admin"}) {
      String signed = url + "?user.name=" + account;
      assertThat(capsched("why", job.id, signed).out()).contains("6 containers", "[QUEUE_MAXIMUM]");
      assertThat(capsched("simulate", signed, "--workload", signed, "--format", "json").json()
          .at("/apps/0/waiting/0/code").asText()).isEqualTo("QUEUE_MAXIMUM");
    }
  }

  private static Program diff(Settings settings) throws Exception {
    Path folder = Sandbox.newFolder();
    settings.writeTo(folder);
    return capsched("diff", cluster.webAddress(), folder.resolve("capacity-scheduler.xml"), "--format", "json");
  }
}
