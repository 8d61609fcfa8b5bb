package capsched.yarn.tests;

import capsched.yarn.rig.Cluster;
import capsched.yarn.rig.Job;
import java.util.List;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.ResourceBlacklistRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerMetrics;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Hadoop's search keeps up to date besides the AM limit: headroom, users' metrics and the health report. */
class SideEffectTest extends ComparisonTest {
  /** Of 20 GB, b is guaranteed 10, and its leaf x has 9 of those, which is also the limit of its user. */
  private void nest() {
    settings.leaf("a", 50).leaf("b", 50).capacity("root.b.queues", "x,y").leaf("b.x", 90).leaf("b.y", 10);
  }

  private Scenario<Long> headroomBeside(int siblingGb) {
    return () -> {
      startWith(20);
      holding("y", siblingGb);
      return holding("x", 5)::headroomGb;
    };
  }

  /** It asks for a container that it will take on no node. */
  private Job waiting(String queue) throws Exception {
    return cluster.job(queue).start().send(AllocateRequest.newBuilder().askList(List.of(Job.request(1)))
        .resourceBlacklistRequest(ResourceBlacklistRequest.newInstance(List.of("/r1"), List.of())).build());
  }

  @ParameterizedTest
  @CsvSource({"5, 0", "2, 3"})
  @Tag("older-hadoop")
  void headroomIsWhatTheParentHasLeft(int siblingGb, long headroomGb) throws Exception {
    nest();
    settings.capacity("root.b.maximum-capacity", 50);
    assertBoth(headroomGb, headroomBeside(siblingGb));
  }

  /** The first two stand for the maximum above. Memory is of no use without vcores. */
  @ParameterizedTest
  @CsvSource({"b, memory=10Gi, 5, 0", "b, memory=10Gi, 2, 3", "b.x, memory=7Gi, 2, 2", "b, vcores=7, 2, 0",
      "b.y, memory=2Gi, 2, 4"})
  @Tag("older-hadoop")
  void headroomRespectsCapabilities(String queue, String cap, int siblingGb, long headroomGb) throws Exception {
    nest();
    settings.scheduler("capsched.root." + queue + ".capability", "[" + cap + "]");
    assertPlugin(headroomGb, headroomBeside(siblingGb));
  }

  @Test
  void headroomOnALabelHasThatLabelsCapability() throws Exception {
    settings.label("gpu", "b").scheduler("capsched.root.b.accessible-node-labels.gpu.capability", "[memory=2Gi]");
    Scenario<Long> scenario = () -> {
      start("/r1", "/r1");
      cluster.label(nodes.get(1).id, "gpu");
      ResourceRequest request = Job.request(1);
      request.setNodeLabelExpression("gpu");
      Job job = cluster.job("b").start().ask(request);
      job.awaitContainers(1);
      return job::headroomGb;
    };
    assertStock(2L + 3, scenario);
    assertPlugin(2L + 1, scenario);
  }

  @Test
  void movedJobHasItsNewQueuesHeadroom() throws Exception {
    settings.capacity("root.a.maximum-capacity", 25);
    assertBoth(4L, () -> {
      startWith(20);
      Job job = waiting("b");
      cluster.move(job, "a");
      return job::headroomGb;
    });
  }

  @Test
  @Tag("older-hadoop")
  void waitingUsersMetricFollowsWhatOthersTake() throws Exception {
    settings.capacity("user-metrics.enable", true);
    assertBoth(4L * Cluster.GB, () -> {
      startWith(20);
      waiting("a");
      holding("b", 15);
      return () -> leaf("a").getMetrics().getUserMetrics("alice").getAvailableMB();
    });
  }

  @Test
  void healthReportAndMetricsCountAllocations() throws Exception {
    assertBoth(List.of(6L, 6L, "root.b"), () -> {
      startWith(20);
      long before = CapacitySchedulerMetrics.getMetrics().getNumOfAllocates();
      holding("b", 6);
      return () -> List.of(cluster.scheduler().getSchedulerHealth().getAggregateAllocationCount(),
          CapacitySchedulerMetrics.getMetrics().getNumOfAllocates() - before,
          cluster.scheduler().getSchedulerHealth().getLastAllocationDetails().getQueue());
    });
  }
}
