package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.PlayedNode;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.UpdatedContainerInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node that is drained while unhealthy is out of the scheduler's state, and goes on reporting. */
class DrainedNodeTest extends ComparisonTest {
  private Job job;
  private PlayedNode ill;

  /** Returns a container that the node has lost before it could start. */
  private Container fallIll() throws Exception {
    startWith(1);
    job = cluster.job("b").start();
    ill = cluster.addNode("/r1", 4);
    Container first = job.ask(1).awaitContainers(1).get(0);
    eventually(() -> assertThat(rmNode().getRunningApps()).isNotEmpty());
    job.ask(1);
    SchedulerNode node = cluster.scheduler().getNode(ill.id);
    eventually(() -> assertThat(node.getNumContainers()).isEqualTo(2));
    Container unstarted = node.getCopiedListOfRunningContainers().stream().map(RMContainer::getContainer)
        .filter(container -> !container.getId().equals(first.getId())).findAny().orElseThrow();
    ill.healthy = false;
    eventually(() -> assertThat(ill.runs(first)).isFalse());
    return unstarted;
  }

  private RMNode rmNode() {
    return cluster.rm().getRMContext().getRMNodes().get(ill.id);
  }

  /** The heartbeat is handled on this thread, since stock's failure on its own thread would end the JVM. */
  private Scenario<String> outcomeOfReporting(boolean increased) {
    return () -> {
      Container lost = fallIll();
      RMNode real = rmNode();
      ContainerStatus running = ContainerStatus.newInstance(lost.getId(), ContainerState.RUNNING, "", 0);
      Map<String, Object> news = increased ? Map.of("pullNewlyIncreasedContainers", List.of(lost))
          : Map.of("pullContainerUpdates", List.of(new UpdatedContainerInfo(
              List.of(running), List.of(), List.of())));
      RMNode node = (RMNode) Proxy.newProxyInstance(RMNode.class.getClassLoader(), new Class<?>[] {RMNode.class},
          (self, method, arguments) ->
              news.containsKey(method.getName()) ? news.get(method.getName()) : method.invoke(real, arguments));
      eventually(() -> assertThat(cluster.scheduler().getNode(ill.id)).isNull());
      try {
        cluster.scheduler().handle(new NodeUpdateSchedulerEvent(node));
        return () -> "goes on";
      } catch (NullPointerException e) {
        return () -> "fails";
      }
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("older-hadoop")
  void reportThatFailsStockDoesNotFailThePlugin(boolean increased) throws Exception {
    assertStock("fails", outcomeOfReporting(increased));
    assertPlugin("goes on", outcomeOfReporting(increased));
  }

  @ParameterizedTest
  @ValueSource(strings = {"active", "shadow", "off"})
  void containerThatStartsThereIsStoppedAndTheClusterGoesOn(String mode) throws Exception {
    settings.scheduler("capsched.mode", mode);
    Container late = fallIll();
    cluster.drainUnhealthy(ill, 3600);
    eventually(() -> assertThat(((RMNodeImpl) rmNode()).getContainersToCleanUp()).isEmpty());
    ill.run(late);
    eventually(() -> assertThat(ill.runs(late)).isFalse());
    assertThat(rmNode().getState()).isEqualTo(NodeState.DECOMMISSIONING);

    cluster.addNode("/r1", 4);
    cluster.job("a").start();
    assertThat(cluster.mode()).isEqualTo(mode);
  }
}
