package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Settings;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.FileSystemRMStateStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Running work outlives its ResourceManager, and the next one's engine knows of it. */
class RecoveryTest {
  private LiveCluster cluster;
  private Job job;
  private List<ProcessHandle> processes;

  private void runThreeContainers(int managers) throws Exception {
    cluster = new LiveCluster(new Settings().scheduler("capsched.root.a.capability", "[memory=6Gi]")
        .site(YarnConfiguration.RECOVERY_ENABLED, true)
        .site(YarnConfiguration.RM_STORE, FileSystemRMStateStore.class.getName())
        .site(YarnConfiguration.RM_WORK_PRESERVING_RECOVERY_SCHEDULING_WAIT_MS, 500), managers, "/r1", "/r2");
    job = cluster.job("a").tags("capsched.gang.min=3").start().ask(3);
    processes = job.awaitContainers(3).stream().map(cluster::processOf).toList();
    cluster.assertEngineDecided();
  }

  /** The gang has started, so more may follow singly; the cap has room for two, if the engine counts the four. */
  private void assertWorkGoesOn() {
    eventually(() -> assertThat(cluster.count("Containers")).as("in the engine's state").isEqualTo(4));
    job.awaitAm().ask(1).awaitContainers(4);
    job.ask(3).settleAt(5);
    assertThat(processes).allMatch(ProcessHandle::isAlive);
    assertThat(cluster.metrics()).containsAllEntriesOf(
        Map.of("Decisions", 2L, "StockDecisions", 0L, "Fallbacks", 0L, "AuditFailures", 0L));
    assertThat(job.finish()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
    assertThat(job.app().getAppAttempts()).hasSize(1);
  }

  @AfterEach
  void stop() {
    cluster.stop();
  }

  @Test
  void workSurvivesARestart() throws Exception {
    runThreeContainers(1);
    cluster.restartManager();
    assertWorkGoesOn();
  }

  @Test
  void workSurvivesAFailover() throws Exception {
    runThreeContainers(2);
    cluster.failOver();
    assertWorkGoesOn();
  }
}
