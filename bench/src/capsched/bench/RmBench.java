package capsched.bench;

import capsched.oracle.PluginMetrics;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;

/**
 * Measures a CapacityScheduler, or a subclass, inside a real ResourceManager. One driver thread plays every
 * NodeManager and ApplicationMaster.
 *
 * <p>Prints one JSON line for each of register, fill, churn and refresh, with the plugin's metrics if it is loaded.
 * Exits with 1 if the containers the applications received disagree with the scheduler's books, and 2 on bad
 * usage.
 */
public final class RmBench {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  /** Share of the vcores that one churn round gives back. */
  private static final double CHURN = 0.10;

  private final Options options;
  private final BenchRm rm = new BenchRm();
  private final int heartbeatMs;
  private final Cluster cluster;
  private final Demand demand;

  private RmBench(Options options) {
    this.options = options;
    Configuration conf = Settings.of(options, options.timedNodes < options.nodes ? 1 : options.leaves);
    boolean async = new CapacitySchedulerConfiguration(conf, false).getScheduleAynschronously();
    heartbeatMs = options.heartbeatMs >= 0 ? options.heartbeatMs : async ? 1000 : 0;
    cluster = new Cluster(rm, heartbeatMs);
    demand = new Demand(rm, cluster);
    rm.init(conf);
    rm.start();
  }

  public static void main(String[] args) {
    logWarningsOnly(); // Before any Hadoop class looks for an appender.
    int status = 0;
    try {
      new RmBench(new Options(args)).run();
    } catch (Options.UsageException e) {
      System.err.println("RmBench: " + e.getMessage());
      status = 2;
    } catch (Throwable e) {
      e.printStackTrace();
      status = 1;
    }
    System.exit(status);
  }

  private static void logWarningsOnly() {
    Logger root = Logger.getRootLogger();
    root.removeAllAppenders();
    root.addAppender(new ConsoleAppender(new PatternLayout("%p %c{1}: %m%n"), "System.err"));
    root.setLevel(Level.WARN);
  }

  private void run() throws Exception {
    register();
    if (options.phases.equals(List.of("register"))) {
      return;
    }
    demand.submit(options);
    fillOnce(options.seconds);
    churn(options.seconds); // Warms the JIT.
    if (options.phases.contains("fill")) {
      fill();
    }
    if (options.phases.contains("churn")) {
      print("churn", churn(options.seconds).put("least_share", cluster.leastShareOnceSettled(options.leaves)));
    }
    demand.checkBooks();
    if (options.phases.contains("refresh")) {
      refresh();
    }
  }

  private void register() throws Exception {
    if (options.timedNodes < options.nodes) {
      cluster.addNodes(options.nodes - options.timedNodes);
      rm.scheduler().reinitialize(Settings.of(options, options.leaves), rm.getRMContext());
    }
    Clock clock = new Clock();
    cluster.addNodes(options.timedNodes);
    double seconds = clock.seconds();
    print("register", JSON.objectNode().put("timed_nodes", options.timedNodes).put("seconds", seconds)
        .put("ms_per_node", seconds * 1e3 / options.timedNodes));
  }

  /** Fills the cluster up to five times, as the time box allows, and reports the median. */
  private void fill() {
    List<ObjectNode> runs = new ArrayList<>();
    Clock clock = new Clock();
    do {
      demand.empty();
      runs.add(fillOnce(options.seconds));
    } while (runs.size() < 5 && clock.seconds() < options.seconds * 0.75);
    runs.sort(Comparator.comparingDouble(run -> run.get("allocations_per_s").asDouble()));
    ObjectNode median = runs.get(runs.size() / 2);
    median.put("runs", runs.size());
    print("fill", median);
  }

  /** Times from the first ask until the cluster is full. Applications collect afterwards. */
  private ObjectNode fillOnce(double limit) {
    Meter meter = new Meter(rm);
    demand.askForAll();
    boolean full = cluster.heartbeatUntil(cluster::isFull, limit - meter.clock.seconds());
    return meter.stop().put("vcores_used", cluster.shareUsed()).put("reached_full", full);
  }

  /** Times whole cycles: applications collect, release and ask again; the scheduler refills. */
  private ObjectNode churn(double limit) {
    boolean startedFull = cluster.heartbeatUntil(cluster::isFull, 10 * limit); // A fill may have timed out.
    Meter meter = new Meter(rm);
    while (meter.clock.seconds() < limit) {
      demand.release(cluster.isFull() ? (long) (CHURN * cluster.vcores()) : 0);
      cluster.heartbeatUntil(cluster::isFull, limit - meter.clock.seconds());
    }
    return meter.stop().put("vcores_used", cluster.shareUsed()).put("started_full", startedFull);
  }

  /** Reloads the queues of the loaded cluster with one weight changed; reports the median. */
  private void refresh() throws Exception {
    List<Double> millis = new ArrayList<>();
    Clock phase = new Clock();
    do {
      Configuration conf = Settings.of(options, options.leaves);
      conf.set(Settings.CS + Settings.leafPath(0) + ".capacity", (2 + millis.size()) + "w");
      Clock clock = new Clock();
      rm.scheduler().reinitialize(conf, rm.getRMContext());
      millis.add(clock.seconds() * 1e3);
    } while (millis.size() < 5 && phase.seconds() < options.seconds / 2);
    millis.sort(null);
    print("refresh", JSON.objectNode().put("ms", millis.get(millis.size() / 2)).put("runs", millis.size()));
  }

  private void print(String phase, ObjectNode result) {
    ObjectNode line = JSON.objectNode().put("phase", phase).put("scheduler", rm.scheduler().getClass().getSimpleName())
        .put("nodes", options.nodes).put("leaves", options.leaves).put("apps", options.apps)
        .put("heartbeat_ms", heartbeatMs);
    line.setAll(result);
    PluginMetrics.read().ifPresent(metrics -> line.set("plugin", metrics));
    System.out.println(line);
  }
}
