package capsched.yarn;

import java.util.EnumSet;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAttemptAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAttemptRemovedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppRemovedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerExpiredSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeLabelsUpdateSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeRemovedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeResourceUpdateSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/** Knows what each of the scheduler's events changes in Hadoop's state. */
final class Events {
  /** Those in which Hadoop resolves the whole tree. */
  static final Set<SchedulerEventType> OF_NODES = EnumSet.of(SchedulerEventType.NODE_ADDED,
      SchedulerEventType.NODE_REMOVED, SchedulerEventType.NODE_RESOURCE_UPDATE, SchedulerEventType.NODE_LABELS_UPDATE);

  private Events() {}

  /** Hadoop applies a leaf's AM limit when an attempt comes or goes. Call it before the event, under the write lock. */
  static void prepare(SchedulerEvent event, CurrentLimits limits) {
    if (event instanceof AppAttemptAddedSchedulerEvent) {
      ApplicationAttemptId attempt = ((AppAttemptAddedSchedulerEvent) event).getApplicationAttemptId();
      limits.beforeArrival(attempt.getApplicationId());
    } else if (event instanceof AppAttemptRemovedSchedulerEvent) {
      ApplicationAttemptId attempt = ((AppAttemptRemovedSchedulerEvent) event).getApplicationAttemptID();
      limits.beforeLeaving(attempt.getApplicationId());
    }
  }

  /** Call it after the event, under the write lock. Ends of containers are noted where they happen. */
  static void note(SchedulerEvent event, CapacityScheduler scheduler, Changes changes) {
    switch (event.getType()) {
      case NODE_ADDED:
        NodeId added = ((NodeAddedSchedulerEvent) event).getAddedRMNode().getNodeID();
        changes.nodes.add(added);
        changes.started.addAll(scheduler.getNode(added).getCopiedListOfRunningContainers());
        break;
      case NODE_REMOVED:
        changes.nodes.add(((NodeRemovedSchedulerEvent) event).getRemovedRMNode().getNodeID());
        break;
      case NODE_RESOURCE_UPDATE:
        changes.nodes.add(((NodeResourceUpdateSchedulerEvent) event).getRMNode().getNodeID());
        break;
      case NODE_LABELS_UPDATE:
        changes.nodes.addAll(((NodeLabelsUpdateSchedulerEvent) event).getUpdatedNodeToLabels().keySet());
        break;
      case APP_ATTEMPT_ADDED:
        changes.apps.add(((AppAttemptAddedSchedulerEvent) event).getApplicationAttemptId().getApplicationId());
        break;
      case APP_ATTEMPT_REMOVED:
        changes.apps.add(((AppAttemptRemovedSchedulerEvent) event).getApplicationAttemptID().getApplicationId());
        break;
      case APP_REMOVED:
        changes.apps.add(((AppRemovedSchedulerEvent) event).getApplicationID());
        break;
      case CONTAINER_EXPIRED:
        ContainerExpiredSchedulerEvent expired = (ContainerExpiredSchedulerEvent) event;
        if (expired.isIncrease()) {
          changes.resized.add(expired.getContainerId().getApplicationAttemptId().getApplicationId());
        }
        return;
      case MANAGE_QUEUE:
        changes.limits.set(true);
        break;
      default:
        if (!Release.deletesQueue(event.getType())) {
          return;
        }
        changes.limits.set(true);
    }
    changes.activation.set(true);
  }
}
