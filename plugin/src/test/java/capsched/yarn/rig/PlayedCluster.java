package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.oracle.HeadlessRm;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeDecommissioningEvent;

/** A ResourceManager without sockets, whose nodes the test plays. Nothing runs in its containers. */
public final class PlayedCluster extends Cluster {
  private static final long HEARTBEAT_MS = 50;

  private final Map<NodeId, PlayedNode> nodes = new ConcurrentHashMap<>();
  private final ScheduledExecutorService heartbeats = Executors.newSingleThreadScheduledExecutor();
  private final HeadlessRm rm = new HeadlessRm() {
    @Override
    protected void runMaster(RMAppAttempt attempt) {
      launch(attempt.getMasterContainer(), null);
    }
  };
  private int serial;

  public PlayedCluster(Settings settings) throws IOException {
    super(settings);
    try {
      rm.init(settings.writeTo(folder));
      rm.start();
    } catch (RuntimeException refused) {
      stop();
      throw refused;
    }
    heartbeats.scheduleWithFixedDelay(() -> nodes.values().removeIf(node -> !node.heartbeat()),
        0, HEARTBEAT_MS, TimeUnit.MILLISECONDS);
  }

  /** A node has one vcore for each GB. */
  public PlayedNode addNode(String rack, int gigabytes) throws Exception {
    PlayedNode node = new PlayedNode(rm.getResourceTrackerService(), serial++, rack, gigabytes);
    nodes.put(node.id, node);
    eventually(() -> assertThat(scheduler().getNode(node.id)).isNotNull());
    return node;
  }

  /** Starts a graceful decommissioning, which ends after so many seconds at the latest. */
  public void drain(PlayedNode node, int seconds) {
    rm.post(new RMNodeDecommissioningEvent(node.id, seconds));
    eventually(() -> assertThat(rm.getRMContext().getRMNodes().values())
        .noneMatch(known -> known.getNodeID().equals(node.id) && known.getState() != NodeState.DECOMMISSIONING));
  }

  /** Drains a node that is reported unhealthy. It is well again at its next heartbeat. */
  public void drainUnhealthy(PlayedNode node, int seconds) {
    eventually(() -> assertThat(scheduler().getNode(node.id)).isNull());
    synchronized (node) {
      drain(node, seconds);
      node.healthy = true;
    }
  }

  @Override
  public ResourceManager rm() {
    return rm;
  }

  @Override
  ContainerLaunchContext idleProcess(Map<String, String> environment) {
    return ContainerLaunchContext.newInstance(null, environment, null, null, null, null);
  }

  @Override
  void launch(Container container, NMTokenCache tokens) {
    nodeOf(container).ifPresent(node -> node.run(container));
  }

  @Override
  public void end(Container container) {
    nodeOf(container).ifPresent(node -> node.end(container.getId()));
  }

  private Optional<PlayedNode> nodeOf(Container container) {
    return Optional.ofNullable(nodes.get(container.getNodeId()));
  }

  @Override
  public void stop() {
    heartbeats.shutdown();
    rm.stop();
    super.stop();
  }
}
