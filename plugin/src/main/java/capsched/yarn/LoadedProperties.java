package capsched.yarn;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** The properties that Hadoop has loaded, with those that it takes from elsewhere set to the values in force. */
final class LoadedProperties {
  private static final String IN_FORCE = "the running ResourceManager";

  private final Configuration loaded;
  private final Map<String, String> values = new TreeMap<>();
  private final Map<String, String> files = new HashMap<>();

  /** `site` is what the scheduler was given, before it added its own file or store. */
  LoadedProperties(CapacityScheduler scheduler, Configuration site) {
    loaded = scheduler.getConfiguration();
    for (Map.Entry<String, String> property : loaded) {
      addUnlessDefault(property.getKey());
    }
    set(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, site.get(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS));
    set(YarnConfiguration.RM_SCHEDULER_MONITOR_POLICIES, site.get(YarnConfiguration.RM_SCHEDULER_MONITOR_POLICIES));
    set(CapacitySchedulerConfiguration.RESOURCE_CALCULATOR_CLASS,
        scheduler.getResourceCalculator().getClass().getName());
    setResourceTypes(scheduler.getMinimumResourceCapability());
    setThoseOfTheStart(scheduler);
  }

  /** No refresh changes these. One that turns on what the engine lacks is still refused, as the next start is. */
  private void setThoseOfTheStart(CapacityScheduler scheduler) {
    Configuration atStart = scheduler.getRMContext().getYarnConfiguration();
    Stream.of(Release.AMS_BORROW, YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS)
        .forEach(key -> set(key, atStart.get(key)));
    String allocator = atStart.getTrimmed(Release.PLACEMENT_ALLOCATOR, "");
    if (!allocator.isEmpty()) {
      set(Release.PLACEMENT_ALLOCATOR, allocator);
    }
    String handler = atStart.get(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER);
    if (YarnConfiguration.SCHEDULER_RM_PLACEMENT_CONSTRAINTS_HANDLER.equals(handler)) {
      set(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER, handler);
    }
    if (atStart.getBoolean(YarnConfiguration.RM_RESERVATION_SYSTEM_ENABLE, false)) {
      set(YarnConfiguration.RM_RESERVATION_SYSTEM_ENABLE, "true");
    }
    if (scheduler.isMultiNodePlacementEnabled()) {
      set(CapacitySchedulerConfiguration.MULTI_NODE_PLACEMENT_ENABLED, "true");
    }
  }

  void writeTo(Batch batch) {
    batch.number(values.size());
    values.forEach((key, value) -> batch.text(key).text(value).text(files.get(key)));
  }

  private void addUnlessDefault(String key) {
    String[] sources = loaded.getPropertySources(key);
    String file = sources == null || sources.length == 0 ? "" : sources[0];
    if (!file.endsWith("-default.xml")) {
      values.put(key, expanded(key));
      files.put(key, file);
    }
  }

  /** Hadoop minds a loop of variables only in a key that it reads. */
  private String expanded(String key) {
    try {
      return loaded.get(key);
    } catch (IllegalStateException e) {
      return loaded.getRaw(key);
    }
  }

  private void setResourceTypes(Resource minimum) {
    String prefix = YarnConfiguration.RESOURCE_TYPES;
    values.keySet().removeIf(key -> key.startsWith(prefix) && key.endsWith(ResourceUtils.MINIMUM_ALLOCATION));
    set(YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB, Long.toString(minimum.getMemorySize()));
    set(YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_VCORES, Integer.toString(minimum.getVirtualCores()));
    ResourceInformation[] types = ResourceUtils.getResourceTypesArray();
    StringJoiner names = new StringJoiner(",");
    for (ResourceInformation type : Arrays.asList(types).subList(2, types.length)) {
      names.add(type.getName());
      String key = prefix + "." + type.getName();
      set(key + ResourceUtils.UNITS, type.getUnits());
      set(key + ResourceUtils.MINIMUM_ALLOCATION, Long.toString(type.getMinimumAllocation()));
    }
    set(prefix, names.toString());
  }

  private void set(String key, String value) {
    if (value == null || value.isEmpty()) {
      values.remove(key);
    } else {
      values.put(key, value);
      files.putIfAbsent(key, IN_FORCE);
    }
  }
}
