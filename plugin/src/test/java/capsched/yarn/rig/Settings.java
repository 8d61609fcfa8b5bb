package capsched.yarn.rig;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.NullGroupsMapping;
import org.apache.hadoop.yarn.FileSystemBasedConfigurationProvider;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** A cluster's yarn-site.xml and capacity-scheduler.xml. */
public final class Settings {
  public static final String PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption.";
  private static final String CAPACITY = "yarn.scheduler.capacity.";

  private final Map<String, String> site = new LinkedHashMap<>();
  private final Map<String, String> scheduler = new LinkedHashMap<>();

  /** The plugin, with queues a and b at 25% and 75%. Either may take the whole cluster. */
  public Settings() {
    site(YarnConfiguration.RM_SCHEDULER, "capsched.yarn.NativeScheduler");
    site(YarnConfiguration.RM_HOSTNAME, "127.0.0.1");
    site(YarnConfiguration.NODE_LABELS_ENABLED, true);
    site(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 100);
    site(YarnConfiguration.SCHEDULER_SKIP_NODE_MULTIPLIER, 6000); // No node counts as silent on a slow machine.
    site("net.topology.node.switch.mapping.impl", Racks.class.getName());
    site("hadoop.security.group.mapping", NullGroupsMapping.class.getName());
    site("capsched.audit.interval-ms", 100);
    capacity("maximum-am-resource-percent", 1);
    capacity("root.queues", "a,b").leaf("a", 25).leaf("b", 75);
  }

  /** The same without the plugin. */
  public static Settings stock() {
    return new Settings().site(YarnConfiguration.RM_SCHEDULER, YarnConfiguration.DEFAULT_RM_SCHEDULER);
  }

  public Settings copy() {
    Settings copy = new Settings();
    copy.site.putAll(site);
    copy.scheduler.putAll(scheduler);
    return copy;
  }

  public Settings site(String key, Object value) {
    site.put(key, value.toString());
    return this;
  }

  /** Any key, in capacity-scheduler.xml. */
  public Settings scheduler(String key, Object value) {
    scheduler.put(key, value.toString());
    return this;
  }

  /** A key that follows yarn.scheduler.capacity. */
  public Settings capacity(String key, Object value) {
    return scheduler(CAPACITY + key, value);
  }

  public Settings leaf(String name, Object capacity) {
    return capacity("root." + name + ".capacity", capacity).capacity("root." + name + ".user-limit-factor", 100);
  }

  /** Makes a child of root a managed parent. It creates that leaf when alice names it, or names no queue. */
  public Settings managed(String parent, String leaf) {
    return capacity("root." + parent + ".auto-create-child-queue.enabled", true)
        .capacity("root." + parent + ".leaf-queue-template.capacity", 100)
        .capacity("root." + parent + ".leaf-queue-template.user-limit-factor", 100)
        .capacity("queue-mappings", "u:alice:" + parent + "." + leaf);
  }

  /** Gives all of the label's nodes to one child of root. */
  public Settings label(String label, String queue) {
    return capacity("root.accessible-node-labels." + label + ".capacity", 100)
        .capacity("root." + queue + ".accessible-node-labels." + label + ".capacity", 100);
  }

  /** Preemption that is quick, for Hadoop's own policy too. */
  public Settings preempting() {
    return site(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, true)
        .site(PREEMPTION + "monitoring_interval", 50).site(PREEMPTION + "max_wait_before_kill", 500)
        .site(PREEMPTION + "max_ignored_over_capacity", 0)
        .site(PREEMPTION + "total_preemption_per_round", 1).site(PREEMPTION + "natural_termination_factor", 1);
  }

  /** Writes both files where a ResourceManager with the result will read them, at its start and at each refresh. */
  public YarnConfiguration writeTo(Path folder) throws IOException {
    Map<String, String> all = new LinkedHashMap<>(Map.of(
        YarnConfiguration.RM_CONFIGURATION_PROVIDER_CLASS, FileSystemBasedConfigurationProvider.class.getName(),
        YarnConfiguration.FS_BASED_RM_CONF_STORE, folder.toString(),
        YarnConfiguration.FS_NODE_LABELS_STORE_ROOT_DIR, folder.resolve("labels").toUri().toString(),
        YarnConfiguration.FS_NODE_ATTRIBUTE_STORE_ROOT_DIR, folder.resolve("attributes").toUri().toString(),
        YarnConfiguration.FS_RM_STATE_STORE_URI, folder.resolve("state").toUri().toString(),
        "hadoop.tmp.dir", folder.toString(),
        "capsched.native.dir", folder.toString()));
    all.putAll(site);
    write(all, folder.resolve("yarn-site.xml"));
    write(scheduler, folder.resolve("capacity-scheduler.xml"));
    YarnConfiguration conf = new YarnConfiguration();
    conf.addResource(new org.apache.hadoop.fs.Path(folder.resolve("yarn-site.xml").toUri()));
    return conf;
  }

  private static void write(Map<String, String> properties, Path file) throws IOException {
    Configuration conf = new Configuration(false);
    properties.forEach(conf::set);
    try (OutputStream out = Files.newOutputStream(file)) {
      conf.writeXml(out);
    }
  }
}
