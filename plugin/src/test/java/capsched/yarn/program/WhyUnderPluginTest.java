package capsched.yarn.program;

import static capsched.yarn.program.Reasons.assertReason;

import capsched.yarn.rig.Hadoop;
import capsched.yarn.rig.Job;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Settings;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;

/** Jobs that are really stuck under the plugin, and that go on once the key that is named has changed. */
class WhyUnderPluginTest {
  private static final String CAPABILITY = "capsched.root.a.capability";
  private static LiveCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster = new LiveCluster(new Settings(), 1, "/r1", "/r1");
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

  /** Both applications count toward max-parallel-apps, which holds neither back. */
  @Test
  void capabilityHoldsAnAm() throws Exception {
    cluster.refresh(settings -> settings.scheduler(CAPABILITY, "[memory=1Gi]").capacity("root.a.max-parallel-apps", 2));
    cluster.job("a").start();
    Job job = cluster.job("a").submit();
    job.awaitReason("capability");
    assertReason(cluster, job, "CAPABILITY", "root.a has a capability of", CAPABILITY);
    cluster.refresh(settings -> settings.scheduler(CAPABILITY, "[memory=2Gi]").capacity("root.a.max-parallel-apps", 2));
    job.awaitAm();
  }

  @Test
  void capabilityHoldsContainers() throws Exception {
    cluster.refresh(settings -> settings.scheduler(CAPABILITY, "[memory=2Gi]"));
    Job job = cluster.job("a").start().ask(3);
    job.awaitContainers(1);
    assertReason(cluster, job, "CAPABILITY", "root.a has a capability of 2 GiB", CAPABILITY);
    cluster.refresh(settings -> settings.scheduler(CAPABILITY, "[memory=4Gi]"));
    job.awaitContainers(3);
  }

  @Test
  @DisabledIf(value = Hadoop.IS_33, disabledReason = "3.3 does not publish max-parallel-apps")
  void parallelApplications() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.b.max-parallel-apps", 1));
    cluster.job("b").start();
    assertReason(cluster, cluster.job("b").submit(), "MAX_PARALLEL_APPS", "root.b runs 1 application",
        "root.b.max-parallel-apps");
  }
}
