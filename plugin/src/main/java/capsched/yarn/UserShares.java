package capsched.yarn;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractUsersManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.UsersManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ContainerAllocationProposal;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ResourceCommitRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.SchedulerContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerNode;
import org.apache.hadoop.yarn.util.resource.ResourceCalculator;
import org.apache.hadoop.yarn.util.resource.Resources;

/** The two places where Hadoop's test of a user's share would veto what the engine means. Needs the write lock. */
final class UserShares {
  private UserShares() {}

  /** Commits one container. Hadoop's leaf cannot be asked without that test, so its others are made here. */
  static boolean commitPastShare(NativeScheduler scheduler,
      ResourceCommitRequest<FiCaSchedulerApp, FiCaSchedulerNode> request) {
    ContainerAllocationProposal<FiCaSchedulerApp, FiCaSchedulerNode> proposal =
        request.getFirstAllocatedOrReservedContainer();
    SchedulerContainer<FiCaSchedulerApp, FiCaSchedulerNode> container = proposal.getAllocatedOrReservedContainer();
    FiCaSchedulerApp attempt = container.getSchedulerApplicationAttempt();
    FiCaSchedulerNode node = container.getSchedulerNode();
    CSQueue leaf = LeafAccess.of(attempt);
    ResourceCalculator calculator = scheduler.getResourceCalculator();
    Resource size = request.getTotalAllocatedResource();
    Resource used = leaf.getQueueResourceUsage().getUsed(node.getPartition());
    return scheduler.getApplicationAttempt(attempt.getApplicationAttemptId()) == attempt
        && attempt.getAppSchedulingInfo()
            .checkAllocation(proposal.getAllocationLocalityType(), node, container.getSchedulerRequestKey())
        && Resources.fitsIn(calculator, size, node.getUnallocatedResource())
        && Resources.fitsIn(calculator, Resources.add(used, size), leaf.getEffectiveMaxCapacity(node.getPartition()))
        && leaf.getParent().accept(scheduler.getClusterResource(), request)
        && attempt.apply(scheduler.getClusterResource(), request, true);
  }

  /**
   * Hadoop does not count a user as active who has no activated application, unless that user had one when another
   * of theirs asked. The engine never does, and this makes Hadoop agree. Returns whether there was such a user.
   */
  static boolean dropIdleUsers(NativeScheduler scheduler, CSQueue leaf) {
    AbstractUsersManager users = leaf.getAbstractUsersManager();
    int before = users.getNumActiveUsers();
    scheduler.getSchedulerApplications().forEach((id, app) -> {
      UsersManager.User user = app.getQueue() == leaf ? LeafAccess.user(leaf, app.getUser()) : null;
      if (user != null && user.getActiveApplications() <= 0) {
        users.deactivateApplication(app.getUser(), id);
      }
    });
    return users.getNumActiveUsers() < before;
  }
}
