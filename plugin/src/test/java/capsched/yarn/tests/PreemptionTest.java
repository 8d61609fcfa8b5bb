package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.Settings;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Queue b holds all of 8 GB but a's AM, and a wants its guarantee of 2 GB. */
class PreemptionTest extends PlayedClusterTest {
  private Job owner;
  private Job borrower;

  @BeforeEach
  void enable() {
    settings.preempting();
  }

  private void contend() throws Exception {
    start("/r1", "/r1");
    owner = cluster.job("a").start();
    borrower = cluster.job("b").start().ask(6);
    borrower.awaitContainers(6);
    owner.ask(1);
  }

  @Test
  @Tag("older-hadoop")
  void noticeComesFirstAndAContainerGivenBackIsNotKilled() throws Exception {
    settings.site(Settings.PREEMPTION + "max_wait_before_kill", 3_600_000);
    contend();
    eventually(() -> assertThat(borrower.ask().noticed).hasSize(1));
    owner.settleAt(0);

    borrower.release(borrower.containers().stream().filter(held -> borrower.noticed.contains(held.getId())).toList());
    owner.awaitContainers(1);
    assertThat(List.of(cluster.count("PreemptionNotices"), cluster.count("PreemptionKills"))).containsExactly(1L, 0L);
    cluster.assertEngineDecided();
  }

  @Test
  void observeOnlyTakesNothing() throws Exception {
    settings.site(Settings.PREEMPTION + "observe_only", true).site(Settings.PREEMPTION + "max_wait_before_kill", 0);
    contend();
    cluster.settle();
    owner.settleAt(0);
    borrower.settleAt(6);
    assertThat(borrower.noticed).isEmpty();
    cluster.assertEngineDecided();
  }

  @Test
  void hadoopsPolicyIsSilentWhileTheEngineDecidesAndBackAfterAFallBack() throws Exception {
    settings.site(Settings.PREEMPTION + "max_wait_before_kill", 0)
        .scheduler("capsched.root.a.capability", "[memory=1Gi]"); // Hadoop's policy does not know that a is capped.
    contend();
    cluster.settle();
    borrower.settleAt(6);
    assertThat(borrower.noticed).isEmpty();
    cluster.assertEngineDecided();

    cluster.refresh(changed -> changed.scheduler("capsched.drill", "engine"));
    owner.awaitContainers(1);
    assertThat(borrower.ask().ended.values()).contains(ContainerExitStatus.PREEMPTED);
    assertThat(cluster.count("PreemptionKills")).isZero();
  }
}
