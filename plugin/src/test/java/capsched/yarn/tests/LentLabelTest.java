package capsched.yarn.tests;

import capsched.yarn.rig.Hadoop;
import capsched.yarn.rig.Job;
import java.util.List;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One of two nodes has a non-exclusive label, and the job names none. */
class LentLabelTest extends ComparisonTest {
  private static final String KEY = YarnConfiguration.AM_ALLOW_NON_EXCLUSIVE_ALLOCATION;

  /** With the other node full. */
  private Job submit() throws Exception {
    settings.label("lent", "b");
    start("/r1");
    holding("b", 4);
    nodes.add(cluster.addNode("/r1", 4));
    cluster.label(nodes.get(1).id, "lent", false);
    return cluster.job("a").submit();
  }

  @Test
  @Tag("older-hadoop")
  void containersBorrow() throws Exception {
    settings.label("lent", "b");
    assertBoth(3 + 4, () -> {
      start("/r1", "/r1");
      cluster.label(nodes.get(1).id, "lent", false);
      Job job = cluster.job("a").start().ask(9);
      return () -> job.containers().size();
    });
  }

  /** 3.3 does not know the key. */
  @Test
  @Tag("older-hadoop")
  void amBorrowsIfTheSiteAllowsIt() throws Exception {
    settings.site(KEY, true);
    if (Hadoop.is33()) {
      assertNoAmBorrows();
      return;
    }
    assertBoth(List.of("lent", 2), () -> {
      Job job = submit().awaitAm().ask(2);
      return () -> List.of(cluster.scheduler().getNode(job.am().getNodeId()).getPartition(),
          job.containers().size());
    });
  }

  /** Hadoop reads the key from the site's file alone, and only at start. */
  @Test
  void keyInTheSchedulersFileOrFromARefreshLetsNoAmBorrow() throws Exception {
    settings.scheduler(KEY, true);
    assertNoAmBorrows();
  }

  private void assertNoAmBorrows() throws Exception {
    assertBoth(List.of(1, 0), () -> {
      submit();
      cluster.refresh(changed -> changed.site(KEY, true));
      return () -> List.of(leaf("a").getNumActiveApplications(), leaf("a").getNumContainers());
    });
  }
}
