package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import java.util.concurrent.Callable;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.LeafQueue;
import org.junit.jupiter.api.BeforeEach;

/** A base for tests that play one scenario under stock Hadoop and under the plugin. */
abstract class ComparisonTest extends PlayedClusterTest {
  private static final int HEARTBEATS_OF_REST = 4;

  /** Starts a cluster and plays on it. It returns how to read its outcome. */
  interface Scenario<T> {
    Callable<T> play() throws Exception;
  }

  private boolean stock;

  /** Stock then searches at each heartbeat, so that counting those shows when it has nothing more to place. */
  @BeforeEach
  void scheduleOnHeartbeats() {
    settings.capacity("schedule-asynchronously.enable", false)
        .capacity("per-node-heartbeat.maximum-offswitch-assignments", 100);
  }

  /** Both come to rest at that outcome. */
  <T> void assertBoth(T outcome, Scenario<T> scenario) throws Exception {
    assertStock(outcome, scenario);
    assertPlugin(outcome, scenario);
  }

  <T> void assertStock(T outcome, Scenario<T> scenario) throws Exception {
    stock = true;
    settings.site(YarnConfiguration.RM_SCHEDULER, YarnConfiguration.DEFAULT_RM_SCHEDULER);
    assertOutcome(outcome, scenario.play());
    stop();
  }

  <T> void assertPlugin(T outcome, Scenario<T> scenario) throws Exception {
    stock = false;
    settings.site(YarnConfiguration.RM_SCHEDULER, "capsched.yarn.NativeScheduler");
    assertOutcome(outcome, scenario.play());
    cluster.assertEngineDecided();
    stop();
  }

  private <T> void assertOutcome(T outcome, Callable<T> read) throws Exception {
    String who = stock ? "under stock" : "under the plugin";
    eventually(() -> assertThat(read.call()).as(who).isEqualTo(outcome));
    rest();
    assertThat(read.call()).as(who).isEqualTo(outcome);
  }

  /** Returns once the scheduler has looked at the nodes again and again, and placed nothing. */
  void rest() {
    long placed;
    do {
      placed = placed();
      long updates = CapacitySchedulerMetrics.getMetrics().getNumOfNodeUpdate() + HEARTBEATS_OF_REST * nodes.size();
      eventually(() -> assertThat(CapacitySchedulerMetrics.getMetrics().getNumOfNodeUpdate()).isGreaterThan(updates));
      if (!stock) {
        cluster.settle();
      }
    } while (placed != placed());
  }

  private long placed() {
    return cluster.scheduler().getRootQueueMetrics().getAggregateAllocatedContainers();
  }

  long vetoes() {
    return stock ? 0 : cluster.count("Vetoes");
  }

  /** Starts with one node of that size. */
  void startWith(int gigabytes) throws Exception {
    start();
    nodes.add(cluster.addNode("/r1", gigabytes));
  }

  /** A job that holds so many GB, with its AM. */
  Job holding(String queue, int gigabytes) throws Exception {
    Job job = cluster.job(queue).start().ask(gigabytes - 1);
    job.awaitContainers(gigabytes - 1);
    return job;
  }

  LeafQueue leaf(String name) {
    return (LeafQueue) cluster.scheduler().getQueue(name);
  }
}
