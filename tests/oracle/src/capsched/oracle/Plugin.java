package capsched.oracle;

import java.nio.file.Path;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;

/** The plugin, if PLUGIN names its jar. Nothing here is compiled against that. */
final class Plugin {
  static final boolean IS_LOADED = !System.getenv().getOrDefault("PLUGIN", "").isEmpty();

  private Plugin() {}

  static void configure(Configuration conf, Path scratch) {
    if (IS_LOADED) {
      conf.set(YarnConfiguration.RM_SCHEDULER, "capsched.yarn.NativeScheduler");
      conf.set("capsched.marker.dir", scratch.toString());
    }
  }

  /** Empty if preemption is off. */
  static Optional<Long> preemptionInterval(EmbeddedRm rm) {
    Configuration site = rm.getConfig();
    if (!site.getBoolean(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, false)
        || !site.get(YarnConfiguration.RM_SCHEDULER_MONITOR_POLICIES).contains("ProportionalCapacityPreemption")) {
      return Optional.empty();
    }
    return Optional.of(rm.capacityScheduler().getConfiguration().getLong(
        CapacitySchedulerConfiguration.PREEMPTION_MONITORING_INTERVAL,
        CapacitySchedulerConfiguration.DEFAULT_PREEMPTION_MONITORING_INTERVAL));
  }

  /** Whether a start has failed because the engine does not support a setting. */
  static boolean hasRefused(Throwable failure) {
    return Cases.causes(failure).contains("capsched refuses");
  }
}
