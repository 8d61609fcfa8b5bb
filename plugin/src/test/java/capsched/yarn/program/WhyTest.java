package capsched.yarn.program;

import static capsched.yarn.program.Reasons.assertReason;
import static capsched.yarn.rig.Program.capsched;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Hadoop;
import capsched.yarn.rig.Job;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Program;
import capsched.yarn.rig.Settings;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints.PlacementTargets;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;

/** Jobs that are really stuck under the stock scheduler. Of 8 GB without a label, a and p have 2 and b has 4. */
class WhyTest {
  private static LiveCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster = new LiveCluster(Settings.stock().label("gpu", "a").capacity("root.queues", "a,b,p")
        .leaf("b", 50).leaf("p", 25).capacity("root.p.queues", "x").leaf("p.x", 100)
        .site(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER, "scheduler"), 1, "/r1", "/r1", "/r2");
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
  void amLimit() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.a.maximum-am-resource-percent", 0.1));
    cluster.job("a").start();
    Job job = cluster.job("a").user("bob").submit();
    assertReason(cluster, job, "MASTER_LIMIT", "hold 1 GiB and this one needs 1 GiB; their limit is 1 GiB (10%",
        "root.a.maximum-am-resource-percent");
    cluster.refresh(unchanged -> {});
    job.awaitAm();
  }

  @Test
  void userLimit() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.a.user-limit-factor", 1));
    Job job = cluster.job("a").start().ask(4);
    job.awaitContainers(2);
    assertReason(cluster, job, "USER_LIMIT",
        "alice holds 3 GiB in root.a and needs 1 GiB more; the user limit is 2 GiB", "root.a.user-limit-factor");
    cluster.refresh(unchanged -> {});
    job.awaitContainers(4);
    assertThat(capsched("why", job.id, cluster.webAddress()).out()).contains("asks the scheduler for nothing");
  }

  @Test
  void queueMaximum() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.a.maximum-capacity", 50));
    Job job = cluster.job("a").start().ask(9);
    job.awaitContainers(3);
    assertReason(cluster, job, "QUEUE_MAXIMUM", "root.a is at its maximum: it holds 4 GiB of 4 GiB",
        "root.a.maximum-capacity");
    cluster.refresh(unchanged -> {});
    job.awaitContainers(7);
    assertReason(cluster, job, "NODES_FULL", "no node has room: it needs 1 GiB", "");
  }

  @Test
  void parentsMaximum() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.p.maximum-capacity", 25));
    Job job = cluster.job("x").start().ask(3);
    job.awaitContainers(1);
    assertReason(cluster, job, "QUEUE_MAXIMUM", "root.p is at its maximum", "root.p.maximum-capacity");
    cluster.refresh(settings -> settings.capacity("root.p.maximum-capacity", 50));
    job.awaitContainers(3);
  }

  /** One node has the label, and the constraint allows one container on a node. */
  @Test
  @Tag("older-hadoop")
  void schedulingRequest() throws Exception {
    SchedulingRequest request = SchedulingRequest.newBuilder().allocationRequestId(7)
        .priority(Priority.newInstance(2)).allocationTags(Set.of("worker"))
        .placementConstraintExpression(PlacementConstraints.targetNotIn(PlacementConstraints.NODE,
            PlacementTargets.allocationTag("worker"), PlacementTargets.nodePartition("gpu")).build())
        .resourceSizing(ResourceSizing.newInstance(3, Resource.newInstance(LiveCluster.GB, 1))).build();
    Job job = cluster.job("a").start().send(AllocateRequest.newBuilder().schedulingRequests(List.of(request)).build());
    job.awaitContainers(1);
    assertReason(cluster, job, "NOT_YET", "its placement constraint", "");
    assertThat(capsched("why", job.id, cluster.webAddress()).out()).contains("2 containers of 1 GiB, 1 vcore on");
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
    assertReason(cluster, job, "NO_LABEL_ACCESS", "root.a may not use the label \"gpu\"",
        "root.a.accessible-node-labels");
    cluster.refresh(unchanged -> {});
    job.awaitContainers(2);
  }

  @Test
  @DisabledIf(value = Hadoop.IS_33, disabledReason = "3.3 does not publish max-parallel-apps")
  void parallelApplications() throws Exception {
    cluster.refresh(settings -> settings.capacity("root.b.max-parallel-apps", 1));
    cluster.job("b").start();
    assertReason(cluster, cluster.job("b").submit(), "MAX_PARALLEL_APPS",
        "root.b runs 1 application, and its limit is 1", "root.b.max-parallel-apps");
  }

  @Test
  @Tag("older-hadoop")
  void unknownApplication() {
    Program why = capsched("why", "application_1_0001", cluster.webAddress());
    assertThat(why.err()).contains("not found", "yarn application -list");
    assertThat(why.status()).isEqualTo(2);
  }
}
