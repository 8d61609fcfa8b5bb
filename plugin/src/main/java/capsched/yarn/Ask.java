package capsched.yarn;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.NodeType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.PendingAsk;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.AppPlacementAllocator;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;

/** The requests of one priority and request id, as they were sent to the engine. */
final class Ask {
  final SchedulerRequestKey key;
  final Resource size;
  final String label;
  private final int count;
  private final boolean relax;
  private final List<ResourceRequest> places = new ArrayList<>();

  private Ask(SchedulerRequestKey key, PendingAsk pending, AppPlacementAllocator<?> requests) {
    this.key = key;
    size = pending.getPerAllocationResource();
    count = pending.getCount();
    label = requests.getPrimaryRequestedNodePartition();
    relax = requests.canDelayTo(ResourceRequest.ANY);
    requests.getResourceRequests().forEach((name, request) -> {
      if (!name.equals(ResourceRequest.ANY) && request.getNumContainers() > 0) {
        places.add(request);
      }
    });
  }

  /** Those that still want containers, in the order in which they are served. */
  static List<Ask> allOf(FiCaSchedulerApp attempt) {
    List<Ask> asks = new ArrayList<>(2);
    for (SchedulerRequestKey key : attempt.getSchedulerKeys()) {
      AppPlacementAllocator<?> requests = attempt.getAppPlacementAllocator(key);
      PendingAsk pending = requests == null ? PendingAsk.ZERO : requests.getPendingAsk(ResourceRequest.ANY);
      if (pending.getCount() > 0 && key.getContainerToUpdate() == null) {
        asks.add(new Ask(key, pending, requests));
      }
    }
    return asks;
  }

  /** The closest that it asks to be, which Hadoop's statistics set against what it gets. */
  NodeType locality() {
    for (ResourceRequest place : places) {
      if (!place.getResourceName().startsWith("/")) {
        return NodeType.NODE_LOCAL;
      }
    }
    return places.isEmpty() ? NodeType.OFF_SWITCH : NodeType.RACK_LOCAL;
  }

  void writeTo(Batch batch) {
    batch.number(key.getPriority().getPriority()).number(key.getAllocationRequestId()).resource(size).text(label)
        .number(count).flag(relax).number(places.size());
    for (ResourceRequest place : places) {
      batch.text(place.getResourceName()).number(place.getNumContainers()).flag(place.getRelaxLocality());
    }
  }
}
