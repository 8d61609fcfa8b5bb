package capsched.yarn.tests;

import capsched.yarn.rig.Hadoop;
import capsched.yarn.rig.Job;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Of 16 GB, a is guaranteed 8, and b and p 4 each. The auto-created root.p.x outlives the key that made it. On 3.3 its
 * parent is a managed one, which stays so.
 */
class LiveSettingsTest extends ComparisonTest {
  private static final String CREATION = "root.p.auto-queue-creation-v2.";
  private static final String TEMPLATE = Hadoop.is33() ? "root.p.leaf-queue-template." : CREATION + "leaf-template.";
  private static final String MADE = Hadoop.is33() ? "x" : "root.p.x";

  @BeforeEach
  void autoCreate() {
    settings.capacity("root.queues", "a,b,p");
    if (Hadoop.is33()) {
      settings.leaf("a", 50).leaf("b", 25).capacity("root.p.capacity", 25).managed("p", "x");
    } else {
      settings.leaf("a", "2w").leaf("b", "1w").capacity("root.p.capacity", "1w")
          .capacity("root.p.queues", "fixed").leaf("p.fixed", "0w").capacity(CREATION + "enabled", true);
    }
  }

  private void endCreation() throws Exception {
    cluster.refresh(changed -> changed.capacity(CREATION + "enabled", false));
  }

  @Test
  @Tag("older-hadoop")
  void inheritedDisablePreemptionHolds() throws Exception {
    settings.preempting().capacity("root.p.disable_preemption", true);
    assertBoth(List.of(1, 9, 0), () -> {
      startWith(16);
      final Job owner = cluster.job("a").start();
      Job safe = holding(MADE, 10);
      holding("b", 5);
      endCreation();
      owner.ask(1);
      return () -> List.of(owner.containers().size(), safe.containers().size(), safe.noticed.size());
    });
  }

  @ParameterizedTest
  @CsvSource({"1, 5", "0.5, 3"})
  @Tag("older-hadoop")
  void userLimitAndInheritedWeightHold(float weight, int heldGb) throws Exception {
    settings.capacity(TEMPLATE + "user-limit-factor", 1)
        .capacity("root.p.user-settings.alice.weight", weight);
    assertBoth(List.of(heldGb, 0L), () -> {
      startWith(16);
      Job job = cluster.job(MADE).start();
      endCreation();
      job.ask(15);
      return () -> List.of(1 + job.containers().size(), vetoes());
    });
  }

  @Test
  void fairOrderHolds() throws Exception {
    settings.capacity(TEMPLATE + "ordering-policy", "fair");
    assertBoth(List.of(7, 7), () -> {
      startWith(16);
      Job older = cluster.job(MADE).start();
      Job younger = cluster.job(MADE).start();
      final Job full = holding("a", 14);
      endCreation();
      older.ask(14);
      younger.ask(14);
      full.finish();
      return () -> List.of(older.containers().size(), younger.containers().size());
    });
  }
}
