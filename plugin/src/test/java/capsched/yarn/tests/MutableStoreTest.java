package capsched.yarn.tests;

import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Settings;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The queues are in Hadoop's mutable store, and change through REST. */
class MutableStoreTest {
  private LiveCluster cluster;

  @AfterEach
  void stop() {
    cluster.stop();
  }

  @Test
  void restUpdateReachesTheEngineAndARefusedOneDoesNot() throws Exception {
    cluster = new LiveCluster(new Settings().site(YarnConfiguration.SCHEDULER_CONFIGURATION_STORE_CLASS, "memory")
        .capacity("root.a.maximum-capacity", 50), 1, "/r1");
    Job job = cluster.job("a").start().ask(3);
    job.settleAt(1);

    assertThat(put("yarn.scheduler.capacity.root.a.capacity", "50")).as("125% in all").isEqualTo(400);
    assertThat(put("capsched.mode", "eager")).as("what only capsched refuses").isEqualTo(400);
    assertThat(cluster.get("/ws/v1/cluster/scheduler-conf")).doesNotContain("eager");
    assertThat(put("capsched.root.a.capability", "[memory=3Gi]")).isEqualTo(200);
    job.settleAt(1);
    assertThat(put("yarn.scheduler.capacity.root.a.maximum-capacity", "100")).isEqualTo(200);
    job.settleAt(2);

    cluster.endJobs();
    cluster.assertEngineDecided();
  }

  private int put(String key, String value) throws Exception {
    String xml = "<sched-conf><global-updates><entry><key>%s</key><value>%s</value></entry></global-updates>"
        + "</sched-conf>";
    return cluster.http("PUT", "/ws/v1/cluster/scheduler-conf", xml.formatted(key, value)).statusCode();
  }
}
