package capsched.yarn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerAppUtils;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.SchedulingMode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ContainerAllocationProposal;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ResourceCommitRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.SchedulerContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.AppPlacementAllocator;
import org.apache.hadoop.yarn.server.utils.BuilderUtils;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Carries the engine's decisions out in Hadoop's state, and tells it which were taken. Needs the write lock. */
final class Committer {
  private final NativeScheduler scheduler;
  private final Mirror mirror;
  private final Changes changes;
  private final Batch batch;
  private final Metrics metrics;
  private final List<RMContainer> started = new ArrayList<>();

  Committer(NativeScheduler scheduler, Mirror mirror, Changes changes, Batch batch, Metrics metrics) {
    this.scheduler = scheduler;
    this.mirror = mirror;
    this.changes = changes;
    this.batch = batch;
    this.metrics = metrics;
  }

  /** `nanos` is how long the engine took to answer. */
  void carryOut(Answer answer, long nanos) {
    answer.evictions.forEach(this::evict);
    List<RMContainer> all = new ArrayList<>(answer.placements.size());
    for (Answer.Placement placement : answer.placements) {
      place(placement);
      all.addAll(started);
      started.clear();
    }
    Statistics.note(scheduler, all, nanos);
  }

  private void evict(Answer.Eviction eviction) {
    SentApp app = mirror.apps.get(eviction.app);
    ContainerId id =
        ContainerId.newContainerId(ApplicationAttemptId.newInstance(app.id, eviction.attempt), eviction.number);
    RMContainer container = app.attempt.getRMContainer(id);
    if (eviction.kill) {
      changes.nodes.add(mirror.nodes.node(eviction.node).getNodeID()); // The engine takes it to be stopping.
    }
    if (container == null) {
      return;
    }
    if (eviction.kill) {
      scheduler.completedContainer(container,
          SchedulerUtils.createPreemptedContainerStatus(id, SchedulerUtils.PREEMPTED_CONTAINER),
          RMContainerEventType.KILL);
    } else {
      app.attempt.markContainerForPreemption(id);
    }
    metrics.add(eviction.kill ? Metrics.Count.PREEMPTION_KILLS : Metrics.Count.PREEMPTION_NOTICES, 1);
  }

  private void place(Answer.Placement placement) {
    SentApp app = mirror.apps.get(placement.app);
    if (placement.slots.size() == 1) {
      commitAll(app, placement);
    } else if (changes.tryLock(app.id)) {
      try {
        commitAll(app, placement); // With the AM kept out, so that it cannot collect a part.
      } finally {
        changes.lockOf(app.id).unlock();
      }
      metrics.add(Metrics.Count.GANGS, started.isEmpty() ? 0 : 1);
    }
    batch.begin(Message.SETTLE).number(placement.id).number(started.size());
    started.forEach(container -> ContainerMirror.writeName(batch, container.getContainerId()));
    metrics.add(Metrics.Count.DECISIONS, started.size());
  }

  /** An AM hears of the end of each container that is rolled back, so all that can be is checked first. */
  private void commitAll(SentApp app, Answer.Placement placement) {
    boolean single = placement.slots.size() == 1;
    boolean taken = single || fits(app, placement) && !changes.apps.contains(app.id);
    for (Answer.Slot slot : placement.slots) {
      taken = taken && isStillWanted(app.attempt, app.asks.get(slot.ask), mirror.nodes.node(slot.node));
    }
    for (Answer.Slot slot : placement.slots) {
      taken = taken && commit(app.attempt, app.asks.get(slot.ask), mirror.nodes.node(slot.node), placement);
    }
    if (taken) {
      return;
    }
    for (RMContainer container : started) {
      scheduler.completedContainer(container, SchedulerUtils.createAbnormalContainerStatus(
          container.getContainerId(), "The rest of its gang could not start"), RMContainerEventType.KILL);
    }
    started.clear();
    metrics.add(Metrics.Count.VETOES, 1);
    changes.apps.add(app.id);
    placement.slots.forEach(slot -> changes.nodes.add(mirror.nodes.node(slot.node).getNodeID()));
  }

  private boolean fits(SentApp app, Answer.Placement placement) {
    Map<Integer, Resource> needed = new HashMap<>();
    placement.slots.forEach(slot -> needed.merge(slot.node, app.asks.get(slot.ask).size, Resources::add));
    return needed.entrySet().stream().allMatch(onNode -> Resources.fitsIn(scheduler.getResourceCalculator(),
        onNode.getValue(), mirror.nodes.node(onNode.getKey()).getUnallocatedResource()));
  }

  /** What may have changed since the engine was told, and Hadoop's commit does not look at. */
  private boolean isStillWanted(FiCaSchedulerApp attempt, Ask ask, FiCaSchedulerNode node) {
    AppPlacementAllocator<?> requests = attempt.getAppPlacementAllocator(ask.key);
    return requests != null && ask.label.equals(requests.getPrimaryRequestedNodePartition())
        && ask.size.equals(requests.getPendingAsk(ResourceRequest.ANY).getPerAllocationResource())
        && mirror.nodes.takesContainers(node) && !SchedulerAppUtils.isPlaceBlacklisted(attempt, node, Log.LOG);
  }

  private boolean commit(FiCaSchedulerApp attempt, Ask ask, FiCaSchedulerNode node, Answer.Placement placement) {
    RMContainer container = attempt.allocate(node, ask.key, BuilderUtils.newContainer(null, node.getNodeID(),
        node.getHttpAddress(), ask.size, ask.key.getPriority(), null, ask.key.getAllocationRequestId()));
    if (container == null) {
      return false;
    }
    SchedulingMode mode = placement.borrowed
        ? SchedulingMode.IGNORE_PARTITION_EXCLUSIVITY : SchedulingMode.RESPECT_PARTITION_EXCLUSIVITY;
    ContainerAllocationProposal<FiCaSchedulerApp, FiCaSchedulerNode> proposal = new ContainerAllocationProposal<>(
        new SchedulerContainer<>(attempt, node, container, node.getPartition(), true), null, null,
        placement.locality, ask.locality(), mode, ask.size);
    ResourceCommitRequest<FiCaSchedulerApp, FiCaSchedulerNode> request =
        new ResourceCommitRequest<>(Collections.singletonList(proposal), null, null);
    boolean taken = placement.passesUserShare ? UserShares.commitPastShare(scheduler, request)
        : scheduler.commit(request)
            || UserShares.dropIdleUsers(scheduler, LeafAccess.of(attempt)) && scheduler.commit(request);
    return taken && started.add(container);
  }
}
