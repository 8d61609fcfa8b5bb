package capsched.bench;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;

/** The Hadoop configuration under test: a tree of equal weights, with no limit that binds. */
final class Settings {
  static final String CS = "yarn.scheduler.capacity.";
  private static final int FAN_OUT = 10;

  private Settings() {}

  static Configuration of(Options options, int leaves) {
    Configuration conf = new YarnConfiguration();
    conf.set(YarnConfiguration.RM_SCHEDULER, options.scheduler);
    conf.set(YarnConfiguration.RM_HOSTNAME, "localhost");
    conf.set("net.topology.node.switch.mapping.impl", Racks.class.getName());
    conf.setLong(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, Node.SIZE.getMemorySize());
    conf.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, Node.SIZE.getVirtualCores());
    // Nothing here launches containers or pings the AM service, so nothing may expire.
    conf.setInt(YarnConfiguration.RM_CONTAINER_ALLOC_EXPIRY_INTERVAL_MS, 3_600_000);
    conf.setInt(YarnConfiguration.RM_AM_EXPIRY_INTERVAL_MS, 3_600_000);
    conf.setInt(YarnConfiguration.RM_NM_EXPIRY_INTERVAL_MS, 3_600_000);
    conf.set(CS + "resource-calculator", DominantResourceCalculator.class.getName());
    conf.setInt(CS + "maximum-applications", 10_000_000);
    conf.set(CS + "maximum-am-resource-percent", "1.0");
    conf.setInt(CS + "per-node-heartbeat.maximum-offswitch-assignments", 1000);
    conf.setInt(CS + "per-node-heartbeat.maximum-container-assignments", -1);
    for (int leaf = 0; leaf < leaves; leaf++) {
      addQueue(conf, leafPath(leaf));
      conf.setInt(CS + leafPath(leaf) + ".user-limit-factor", 1000);
    }
    options.settings.forEach(conf::set);
    return conf;
  }

  /** Adds a queue of weight 1, and any of its ancestors that are missing. */
  private static void addQueue(Configuration conf, String path) {
    int dot = path.lastIndexOf('.');
    if (dot < 0 || conf.get(CS + path + ".capacity") != null) {
      return;
    }
    String parent = path.substring(0, dot);
    addQueue(conf, parent);
    String siblings = conf.get(CS + parent + ".queues");
    String name = path.substring(dot + 1);
    conf.set(CS + parent + ".queues", siblings == null ? name : siblings + "," + name);
    conf.set(CS + path + ".capacity", "1w");
    conf.set(CS + path + ".maximum-capacity", "100");
  }

  static String leafPath(int leaf) {
    return "root.org" + leaf / (FAN_OUT * FAN_OUT) + ".team" + leaf / FAN_OUT + ".q" + leaf;
  }
}
