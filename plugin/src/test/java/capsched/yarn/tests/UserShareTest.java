package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Users who share queue b, on 8 GB. */
@Tag("older-hadoop")
class UserShareTest extends EngineTest {
  @BeforeEach
  void share() {
    settings.capacity("root.b.minimum-user-limit-percent", 25);
  }

  @Test
  void heldGangPassesItsUsersShareButOtherRequestsDoNot() throws Exception {
    start("/r1", "/r2");
    ResourceRequest nowhere = Job.request(1);
    nowhere.setRelaxLocality(false);
    cluster.job("b").user("bob").start().ask(nowhere);
    Job plain = cluster.job("b").start().ask(5);
    plain.settleAt(3);
    plain.finish();

    cluster.job("b").tags("capsched.gang.min=5").start().ask(5).awaitContainers(5);
    assertThat(cluster.count("Vetoes")).isZero();
  }

  @Test
  void userWhoseLastActivatedApplicationEndedLowersNobodysShare() throws Exception {
    settings.capacity("maximum-am-resource-percent", 0.25);
    start("/r1", "/r2");
    Job asking = cluster.job("b").start();
    Job last = cluster.job("b").user("bob").start();
    Job next = cluster.job("b").user("carol").submit();
    awaitAmLimit(next);
    Job pending = cluster.job("b").user("bob").submit();
    awaitAmLimit(pending);
    last.finish();
    next.awaitAm();

    asking.ask(6).awaitContainers(6);
    assertThat(pending.am()).isNull();
    assertThat(cluster.count("Vetoes")).isZero();
  }

  private void awaitAmLimit(Job job) {
    eventually(() -> assertThat(job.diagnostics()).contains("AM resource limit exceeded"));
    cluster.settle();
  }
}
