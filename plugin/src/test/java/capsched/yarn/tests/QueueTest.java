package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Hadoop;
import capsched.yarn.rig.Job;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationPriorityRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What decides the application. */
class QueueTest extends EngineTest {
  @Test
  void higherPriorityGoesFirstAndCanChange() throws Exception {
    settings.site(YarnConfiguration.MAX_CLUSTER_LEVEL_APPLICATION_PRIORITY, 10);
    start("/r1", "/r1");
    Job older = cluster.job("b").priority(1).start();
    Job urgent = cluster.job("b").priority(5).start();
    Job filler = cluster.job("b").start().ask(5);
    List<Container> held = filler.awaitContainers(5);
    older.ask(5);
    urgent.ask(5);
    cluster.settle();

    filler.release(held.subList(0, 2));
    urgent.settleAt(2);
    cluster.rm().getClientRMService().updateApplicationPriority(
        UpdateApplicationPriorityRequest.newInstance(older.id, Priority.newInstance(9)));
    filler.release(held.subList(2, 5));
    older.settleAt(3);
  }

  @Test
  @Tag("older-hadoop")
  void movedApplicationTakesItsUsageAlong() throws Exception {
    settings.scheduler("capsched.root.a.capability", "[memory=2Gi]")
        .scheduler("capsched.root.b.capability", "[memory=5Gi]");
    start("/r1", "/r1");
    Job job = cluster.job("a").start().ask(7);
    job.settleAt(1);
    job.awaitReason("root.a");

    cluster.move(job, "b");
    job.settleAt(4);
    cluster.job("a").start().ask(7).settleAt(1);
  }

  @Test
  void lendingLimitKeepsRoomForItsQueue() throws Exception {
    settings.scheduler("capsched.root.b.lending-limit", "50%");
    start("/r1", "/r1");
    Job borrower = cluster.job("a").start().ask(7);
    borrower.settleAt(4);
    borrower.awaitReason("lending limits");

    cluster.job("b").start().ask(3).settleAt(2);
  }

  @Test
  @Tag("older-hadoop")
  void autoCreatedQueueGetsItsTemplate() throws Exception {
    boolean managed = Hadoop.is33(); // Its only way to create queues.
    String maximum = managed ? "root.a.leaf-queue-template.maximum-capacity"
        : "root.auto-queue-creation-v2.leaf-template.maximum-capacity";
    if (managed) {
      settings.managed("a", "fresh");
    } else {
      settings.leaf("a", "1w").leaf("b", "1w").capacity("root.auto-queue-creation-v2.enabled", true);
    }
    settings.capacity(maximum, 50);
    start("/r1", "/r1");
    Job job = cluster.job(managed ? "fresh" : "root.fresh").start().ask(7);
    job.settleAt(3);
    cluster.refresh(changed -> changed.capacity(maximum, 75));
    job.settleAt(5);
    assertThat(cluster.count("Vetoes")).isZero();
  }

  @Test
  void queueMadeUnderAManagedParentRuns() throws Exception {
    settings.capacity("root.b.auto-create-child-queue.enabled", true)
        .capacity("root.b.leaf-queue-template.capacity", 50).capacity("root.b.leaf-queue-template.maximum-capacity", 50)
        .capacity("queue-mappings", "u:%user:b.%user");
    start("/r1", "/r1");
    Job job = cluster.job("default").start().ask(7);
    job.settleAt(3);
    assertThat(job.app().getQueue()).endsWith("alice");
  }

  @Test
  void queueAddedByARefreshRuns() throws Exception {
    start("/r1");
    Job job = cluster.job("b").start();
    cluster.refresh(changed -> changed.capacity("root.queues", "c,a,b").leaf("c", 25).leaf("b", 50));
    cluster.job("c").start().ask(1).awaitContainers(1);
    job.ask(2).settleAt(1);
  }

  @Test
  void amLimitHoldsAnApplicationBack() throws Exception {
    settings.capacity("maximum-am-resource-percent", 0.1);
    start("/r1");
    Job first = cluster.job("b").start();
    Job second = cluster.job("b").submit();
    eventually(() -> assertThat(second.diagnostics()).containsPattern("(?i)AM resource limit|master"));
    cluster.settle();
    assertThat(second.am()).isNull();

    first.finish();
    second.awaitAm();
  }

  @Test
  void userLimitIsAReasonUntilItIsLifted() throws Exception {
    settings.capacity("root.a.user-limit-factor", 1);
    start("/r1", "/r1");
    Job job = cluster.job("a").start().ask(4);
    job.settleAt(2); // One container may cross the limit of 2 GB.
    job.awaitReason("alice");

    cluster.refresh(changed -> changed.leaf("a", 25));
    job.awaitContainers(4);
    eventually(() -> assertThat(job.diagnostics()).doesNotContain("capsched: waiting:"));
  }

  @Test
  void warningsAreLoggedAtStartAndAtEachRefresh() throws Exception {
    settings.capacity("root.a.maximum-capacty", 50);
    start("/r1");
    Predicate<String> warning = line -> line.matches("(?s)capsched: [A-Z_]+: .*maximum-capacty.*");
    assertThat(cluster.log()).filteredOn(warning).hasSize(1);
    cluster.refresh(changed -> { });
    assertThat(cluster.log()).filteredOn(warning).hasSize(2);
    cluster.job("a").start();
  }

  @Test
  void metricsFollowTheBooks() throws Exception {
    start("/r1");
    Job job = cluster.job("b").start().ask(3);
    job.release(job.awaitContainers(3).subList(0, 1));
    eventually(() -> assertThat(cluster.metrics())
        .containsAllEntriesOf(Map.of("Decisions", 4L, "Containers", 3L, "Vetoes", 0L)));
    eventually(() -> assertThat(List.of("NativeBytes", "LockHoldP99Micros", "LockHoldMaxMicros"))
        .allMatch(metric -> cluster.count(metric) > 0));
  }
}
