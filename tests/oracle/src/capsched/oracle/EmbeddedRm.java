package capsched.oracle;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.ConfigurationProvider;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** A real ResourceManager that handles its events on the caller's thread. */
final class EmbeddedRm extends HeadlessRm {
  private static Path confDir;
  private final Queue<Event<?>> events = new ArrayDeque<>();
  private final Map<Class<?>, List<EventHandler<Event<?>>>> handlers = new HashMap<>();
  private boolean storesAtOnce;

  /** Puts the case's scheduler file on the class path, where a standard installation has it. */
  private static final class CaseLoader extends ClassLoader {
    CaseLoader() {
      super(EmbeddedRm.class.getClassLoader());
    }

    @Override
    protected URL findResource(String name) {
      if (!YarnConfiguration.CS_CONFIGURATION_FILE.equals(name) || !Files.exists(confDir.resolve(name))) {
        return null;
      }
      try {
        return confDir.resolve(name).toUri().toURL();
      } catch (MalformedURLException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Serves the case's folder. */
  public static final class FolderProvider extends ConfigurationProvider {
    @Override
    public InputStream getConfigurationInputStream(Configuration conf, String name) throws IOException {
      Path file = confDir.resolve(name);
      return Files.exists(file) ? Files.newInputStream(file) : null;
    }

    @Override
    public void initInternal(Configuration conf) {}

    @Override
    public void closeInternal() {}
  }

  private static YarnConfiguration configuration(Path dir, String userGroups, Path scratch) {
    YarnConfiguration conf = new YarnConfiguration();
    // A deployed ResourceManager finds these on its class path, in this order.
    for (String name : List.of("core-site.xml", "yarn-site.xml", "resource-types.xml")) {
      if (Files.exists(dir.resolve(name))) {
        conf.addResource(new org.apache.hadoop.fs.Path(dir.resolve(name).toUri()));
      }
    }
    conf.set(YarnConfiguration.RM_CONFIGURATION_PROVIDER_CLASS, FolderProvider.class.getName());
    conf.set(YarnConfiguration.RM_SCHEDULER, CapacityScheduler.class.getName());
    conf.set(YarnConfiguration.RM_HOSTNAME, "localhost");
    conf.set(YarnConfiguration.SCHEDULER_CONFIGURATION_STORE_CLASS, "file");
    conf.set(YarnConfiguration.FS_NODE_LABELS_STORE_ROOT_DIR, scratch.resolve("labels").toUri().toString());
    conf.set("yarn.node-attribute.fs-store.root-dir", scratch.resolve("attributes").toUri().toString());
    conf.setBoolean(YarnConfiguration.NODE_LABELS_ENABLED, true);
    conf.setBoolean(YarnConfiguration.RM_HA_ENABLED, false);
    conf.setBoolean(YarnConfiguration.RECOVERY_ENABLED, false);
    conf.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
    conf.setBoolean("yarn.scheduler.capacity.schedule-asynchronously.enable", false);
    conf.setBoolean("hadoop.security.token.service.use_ip", false);
    conf.set("hadoop.security.group.mapping", "org.apache.hadoop.security.NullGroupsMapping");
    conf.set("hadoop.user.group.static.mapping.overrides", userGroups);
    Plugin.configure(conf, scratch);
    return conf;
  }

  static EmbeddedRm boot(Path dir, String userGroups, Path scratch) throws Exception {
    return boot(dir, userGroups, scratch, false);
  }

  /** The site decides whether preemption is on. */
  static EmbeddedRm bootWithMonitors(Path dir, String userGroups, Path scratch) throws Exception {
    return boot(dir, userGroups, scratch, true);
  }

  private static EmbeddedRm boot(Path dir, String userGroups, Path scratch, boolean monitors) throws Exception {
    confDir = dir;
    Thread.currentThread().setContextClassLoader(new CaseLoader());
    QueueMetrics.clearQueueMetrics();
    DefaultMetricsSystem.shutdown();
    DefaultMetricsSystem.setMiniClusterMode(true);
    YarnAuthorizationProvider.destroy();

    YarnConfiguration conf = configuration(dir, userGroups, scratch);
    if (!monitors) {
      conf.setBoolean(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, false);
      EngineGate.configure(conf);
    }
    SecurityUtil.setConfiguration(conf);
    Groups.getUserToGroupsMappingServiceWithLoadedConfiguration(conf);
    // Without this, the ACLs of 3.1.1 would go by the groups of the first case in this JVM.
    UserGroupInformation.setConfiguration(conf);
    ResourceUtils.resetResourceTypes(new YarnConfiguration(conf));

    EmbeddedRm rm = new EmbeddedRm();
    rm.init(conf);
    rm.start();
    rm.drain();
    return rm;
  }

  /** Makes the state store answer on the caller's thread too, so that a run is repeatable. */
  @SuppressWarnings({"rawtypes", "unchecked"})
  void storeStateAtOnce() throws IllegalAccessException {
    RMStateStore store = getRMContext().getStateStore();
    EventHandler<Event> handler = (EventHandler<Event>) FieldUtils.readField(store, "rmStateStoreEventHandler", true);
    ((AsyncDispatcher) FieldUtils.readField(store, "dispatcher", true)).stop();
    FieldUtils.writeField(store, "dispatcher", new AsyncDispatcher() {
      @Override
      public EventHandler<Event> getEventHandler() {
        return handler;
      }
    }, true);
    storesAtOnce = true;
  }

  boolean storesAtOnce() {
    return storesAtOnce;
  }

  /** What `yarn rmadmin -refreshQueues` does once the files are those of dir. */
  void refresh(Path dir) throws Exception {
    confDir = dir;
    getRMContext().getRMAdminService().refreshQueues();
    drain();
  }

  /** What any node event does. Until one, a new queue's master limit overlooks its ancestors' maximums. */
  void updateFromRoot() {
    Resource cluster = capacityScheduler().getClusterResource();
    capacityScheduler().getRootQueue().updateClusterResource(cluster, new ResourceLimits(cluster));
  }

  CapacityScheduler capacityScheduler() {
    return (CapacityScheduler) getResourceScheduler();
  }

  private void enqueue(Event<?> event) {
    synchronized (events) {
      events.add(event);
    }
  }

  void drain() {
    while (true) {
      Event<?> event;
      synchronized (events) {
        event = events.poll();
      }
      if (event == null) {
        return;
      }
      for (EventHandler<Event<?>> handler : handlers.getOrDefault(event.getType().getDeclaringClass(), List.of())) {
        handler.handle(event);
      }
    }
  }

  @Override
  @SuppressWarnings({"rawtypes", "unchecked"})
  protected Dispatcher createDispatcher() {
    return new AsyncDispatcher() {
      @Override
      protected void serviceStart() {}

      @Override
      public EventHandler<Event> getEventHandler() {
        return EmbeddedRm.this::enqueue;
      }

      @Override
      public void register(Class<? extends Enum> type, EventHandler handler) {
        handlers.computeIfAbsent(type, t -> new ArrayList<>()).add(handler);
      }
    };
  }

  @Override
  protected EventHandler<SchedulerEvent> createSchedulerEventDispatcher() {
    return event -> scheduler.handle(event);
  }
}
