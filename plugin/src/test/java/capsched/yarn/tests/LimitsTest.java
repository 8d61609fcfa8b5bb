package capsched.yarn.tests;

import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each release works out guarantees and maximums with other code, and the engine's figures equal the running one's. */
@Tag("older-hadoop")
class LimitsTest extends EngineTest {
  @Test
  void percentagesOfNestedQueuesAndOfALabel() throws Exception {
    settings.leaf("a", 33.3).leaf("b", 66.7).capacity("root.b.maximum-capacity", 77.7).label("gpu", "b")
        .capacity("root.b.queues", "x,y").leaf("b.x", 14.5).leaf("b.y", 85.5).capacity("root.b.x.maximum-capacity", 61)
        .capacity("root.b.x.accessible-node-labels.gpu.capacity", 70)
        .capacity("root.b.y.accessible-node-labels.gpu.capacity", 30);
    start("/r1", "/r1", "/r2", "/r2");
    cluster.label(nodes.get(3).id, "gpu");
    assertLimitsAgree();
  }

  @Test
  void absoluteResourcesThatTheClusterIsTooSmallFor() throws Exception {
    settings.leaf("a", "[memory=5000,vcores=5]").leaf("b", "[memory=17000,vcores=9]")
        .capacity("root.b.maximum-capacity", "[memory=20000,vcores=20]").capacity("root.b.queues", "x,y")
        .leaf("b.x", "[memory=7000,vcores=2]").leaf("b.y", "[memory=9000,vcores=7]");
    start("/r1", "/r1", "/r2");
    assertLimitsAgree();
  }

  /** The engine compares limits that have stood still for a whole review, and each new reason takes a review. */
  private void assertLimitsAgree() throws Exception {
    for (int review = 0; review < 3; review++) {
      Job job = cluster.job("a").tags("capsched.gang.min=20").start().ask(20);
      job.awaitReason("");
      job.finish();
    }
    assertThat(cluster.log()).noneMatch(line -> line.startsWith("capsched: limits"));
  }
}
