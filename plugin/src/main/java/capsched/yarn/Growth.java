package capsched.yarn;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.UpdateContainerError;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.exceptions.YarnRuntimeException;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Refuses requests that would make a running container take more room, which the engine does not model. */
final class Growth {
  private static final String REASON =
      "capsched does not increase or promote running containers; ask for a new container";

  private Growth() {}

  /** Takes them out of `updates`; the AM's reply lists them as errors. */
  static void refuse(ContainerUpdates updates, FiCaSchedulerApp attempt) {
    refuse(updates.getIncreaseRequests(), attempt);
    refuse(updates.getPromotionRequests(), attempt);
  }

  /** The same for those that Hadoop took before the engine was active. */
  static void refusePending(CapacityScheduler scheduler) {
    scheduler.getSchedulerApplications().values().stream().map(SchedulerApplication::getCurrentAppAttempt)
        .filter(Objects::nonNull).forEach(attempt -> refusePending(attempt, scheduler));
  }

  private static void refusePending(FiCaSchedulerApp attempt, CapacityScheduler scheduler) {
    for (SchedulerRequestKey key : attempt.getSchedulerKeys()) {
      RMContainer container = key.getContainerToUpdate() == null ? null
          : scheduler.getRMContainer(key.getContainerToUpdate());
      if (container != null) {
        Resource size = Resources.add(container.getAllocatedResource(),
            attempt.getPendingAsk(key, ResourceRequest.ANY).getPerAllocationResource());
        refuse(UpdateContainerRequest.newInstance(container.getContainer().getVersion(), container.getContainerId(),
            ContainerUpdateType.INCREASE_RESOURCE, size, null), attempt);
      }
    }
  }

  private static void refuse(List<UpdateContainerRequest> requests, FiCaSchedulerApp attempt) {
    requests.forEach(request -> refuse(request, attempt));
    requests.clear();
  }

  /** Hadoop has no public way to add to the errors of a reply. */
  private static void refuse(UpdateContainerRequest request, FiCaSchedulerApp attempt) {
    try {
      Method add = SchedulerApplicationAttempt.class.getDeclaredMethod("addToUpdateContainerErrors",
          UpdateContainerError.class);
      add.setAccessible(true);
      add.invoke(attempt, UpdateContainerError.newInstance(REASON, request));
    } catch (ReflectiveOperationException e) {
      throw new YarnRuntimeException(REASON, e);
    }
  }
}
