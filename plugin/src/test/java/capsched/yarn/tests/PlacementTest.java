package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.PlayedNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.ResourceBlacklistRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What decides the node. */
class PlacementTest extends EngineTest {
  private static ResourceRequest request(String where, int count, boolean relax) {
    ResourceRequest request = Job.request(count);
    request.setResourceName(where);
    request.setRelaxLocality(relax);
    return request;
  }

  private static Job blacklist(Job job, List<String> additions, List<String> removals) {
    return job.send(AllocateRequest.newBuilder()
        .resourceBlacklistRequest(ResourceBlacklistRequest.newInstance(additions, removals)).build());
  }

  @Test
  @Tag("older-hadoop")
  void preferredNodeIsTakenAndItsRequestsAreUsedUp() throws Exception {
    start("/r1", "/r1", "/r2");
    Job job = cluster.job("b").start();
    NodeId near = job.am().getNodeId(); // The fullest, so the last choice without a preference.
    String rack = cluster.rackOf(job.am());
    job.ask(request(near.getHost(), 2, true), request(rack, 2, true), Job.request(2));

    assertThat(job.settleAt(2)).extracting(Container::getNodeId).containsOnly(near);
    assertThat(cluster.scheduler().getApplicationAttempt(job.am().getId().getApplicationAttemptId())
        .getAppSchedulingInfo().getAllResourceRequests()).allMatch(left -> left.getNumContainers() == 0);
  }

  @Test
  void strictLocalityNeverLeavesItsRack() throws Exception {
    start("/r1", "/r2");
    Job job = cluster.job("b").start();
    String rack = cluster.rackOf(job.am());
    job.ask(request(rack, 5, true), request(ResourceRequest.ANY, 5, false));
    assertThat(job.settleAt(3)).extracting(cluster::rackOf).containsOnly(rack);
  }

  @Test
  void relaxedLocalitySpillsOver() throws Exception {
    start("/r1", "/r2");
    cluster.job("b").start().ask(request("/r1", 7, true), Job.request(7)).awaitContainers(7);
  }

  @Test
  void blacklistedNodesAndRacksGetNothingUntilTheyAreTakenOff() throws Exception {
    start("/r1", "/r2", "/r3");
    Job job = cluster.job("b").start();
    List<String> others = new ArrayList<>(List.of("/r1", "/r2", "/r3"));
    others.remove(cluster.rackOf(job.am()));
    String host = nodes.get(others.get(0).equals("/r1") ? 0 : 1).id.getHost();
    blacklist(job, List.of(host, others.get(1)), List.of()).ask(11);
    assertThat(job.settleAt(3)).extracting(Container::getNodeId).containsOnly(job.am().getNodeId());
    job.awaitReason("blacklist");

    blacklist(job, List.of(), List.of(host)).settleAt(7);
  }

  @Test
  void decommissioningNodeKeepsItsWorkAndGetsNoMore() throws Exception {
    start("/r1");
    Job job = cluster.job("b").start().ask(1);
    job.awaitContainers(1);
    cluster.drain(nodes.get(0), 3600);
    PlayedNode fresh = cluster.addNode("/r1", 4);
    cluster.settle();

    assertThat(job.ask(6).settleAt(5)).filteredOn(container -> container.getNodeId().equals(fresh.id)).hasSize(4);
    assertThat(job.ended).isEmpty();
    assertThat(cluster.count("Vetoes")).isZero();
  }

  /** Hadoop resizes a node, as it often does while draining one, by taking it out of its tracker for a moment. */
  @Test
  void releaseThatHadoopLosesWhileItResizesTheNodeFreesNoRoom() throws Exception {
    start("/r1");
    Job job = cluster.job("b").start().ask(3);
    List<Container> released = job.awaitContainers(3).subList(0, 1);
    job.ask(1);
    cluster.settle();

    CapacityScheduler scheduler = cluster.scheduler();
    FiCaSchedulerNode node = scheduler.getNode(nodes.get(0).id);
    Lock writeLock = (Lock) FieldUtils.readField(scheduler, "writeLock", true);
    writeLock.lock();
    try {
      scheduler.getNodeTracker().removeNode(node.getNodeID());
      job.release(released);
      scheduler.getNodeTracker().addNode(node);
    } finally {
      writeLock.unlock();
    }
    cluster.settle();

    assertThat(scheduler.getRMContainer(released.get(0).getId())).as("the container in Hadoop's state").isNotNull();
    assertThat(cluster.count("Vetoes")).isZero();
    cluster.end(released.get(0));
    job.settleAt(3);
  }

  @Test
  void relabelledNodeServesItsNewLabel() throws Exception {
    settings.label("gpu", "b");
    start("/r1");
    Job job = cluster.job("b").start();
    PlayedNode node = cluster.addNode("/r1", 4);
    cluster.label(node.id, "gpu");
    assertThat(job.ask(7).settleAt(3)).extracting(Container::getNodeId).doesNotContain(node.id);
  }

  @Test
  void lostAmStartsAgainOnAnotherNode() throws Exception {
    start("/r1");
    Job job = cluster.job("b").start().ask(2);
    job.awaitContainers(2);
    PlayedNode spare = cluster.addNode("/r2", 4);
    nodes.get(0).leave();
    assertThat(job.awaitAm().am().getNodeId()).isEqualTo(spare.id);
    eventually(() -> assertThat(cluster.count("Containers")).isOne());
  }
}
