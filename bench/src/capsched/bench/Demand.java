package capsched.bench;

import java.util.ArrayList;
import java.util.List;

/** All the applications, and what they do together. */
final class Demand {
  private final BenchRm rm;
  private final Cluster cluster;
  private final List<App> apps = new ArrayList<>();
  private int appCursor;

  Demand(BenchRm rm, Cluster cluster) {
    this.rm = rm;
    this.cluster = cluster;
  }

  void submit(Options options) throws Exception {
    for (int i = 0; i < options.apps; i++) {
      apps.add(new App(rm, options, i));
      cluster.sendDueHeartbeats();
    }
    cluster.await("applications to start", () -> apps.stream().allMatch(App::isRunning));
  }

  void askForAll() {
    for (App app : apps) {
      app.exchange(0, app.demand);
      cluster.sendDueHeartbeats();
    }
  }

  /** Applications take turns to collect, give back half and ask again, until that many vcores are free. */
  void release(long vcores) {
    long toFree = vcores;
    for (int visited = 0; toFree > 0 && visited < apps.size(); visited++) {
      App app = apps.get(appCursor++ % apps.size());
      app.collect();
      int count = (app.held.size() + 1) / 2;
      app.exchange(count, app.demand - (app.held.size() - count));
      toFree -= (long) count * app.size.getVirtualCores();
      cluster.sendDueHeartbeats();
    }
  }

  /** Withdraws all asks and gives back everything but the ApplicationMasters. */
  void empty() {
    withdrawAsks();
    for (App app : apps) {
      app.collect();
      app.exchange(app.held.size(), 0);
      cluster.sendDueHeartbeats();
    }
    cluster.await("reservations to clear", () -> rm.metrics().getReservedContainers() == 0);
    rm.drain();
  }

  private void withdrawAsks() {
    for (App app : apps) {
      app.exchange(0, 0);
      cluster.sendDueHeartbeats();
    }
    cluster.heartbeatUntil(() -> false, 0.05); // Lets decisions in flight land.
    rm.drain();
  }

  void checkBooks() {
    withdrawAsks();
    long held = 0;
    for (App app : apps) {
      app.collect();
      held += App.MASTER.getVirtualCores() + (long) app.held.size() * app.size.getVirtualCores();
    }
    long onNodes = 0;
    for (Node node : cluster.nodes) {
      long used = rm.scheduler().getNode(node.id).getAllocatedResource().getVirtualCores();
      require(used <= Node.SIZE.getVirtualCores(), "node " + node.id + " is overcommitted");
      onNodes += used;
    }
    long inQueues = rm.metrics().getAllocatedVirtualCores();
    require(held == onNodes && held == inQueues,
        "vcores differ: applications " + held + ", nodes " + onNodes + ", queues " + inQueues);
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalStateException(problem);
    }
  }
}
