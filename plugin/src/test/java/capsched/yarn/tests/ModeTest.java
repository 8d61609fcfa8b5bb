package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capsched.yarn.rig.Cluster;
import capsched.yarn.rig.Job;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who decides. Only the engine knows the cap of 2 GB on queue a. */
class ModeTest extends PlayedClusterTest {
  @BeforeEach
  void cap() {
    settings.scheduler("capsched.root.a.capability", "[memory=2Gi]");
  }

  private void switchTo(String mode) throws Exception {
    cluster.refresh(changed -> changed.scheduler("capsched.mode", mode));
    eventually(() -> assertThat(cluster.mode()).isEqualTo(mode));
    cluster.mark();
  }

  private void assertStockDecided(long containers) {
    eventually(() -> assertThat(cluster.count("StockDecisions")).isEqualTo(containers));
    assertThat(cluster.count("Decisions")).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inShadowHadoopDecidesAndTheEngineFollows(boolean asynchronous) throws Exception {
    settings.scheduler("capsched.mode", "shadow").capacity("schedule-asynchronously.enable", asynchronous);
    start("/r1");
    cluster.job("a").start().ask(3).settleAt(3);

    assertStockDecided(4);
    assertThat(cluster.scheduler().getConfiguration().getScheduleAynschronously()).isEqualTo(asynchronous);
    assertThat(cluster.metrics())
        .containsAllEntriesOf(Map.of("Containers", 4L, "AuditFailures", 0L, "LimitDifferences", 0L));
    assertThat(cluster.log()).anyMatch(line -> line.startsWith("capsched is shadow"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("older-hadoop")
  void refreshesSwitchTheMode(boolean asynchronous) throws Exception {
    settings.scheduler("capsched.mode", "off").capacity("schedule-asynchronously.enable", asynchronous);
    start("/r1", "/r1");
    Job job = cluster.job("a").start().ask(2);
    job.awaitContainers(2);
    assertStockDecided(3);

    switchTo("active");
    job.ask(2).settleAt(2);
    cluster.job("b").start();
    cluster.assertEngineDecided();

    cluster.mark();
    cluster.refresh(changed -> changed.scheduler("capsched.mode", "shadow"));
    job.awaitContainers(4);
    assertStockDecided(2);

    switchTo("off");
    job.ask(1).awaitContainers(5);
    assertStockDecided(1);
  }

  @Test
  void becomingActiveReleasesHadoopsReservations() throws Exception {
    settings.scheduler("capsched.mode", "off");
    start("/r1");
    Job job = cluster.job("b").start();
    Job next = cluster.job("b").start();
    job.ask(1).awaitContainers(1);
    ResourceRequest large = Job.request(1);
    large.setCapability(Resource.newInstance(3 * Cluster.GB, 1));
    cluster.addNode("/r1", 2);
    cluster.addNode("/r1", 2);
    next.ask(large); // The queue has room for it, and no node has.
    QueueMetrics root = cluster.scheduler().getRootQueueMetrics();
    eventually(() -> assertThat(root.getReservedContainers()).isOne());

    switchTo("active");
    eventually(() -> assertThat(root.getReservedContainers()).isZero());
    job.finish();
    next.awaitContainers(1);
    cluster.assertEngineDecided();
  }

  @Test
  void unknownModeIsRefused() throws Exception {
    start("/r1");
    assertThatThrownBy(() -> switchTo("activ")).hasStackTraceContaining("capsched.mode");
    cluster.job("a").start().ask(3).settleAt(1);
    cluster.assertEngineDecided();
  }

  @Test
  void failingAuditsEndInAFallBack() throws Exception {
    start("/r1");
    Job job = cluster.job("a").start().ask(3);
    job.settleAt(1);
    cluster.refresh(changed -> changed.scheduler("capsched.drill", "audit"));

    job.awaitContainers(3);
    assertThat(cluster.mode()).isEqualTo("fallback");
    assertThat(cluster.count("AuditFailures")).as("one failure only rebuilds the engine").isGreaterThan(1);
    assertThat(job.finish()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
  }
}
