package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Of 100 GB, a is guaranteed 10 and b 90. AMs may hold a tenth of their leaf's headroom. */
class AmLimitTest extends ComparisonTest {
  @BeforeEach
  void share() {
    settings.leaf("a", 10).leaf("b", 90).capacity("maximum-am-resource-percent", 0.1);
  }

  /** Each is another user's. */
  private void submit(String queue, int jobs) throws Exception {
    int before = leaf(queue).getNumApplications();
    for (int i = 0; i < jobs; i++) {
      cluster.job(queue).user("user" + i).submit();
    }
    eventually(() -> assertThat(leaf(queue).getNumApplications()).isEqualTo(before + jobs));
  }

  /** Starts a job that wants 20 workers, and then nine more jobs. The outcome is a's AMs and those workers. */
  private Callable<List<Integer>> crowd() throws Exception {
    Job first = cluster.job("a").start();
    submit("a", 9);
    rest();
    first.ask(20);
    return () -> {
      int workers = first.containers().size();
      return List.of(leaf("a").getNumContainers() - workers, workers);
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("older-hadoop")
  void siblingThatIsFullLeavesRoomForOneAm(boolean legacy) throws Exception {
    settings.capacity("legacy-queue-mode.enabled", legacy);
    assertBoth(List.of(1, 9), () -> {
      startWith(100);
      holding("b", 90);
      return crowd();
    });
  }

  @Test
  void refreshAndNewNodeLoosenNothing() throws Exception {
    assertBoth(List.of(1, 9), () -> {
      startWith(96);
      holding("b", 90);
      Callable<List<Integer>> outcome = crowd();
      cluster.refresh(changed -> { });
      nodes.add(cluster.addNode("/r1", 4));
      return outcome;
    });
  }

  @Test
  void jobThatEndsLetsOneMoreIn() throws Exception {
    assertBoth(List.of(1, 8), () -> {
      startWith(100);
      holding("b", 90);
      Job first = cluster.job("a").start();
      submit("a", 9);
      first.finish();
      return () -> List.of(leaf("a").getNumActiveApplications(), leaf("a").getNumPendingApplications());
    });
  }

  @Test
  void limitRisesWithTheRoomThatASiblingGivesBack() throws Exception {
    assertBoth(5, () -> {
      startWith(100);
      Job full = holding("b", 90);
      nodes.add(cluster.addNode("/r1", 1));
      rest();
      full.release(full.containers().subList(0, 39));
      cluster.job("a").start();
      submit("a", 9);
      return () -> leaf("a").getNumContainers();
    });
  }

  @Test
  void jobsThatCameToAFullClusterAllRunOnceItEmpties() throws Exception {
    assertBoth(10, () -> {
      startWith(100);
      Job full = holding("b", 100);
      submit("a", 10);
      rest();
      full.finish();
      return () -> leaf("a").getNumContainers();
    });
  }

  /** Stock has no capabilities, so it plays the same limit as a maximum. */
  @Test
  void amsDoNotFillACapability() throws Exception {
    Scenario<List<Integer>> scenario = () -> {
      startWith(100);
      return crowd();
    };
    settings.capacity("root.a.maximum-capacity", 10);
    assertStock(List.of(1, 9), scenario);
    settings.capacity("root.a.maximum-capacity", 100).scheduler("capsched.root.a.capability", "[memory=10Gi]");
    assertPlugin(List.of(1, 9), scenario);
  }
}
