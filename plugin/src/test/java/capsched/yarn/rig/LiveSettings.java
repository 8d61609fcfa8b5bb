package capsched.yarn.rig;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** What real servers need beyond a test's own settings. */
final class LiveSettings {
  private LiveSettings() {}

  static void add(Settings settings, int managers, int nodeGb) throws IOException {
    // The nodes use RPC, and the addresses are fixed, so that they find a ResourceManager that has restarted.
    settings.site(YarnConfiguration.YARN_MINICLUSTER_USE_RPC, true)
        .site(YarnConfiguration.YARN_MINICLUSTER_FIXED_PORTS, true);
    for (String suffix : managers == 1 ? List.of("") : List.of(".rm0", ".rm1")) {
      for (String key : YarnConfiguration.getServiceAddressConfKeys(new YarnConfiguration())) {
        settings.site(key + suffix, Sandbox.freeAddress());
      }
    }
    if (managers > 1) {
      settings.site(YarnConfiguration.AUTO_FAILOVER_ENABLED, false).site(YarnConfiguration.RM_CLUSTER_ID, "test");
    }
    settings.site(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 100)
        .site("ipc.client.connect.retry.interval", 100);
    addNodes(settings, nodeGb);
  }

  private static void addNodes(Settings settings, int nodeGb) {
    settings.site("yarn.nodemanager.hostname", "127.0.0.1")
        .site(YarnConfiguration.YARN_MINICLUSTER_NM_PMEM_MB, nodeGb * Cluster.GB)
        .site(YarnConfiguration.NM_DISK_HEALTH_CHECK_ENABLE, false)
        .site(YarnConfiguration.NM_PROCESS_KILL_WAIT_MS, 500)
        .site(YarnConfiguration.NM_CONTAINER_MGR_THREAD_COUNT, 2);
    Sandbox.environment().forEach(
        (name, value) -> settings.site(YarnConfiguration.NM_ADMIN_USER_ENV + "." + name, value));
    settings.site(YarnConfiguration.NM_ADMIN_USER_ENV + ".JAVA_HOME", System.getProperty("java.home"));
  }
}
