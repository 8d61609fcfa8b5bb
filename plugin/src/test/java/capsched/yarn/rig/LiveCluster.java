package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.eventually;
import static capsched.yarn.rig.Waiting.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerResponse;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.webapp.WebServer;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceTrackerService;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;

/** A MiniYARNCluster on loopback: real servers, real NodeManagers of 4 GB, and a real process in each container. */
public final class LiveCluster extends Cluster {
  private static final int NODE_GB = 4;

  private final List<String> racks;
  private final Set<NodeId> cutOff = ConcurrentHashMap.newKeySet();
  private final MiniYARNCluster mini;
  private int active;

  /** Starts one node in each of the racks given, and two ResourceManagers for high availability, or one. */
  public LiveCluster(Settings base, int managers, String... racks) throws IOException {
    super(base);
    Sandbox.requireLoopbackOnly();
    this.racks = List.of(racks);
    LiveSettings.add(settings, managers, NODE_GB);
    System.setProperty("test.build.data", folder.toString());
    mini = new MiniYARNCluster("yarn", managers, racks.length, 1, 1) {
      @Override
      protected ResourceManager createResourceManager() {
        return new WiredManager();
      }
    };
    initWithFolderOnClassPath();
    for (int i = 0; i < racks.length; i++) {
      removeWebServer(mini.getNodeManager(i));
    }
    mini.start();
    awaitNodes();
  }

  /** A JVM serves only the web UI that started last. Hadoop 3.4 has no public way to leave a node's out. */
  private static void removeWebServer(NodeManager node) {
    Service web = node.getServices().stream().filter(WebServer.class::isInstance).findAny().orElseThrow();
    try {
      MethodUtils.invokeMethod(node, true, "removeService", web);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The mutable store takes its first content from the class path alone. */
  private void initWithFolderOnClassPath() throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(new URLClassLoader(new URL[] {folder.toUri().toURL()}, usual) {
      @Override
      public URL getResource(String name) {
        return Optional.ofNullable(findResource(name)).orElseGet(() -> usual.getResource(name));
      }
    });
    try {
      mini.init(settings.writeTo(folder));
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  /** A stock ResourceManager, behind a network that knows racks and can be cut. */
  private final class WiredManager extends ResourceManager {
    @Override
    protected ResourceTrackerService createResourceTrackerService() {
      return new ResourceTrackerService(rmContext, nodesListManager, nmLivelinessMonitor,
          rmContext.getContainerTokenSecretManager(), rmContext.getNMTokenSecretManager()) {
        @Override
        public RegisterNodeManagerResponse registerNodeManager(RegisterNodeManagerRequest request)
            throws YarnException, IOException {
          IntStream.range(0, racks.size()).filter(i -> request.getNodeId().equals(node(i)))
              .forEach(i -> Racks.OF_REGISTERING_NODE.set(racks.get(i)));
          return super.registerNodeManager(request);
        }

        @Override
        public NodeHeartbeatResponse nodeHeartbeat(NodeHeartbeatRequest request) throws YarnException, IOException {
          while (cutOff.contains(request.getNodeStatus().getNodeId())) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
          }
          return super.nodeHeartbeat(request);
        }
      };
    }
  }

  @Override
  public ResourceManager rm() {
    return mini.getResourceManager(active);
  }

  public NodeId node(int index) {
    return mini.getNodeManager(index).getNMContext().getNodeId();
  }

  public Configuration clientConfiguration() {
    return new YarnConfiguration(mini.getConfig());
  }

  public String webAddress() {
    return WebAppUtils.getRMWebAppURLWithScheme(rm().getConfig());
  }

  public HttpResponse<String> http(String method, String path, String xml) throws Exception {
    HttpRequest request = HttpRequest.newBuilder(URI.create(webAddress() + path))
        .header("Content-Type", "application/xml").method(method, HttpRequest.BodyPublishers.ofString(xml)).build();
    return HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).version(HttpClient.Version.HTTP_1_1).build()
        .send(request, HttpResponse.BodyHandlers.ofString());
  }

  public String get(String path) throws Exception {
    HttpResponse<String> response = http("GET", path, "");
    assertThat(response.statusCode()).as(path).isEqualTo(200);
    return response.body();
  }

  public void reportUnhealthy(int index) {
    reportStatus(index, NodeStatus.newInstance(node(index), 0, List.of(), List.of(),
        NodeHealthStatus.newInstance(false, "a disk has failed", 0), null, null, null));
    eventually(() -> assertThat(scheduler().getNode(node(index))).isNull());
  }

  /** Null lets the node speak for itself. */
  private void reportStatus(int index, NodeStatus status) {
    ((MiniYARNCluster.CustomNodeManager) mini.getNodeManager(index)).setNodeStatus(status);
  }

  /** Holds back the node's heartbeats, and returns once they count as missed. */
  public void silence(int index) {
    cutOff.add(node(index));
    eventually(() -> assertThat(isHeard(index)).isFalse());
  }

  private boolean isHeard(int index) {
    SchedulerNode node = scheduler().getNode(node(index));
    long silence = rm().getConfig().getLong(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 0)
        * rm().getConfig().getLong(YarnConfiguration.SCHEDULER_SKIP_NODE_MULTIPLIER, 0);
    return node != null && Time.monotonicNow() - node.getLastHeartbeatMonotonicTime() <= silence;
  }

  /** Makes every node healthy and heard again. */
  public void heal() {
    cutOff.clear();
    IntStream.range(0, racks.size()).forEach(index -> reportStatus(index, null));
    awaitNodes();
  }

  private void awaitNodes() {
    eventually(() -> assertThat(IntStream.range(0, racks.size())).allMatch(this::isHeard));
  }

  public void restartManager() throws InterruptedException {
    mini.stopResourceManager(active);
    QueueMetrics.clearQueueMetrics();
    mini.restartResourceManager(active);
    awaitNodes();
  }

  public void failOver() throws IOException {
    HAServiceProtocol.StateChangeRequestInfo byAdmin =
        new HAServiceProtocol.StateChangeRequestInfo(HAServiceProtocol.RequestSource.REQUEST_BY_USER);
    rm().getRMContext().getRMAdminService().transitionToStandby(byAdmin);
    active = 1 - active;
    rm().getRMContext().getRMAdminService().transitionToActive(byAdmin);
    awaitNodes();
  }

  /** Waits for the container's process to start. */
  public ProcessHandle processOf(Container container) {
    Path file = folder.resolve(container.getId() + ".pid");
    eventually(() -> assertThat(file).content().endsWith("\n"));
    return ProcessHandle.of(Long.parseLong(unchecked(() -> Files.readString(file)).trim())).orElseThrow();
  }

  /** It notes its process id, and cannot outlive this JVM. */
  @Override
  ContainerLaunchContext idleProcess(Map<String, String> environment) {
    String command = "echo \\$\\$ >'" + folder + "'/$CONTAINER_ID.pid; exec tail --pid=" + ProcessHandle.current().pid()
        + " -f /dev/null";
    return ContainerLaunchContext.newInstance(Map.of(), environment, List.of(command), null, null, null);
  }

  @Override
  void launch(Container container, NMTokenCache tokens) throws Exception {
    try (NMClient client = NMClient.createNMClient()) {
      client.setNMTokenCache(tokens);
      client.init(mini.getConfig());
      client.start();
      client.cleanupRunningContainersOnStop(false);
      client.startContainer(container, idleProcess(Map.of()));
    }
  }

  @Override
  void end(Container container) {
    processOf(container).destroy();
  }

  /** Every NodeManager takes its time to stop, so they do it side by side. */
  @Override
  public void stop() {
    cutOff.clear();
    List<Thread> stopping = IntStream.range(0, racks.size())
        .mapToObj(index -> new Thread(mini.getNodeManager(index)::stop)).toList();
    stopping.forEach(Thread::start);
    eventually(() -> assertThat(stopping).noneMatch(Thread::isAlive));
    mini.stop();
    super.stop();
  }
}
