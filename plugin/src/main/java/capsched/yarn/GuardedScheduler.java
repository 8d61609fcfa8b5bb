package capsched.yarn;

import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeCleanContainerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/**
 * A node that is drained while unhealthy goes on reporting, though the scheduler has removed it and ended its
 * containers. If one of those starts or grows there, Hadoop dereferences null and exits. This has it stopped instead.
 */
abstract class GuardedScheduler extends CapacityScheduler {
  /** The node whose heartbeat the dispatcher's thread is handling. */
  private NodeId reporting;

  @Override
  protected void nodeUpdate(RMNode node) {
    reporting = node.getNodeID();
    super.nodeUpdate(node);
  }

  @Override
  protected void containerLaunchedOnNode(ContainerId container, SchedulerNode node) {
    if (node == null) {
      stopContainer(container);
    } else {
      super.containerLaunchedOnNode(container, node);
    }
  }

  @Override
  protected void containerIncreasedOnNode(ContainerId container, SchedulerNode node, Container reported) {
    if (node == null) {
      stopContainer(container);
    } else {
      super.containerIncreasedOnNode(container, node, reported);
    }
  }

  private void stopContainer(ContainerId container) {
    rmContext.getDispatcher().getEventHandler().handle(new RMNodeCleanContainerEvent(reporting, container));
  }
}
