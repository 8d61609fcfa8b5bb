package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Gangs, as applications declare them. */
class GangTest extends EngineTest {
  @Test
  @Tag("older-hadoop")
  void requestsAreHeldUntilTheyReachTheMinimum() throws Exception {
    start("/r1", "/r2");
    Job job = cluster.job("b").tags("capsched.gang.min=4").start();
    job.ask(2).settleAt(0);
    job.awaitReason("gang");
    job.ask(4).awaitContainers(4);
    job.ask(1).awaitContainers(5);
    assertThat(cluster.count("Gangs")).isOne();
  }

  @Test
  void pastTheTimeOutTheyStartSingly() throws Exception {
    start("/r1");
    cluster.job("b").variable("CAPSCHED_GANG_MIN", 3).variable("CAPSCHED_GANG_TIMEOUT", 1).start()
        .ask(2).awaitContainers(2);
    assertThat(List.of(cluster.count("Gangs"), cluster.count("GangTimeouts"))).containsExactly(0L, 1L);
    assertThat(cluster.log()).anyMatch(line -> line.startsWith("capsched: the gang of"));
  }

  @Test
  void theEnvironmentWinsOverTags() throws Exception {
    start("/r1");
    Job job = cluster.job("b").tags("capsched.gang.min=3").variable("CAPSCHED_GANG_MIN", 2).start();
    job.ask(1).settleAt(0);
    job.ask(2).awaitContainers(2);
  }

  @Test
  void otherPrioritiesAreNotHeld() throws Exception {
    start("/r1");
    ResourceRequest member = Job.request(1);
    member.setPriority(Priority.newInstance(20));
    Job job = cluster.job("b").tags("capsched.gang.min=2", "capsched.gang.priority=20").start();
    assertThat(job.ask(member, Job.request(1)).settleAt(1).get(0).getPriority().getPriority()).isOne();
  }

  @Test
  void tiersComeFromRackPaths() throws Exception {
    settings.site("capsched.topology.tier-names", "rack,pod");
    start("/p1/r1", "/p2/r2", "/p2/r3", "/p3/r4");
    Job job = cluster.job("b").tags("capsched.gang.min=6", "capsched.gang.mode=hard", "capsched.gang.tier=pod").start();
    assertThat(job.ask(6).awaitContainers(6)).extracting(cluster::rackOf).containsOnly("/p2/r2", "/p2/r3");
  }

  @Test
  void softGangSpreadsOnlyWhenItMust() throws Exception {
    start("/r1", "/r2", "/r3");
    Job near = cluster.job("b").tags("capsched.gang.min=3", "capsched.gang.mode=soft").start().ask(3);
    assertThat(near.awaitContainers(3).stream().map(cluster::rackOf).distinct()).hasSize(1);
    cluster.job("b").tags("capsched.gang.min=6", "capsched.gang.mode=soft").start().ask(6).awaitContainers(6);
  }

  @Test
  void amWaitsUntilItsGangIsAdmitted() throws Exception {
    start("/r1", "/r2");
    String[] tags = {"capsched.gang.min=2", "capsched.gang.size=memory-mb:2048/vcores:1"};
    Job first = cluster.job("b").tags(tags).start();
    Job second = cluster.job("b").tags(tags).submit();
    second.awaitReason("admi");
    cluster.settle();
    assertThat(second.am()).isNull();

    first.finish();
    second.awaitAm();
  }

  @Test
  void wrongDeclarationIsRefusedByName() throws Exception {
    start("/r1");
    Job job = cluster.job("b").tags("capsched.gang.min=many").submit();
    eventually(() -> assertThat(job.hasEnded()).isTrue());
    assertThat(job.diagnostics()).contains("capsched.gang.min=many");
    cluster.job("b").start();
  }
}
