package capsched.bench;

import java.security.PrivilegedExceptionAction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;

/** A simulated ApplicationMaster that wants {@code demand} containers of one size, anywhere. */
final class App {
  static final Resource MASTER = Resource.newInstance(2048, 1);
  private static final int[][] SIZES = {{2048, 1}, {4096, 1}, {8192, 2}, {16384, 4}};
  private static final int MEAN_VCORES = 2;
  private static final int USERS_PER_LEAF = 5;
  /** What all applications want, as a multiple of the cluster. */
  private static final long DEMAND = 2;

  final Resource size;
  final int demand;
  final ArrayDeque<ContainerId> held = new ArrayDeque<>();
  private final BenchRm rm;
  private final ApplicationAttemptId attempt;

  App(BenchRm rm, Options options, int index) throws Exception {
    this.rm = rm;
    demand = (int) Math.max(1, DEMAND * options.nodes * Node.SIZE.getVirtualCores() / MEAN_VCORES / options.apps);
    int leaf = index % options.leaves;
    int seat = index / options.leaves;
    int[] shape = SIZES[(leaf + seat) % SIZES.length];
    size = Resource.newInstance(shape[0], shape[1]);
    ApplicationId id =
        ApplicationId.newInstance(ResourceManager.getClusterTimeStamp(), index + 1);
    attempt = ApplicationAttemptId.newInstance(id, 1);
    SubmitApplicationRequest request = SubmitApplicationRequest.newInstance(
        ApplicationSubmissionContext.newInstance(id, "bench", Settings.leafPath(leaf),
            Priority.newInstance(0),
            ContainerLaunchContext.newInstance(null, null, null, null, null, null),
            false, true, 1, Resource.newInstance(MASTER)));
    UserGroupInformation.createRemoteUser("user" + seat % USERS_PER_LEAF).doAs(
        (PrivilegedExceptionAction<?>) () -> rm.getClientRMService().submitApplication(request));
  }

  private RMAppAttempt rmAttempt() {
    return rm.getRMContext().getRMApps().get(attempt.getApplicationId()).getCurrentAppAttempt();
  }

  boolean isRunning() {
    return rmAttempt() != null && rmAttempt().getAppAttemptState() == RMAppAttemptState.RUNNING;
  }

  void collect() {
    allocate(new ArrayList<>(), List.of());
    rmAttempt().pullJustFinishedContainers();
  }

  /** Releases the oldest containers and sets the number still wanted. */
  void exchange(int releaseCount, int wanted) {
    List<ContainerId> released = new ArrayList<>();
    while (released.size() < releaseCount) {
      released.add(held.remove());
    }
    List<ResourceRequest> asks = new ArrayList<>();
    asks.add(ResourceRequest.newInstance(Priority.newInstance(1), ResourceRequest.ANY,
        Resource.newInstance(size), Math.max(0, wanted), true, ""));
    allocate(asks, released);
  }

  private void allocate(List<ResourceRequest> asks, List<ContainerId> released) {
    rm.scheduler().allocate(attempt, asks, null, released, null, null, new ContainerUpdates())
        .getContainers().forEach(container -> held.add(container.getId()));
  }
}
