package capsched.yarn;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.SettableFuture;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Allocation;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ContainerAllocationProposal;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ResourceCommitRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/**
 * A Capacity Scheduler whose decisions come from the capsched engine. Hadoop keeps the state. The overrides here
 * only note where those change, and keep Hadoop's own scheduling still while the engine is active.
 */
public class NativeScheduler extends GuardedScheduler {
  /** How soon Hadoop's scheduling threads see that it is their turn again. */
  private static final long STOCK_NAP_NANOS = 50_000_000;

  private final Changes changes = new Changes();
  private final Metrics metrics = new Metrics();
  private final Monitors monitors = new Monitors();
  private final DeferredResolve resolving = new DeferredResolve(this, changes);
  final CurrentLimits limits = new CurrentLimits(this, changes);
  final Headroom headroom = new Headroom(this);
  private final Supervisor supervisor = new Supervisor(this, changes, metrics);
  private final EngineThread thread = new EngineThread(supervisor);
  /** During a refresh, what judges its configuration as soon as Hadoop has loaded that. */
  private Runnable onLoad;
  private boolean publishesMetrics;

  public NativeScheduler() {
    schedulingMonitorManager = monitors;
  }

  /** This scheduler's own counters, which Hadoop's metrics system publishes as the source "Capsched". */
  public MetricsSource metrics() {
    return metrics;
  }

  @Override
  public void serviceInit(Configuration conf) throws Exception {
    super.serviceInit(conf);
    exclusively(() -> supervisor.take(supervisor.judge(conf)));
  }

  @Override
  public void serviceStart() throws Exception {
    super.serviceStart();
    DefaultMetricsSystem.instance().unregisterSource(Metrics.SOURCE);
    DefaultMetricsSystem.instance().register(Metrics.SOURCE, "The capsched plugin", metrics);
    publishesMetrics = true;
    thread.start(rmContext);
  }

  @Override
  public void serviceStop() throws Exception {
    thread.stop();
    supervisor.close();
    if (publishesMetrics) {
      DefaultMetricsSystem.instance().unregisterSource(Metrics.SOURCE);
    }
    super.serviceStop();
  }

  @Override
  public void reinitialize(Configuration site, RMContext context) throws IOException {
    AtomicReference<Supervisor.Candidate> candidate = new AtomicReference<>();
    writeLock.lock();
    Configuration before = getConfiguration();
    try {
      resolving.settle();
      onLoad = () -> candidate.set(supervisor.judge(site));
      super.reinitialize(site, context);
    } finally {
      try {
        // If only a monitor fails to start, Hadoop reports an error and keeps the new queues.
        endRefresh(candidate.get(), getConfiguration() != before);
      } finally {
        writeLock.unlock();
      }
    }
  }

  private void endRefresh(Supervisor.Candidate candidate, boolean taken) {
    onLoad = null;
    if (candidate != null && taken) {
      supervisor.take(candidate);
    } else if (candidate != null) {
      supervisor.drop(candidate);
    }
    changes.limits.set(true);
    changes.activation.set(true);
    thread.wake();
  }

  /** A refresh calls this first, with the new configuration loaded, and puts the old one back if it throws. */
  @Override
  protected void refreshMaximumAllocation(Resource maximum) {
    Runnable judge = onLoad;
    onLoad = null;
    if (judge != null) {
      judge.run();
    }
    super.refreshMaximumAllocation(maximum);
  }

  @Override
  public void handle(SchedulerEvent event) {
    if (event.getType() != SchedulerEventType.NODE_UPDATE) {
      exclusively(() -> handleExclusively(event));
      thread.wake();
    } else if (isActive()) {
      resolving.standInDuring(() -> super.handle(event));
    } else {
      super.handle(event);
    }
  }

  private void handleExclusively(SchedulerEvent event) {
    boolean ofNodes = Events.OF_NODES.contains(event.getType());
    if (isActive()) {
      Events.prepare(event, limits);
    }
    if (ofNodes && isActive()) {
      resolving.standInDuring(() -> super.handle(event));
    } else if (event.getType() != SchedulerEventType.APP_ADDED || admits((AppAddedSchedulerEvent) event)) {
      super.handle(event);
      changes.limits.compareAndSet(false, ofNodes);
    }
    if (isFollowed()) {
      Events.note(event, this, changes);
    }
  }

  /** Hadoop's own checks of a new application need the capacities to be fresh. */
  private boolean admits(AppAddedSchedulerEvent event) {
    if (!isActive() || event.getIsAppRecovering()) {
      return true;
    }
    resolving.settle();
    return supervisor.admits(event.getApplicationId());
  }

  @Override
  public Allocation allocate(ApplicationAttemptId id, List<ResourceRequest> asks, List<SchedulingRequest> constrained,
      List<ContainerId> releases, List<String> blacklisted, List<String> unlisted, ContainerUpdates updates) {
    Lock lock = changes.lockOf(id.getApplicationId());
    lock.lock();
    try {
      FiCaSchedulerApp attempt = getApplicationAttempt(id);
      boolean ours = isActive() && attempt != null;
      if (ours) {
        Growth.refuse(updates, attempt);
        limits.update(attempt.getQueue());
      }
      Allocation allocation = super.allocate(id, asks, constrained, releases, blacklisted, unlisted, updates);
      if (ours && allocation != EMPTY_ALLOCATION) {
        headroom.lower(allocation, attempt);
      }
      if (isFollowed() && (any(allocation.getDecreasedContainers()) || any(allocation.getIncreasedContainers())
          || any(allocation.getDemotedContainers()) || any(allocation.getPromotedContainers()))) {
        changes.resized.add(id.getApplicationId());
        thread.wake();
      }
      return allocation;
    } finally {
      if (any(asks) || any(constrained) || any(blacklisted) || any(unlisted)) {
        noteApp(id.getApplicationId());
      }
      lock.unlock();
    }
  }

  @Override
  protected void nodeUpdate(RMNode node) {
    super.nodeUpdate(node);
    if (changes.stopping.contains(node.getNodeID())) {
      changes.nodes.add(node.getNodeID());
      thread.wake();
    }
  }

  /**
   * Every end of a guaranteed container passes here. Hadoop ignores a release that comes while it resizes the
   * container's node, so it is asked whether the container has gone.
   */
  @Override
  protected void completedContainerInternal(RMContainer container, ContainerStatus status,
      RMContainerEventType event) {
    super.completedContainerInternal(container, status, event);
    if (isFollowed() && getRMContainer(container.getContainerId()) == null) {
      FiCaSchedulerNode node = getNode(container.getNodeId());
      boolean stopping = node != null && node.isValidContainer(container.getContainerId());
      changes.ended.add(new Changes.Ending(container.getContainerId(),
          event == RMContainerEventType.RELEASED || status.getExitStatus() == ContainerExitStatus.SUCCESS,
          stopping ? node.getNodeID() : null));
      thread.wake();
    }
    if (container.getContainerRequest() != null) {
      // Its AM never saw it, so our caller is about to ask for it again.
      noteApp(container.getApplicationAttemptId().getApplicationId());
    }
  }

  @Override
  public String moveApplication(ApplicationId app, String queue) throws YarnException {
    writeLock.lock();
    try {
      if (isActive()) {
        limits.beforeMove(app, getQueue(queue));
      }
      return super.moveApplication(app, queue);
    } finally {
      noteApp(app);
      changes.activation.set(true);
      writeLock.unlock();
    }
  }

  @Override
  public Priority updateApplicationPriority(Priority priority, ApplicationId app, SettableFuture<Object> future,
      UserGroupInformation user) throws YarnException {
    try {
      return super.updateApplicationPriority(priority, app, future, user);
    } finally {
      noteApp(app);
    }
  }

  /** Hadoop's own decisions pass here. While the engine is active, it may not reserve a node. */
  @Override
  @SuppressWarnings("rawtypes")
  public boolean tryCommit(Resource cluster, ResourceCommitRequest raw, boolean updatePending) {
    ResourceCommitRequest<?, ?> request = raw;
    writeLock.lock();
    try {
      if (isActive() && !request.getContainersToReserve().isEmpty() || !super.tryCommit(cluster, raw, updatePending)) {
        return false;
      }
      for (ContainerAllocationProposal<?, ?> proposal : request.getContainersToAllocate()) {
        RMContainer container = proposal.getAllocatedOrReservedContainer().getRmContainer();
        metrics.add(Metrics.Count.STOCK_DECISIONS, 1);
        if (isFollowed()) {
          changes.started.add(container);
          noteApp(container.getApplicationAttemptId().getApplicationId());
        }
      }
      return true;
    } finally {
      writeLock.unlock();
    }
  }

  /** Only Hadoop's scheduling threads call this, and they do nothing while the backlog looks full. */
  @Override
  public int getAsyncSchedulingPendingBacklogs() {
    if (!isActive()) {
      return super.getAsyncSchedulingPendingBacklogs();
    }
    LockSupport.parkNanos(STOCK_NAP_NANOS);
    return Integer.MAX_VALUE;
  }

  @Override
  public CSQueue getRootQueue() {
    return resolving.or(super.getRootQueue());
  }

  /** Hands the cluster to whoever decides in that mode. Needs the write lock. */
  void enter(Mode mode) {
    resolving.settle();
    metrics.mode = mode;
    monitors.letHadoopPreempt(!isActive());
    if (isActive()) {
      getAllNodes().stream().map(FiCaSchedulerNode::getReservedContainer).filter(Objects::nonNull)
          .forEach(this::killReservedContainer);
      Growth.refusePending(this);
    }
  }

  void exclusively(Runnable work) {
    writeLock.lock();
    try {
      work.run();
    } finally {
      writeLock.unlock();
    }
  }

  /** One of the engine's decisions. Needs the write lock. */
  boolean commit(ResourceCommitRequest<FiCaSchedulerApp, FiCaSchedulerNode> request) {
    // The commit takes it off again, whatever its outcome.
    request.getFirstAllocatedOrReservedContainer().getAllocatedOrReservedContainer().getSchedulerApplicationAttempt()
        .incUnconfirmedRes(request.getTotalAllocatedResource());
    return super.tryCommit(getClusterResource(), request, true);
  }

  DeferredResolve resolving() {
    return resolving;
  }

  private void noteApp(ApplicationId app) {
    if (isFollowed()) {
      changes.apps.add(app);
      thread.wake();
    }
  }

  private boolean isActive() {
    return metrics.mode == Mode.ACTIVE;
  }

  private boolean isFollowed() {
    return metrics.mode == Mode.ACTIVE || metrics.mode == Mode.SHADOW;
  }

  private static boolean any(List<?> items) {
    return items != null && !items.isEmpty();
  }
}
