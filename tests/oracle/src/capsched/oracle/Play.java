package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.factories.impl.pb.RecordFactoryPBImpl;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingMonitor;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.log4j.FileAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;

/** Plays each case's workload through time on a real ResourceManager, and says when each application ran. */
public final class Play {
  private static final long AM_HEARTBEAT_MS = 1000;
  private static final long LONGEST_MS = 48 * 3_600_000L;
  /** With no submission, event or task for this long, what is unfinished stays so. */
  private static final long STALL_MS = 3_600_000L;

  private final EmbeddedRm rm;
  private final Timeline time;
  /** Drawn as `capsched simulate --seed` does: the policy, then each node, then each AM at its submission. */
  private final Random phases = new Random(Long.parseLong(System.getenv().getOrDefault("SEED", "1")));
  private final Map<NodeId, PlayedNode> nodes = new LinkedHashMap<>();
  private final List<PlayedApp> played = new ArrayList<>();
  private int unfinished;

  private Play(EmbeddedRm rm, Timeline time) {
    this.rm = rm;
    this.time = time;
  }

  public static void main(String[] args) throws Exception {
    // Hadoop looks each record's class up by identity hash, and here those are all equal.
    FieldUtils.writeField(RecordFactoryPBImpl.get(), "cache",
        new ConcurrentSkipListMap<>(Comparator.<Class<?>, String>comparing(Class::getName)), true);
    Cases.answerAll(Play::answer);
  }

  private static void answer(Path dir, Path scratch, ObjectNode out) throws Exception {
    logInto(dir);
    JsonNode workload = Cases.read(dir.resolve("workload.json"));
    PlayedEngine.LastWarning warning = PlayedEngine.LastWarning.listen();
    VirtualClock clock = new VirtualClock();
    EmbeddedRm rm;
    try {
      rm = EmbeddedRm.bootWithMonitors(dir, Submitter.userGroups(workload.get("apps")), scratch);
    } catch (RuntimeException failure) {
      if (!Plugin.hasRefused(failure)) {
        throw failure;
      }
      out.put("verdict", "rejected").put("error", Cases.causes(failure));
      return;
    }
    try {
      rm.storeStateAtOnce();
      Play play = new Play(rm, new Timeline(clock));
      final PlayedEngine engine = Plugin.IS_LOADED ? play.takeOverEngine(clock, warning) : null;
      play.takeOverPreemption();
      play.startNodes(Cluster.register(rm, Cases.read(dir.resolve("cluster.json"))));
      workload.path("events").forEach(play::planEvent);
      play.planSubmissions(workload.get("apps"), out.putArray("apps"));
      play.run(Cases.read(dir.resolve("play.json")).path("until_ms").asLong(LONGEST_MS));
      if (engine != null) {
        out.put("preempts", Plugin.preemptionInterval(rm).isPresent()).set("plugin", engine.counters());
      }
      out.put("verdict", "accepted");
    } finally {
      clock.letGoOfMonotonic();
      rm.stop();
    }
  }

  /** In Hadoop's default level and layout. */
  private static void logInto(Path dir) throws IOException {
    Logger root = Logger.getRootLogger();
    root.removeAllAppenders();
    root.setLevel(Level.OFF);
    if (System.getenv("RM_LOG") != null) {
      root.setLevel(Level.toLevel(System.getenv("HADOOP_LOG"), Level.INFO));
      root.addAppender(
          new FileAppender(new PatternLayout("%d{ISO8601} %p %c: %m%n"), dir.resolve("rm.log").toString(), false));
    }
  }

  /** The engine's rounds of preemption count from its first turn, so that is up to one interval before the start. */
  private PlayedEngine takeOverEngine(VirtualClock clock, PlayedEngine.LastWarning warning) throws Exception {
    PlayedEngine engine = new PlayedEngine(rm, warning);
    clock.holdMonotonic();
    long first = Plugin.preemptionInterval(rm).map(interval -> firstRound(interval) - interval).orElse(0L);
    clock.setMonotonic(first);
    engine.catchUp(first);
    clock.setMonotonic(0);
    time.runBeside(engine);
    return engine;
  }

  private long firstRound(long interval) {
    return 1 + phases.nextLong(interval);
  }

  /** The policy would otherwise run in real time, on a thread of its own. */
  private void takeOverPreemption() {
    SchedulingMonitor monitor = rm.capacityScheduler().getSchedulingMonitorManager().getAvailableSchedulingMonitor();
    if (monitor != null) {
      monitor.stop();
      long interval = monitor.getSchedulingEditPolicy().getMonitoringInterval();
      time.every(firstRound(interval), interval, () -> {
        try {
          monitor.invokePolicy();
        } catch (RuntimeException failure) {
          // Hadoop's own thread does no more about it either.
          Logger.getLogger(Play.class).error("the round of preemption failed", failure);
        }
        rm.drain();
      });
    }
  }

  private void startNodes(List<RMNode> registered) {
    long interval = rm.getConfig().getLong(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS,
        YarnConfiguration.DEFAULT_RM_NM_HEARTBEAT_INTERVAL_MS);
    for (RMNode node : registered) {
      PlayedNode manager = new PlayedNode(rm, node);
      nodes.put(node.getNodeID(), manager);
      time.every(phases.nextLong(interval), interval, manager::heartbeat);
    }
  }

  private void planEvent(JsonNode event) {
    List<PlayedNode> named = nodes.values().stream().filter(node -> node.isAt(event.path("node").asText())).toList();
    if (named.isEmpty()) {
      throw new Cluster.Unsupported("an event that is not about nodes that run at the start");
    }
    NodeState state = NodeState.valueOf(event.path("state").asText());
    time.at(event.path("at_ms").asLong(), () -> named.forEach(node -> node.become(state)));
  }

  /** The results are in the file's order, and the ids in that of the submissions. */
  private void planSubmissions(JsonNode apps, ArrayNode results) {
    ToLongFunction<Integer> submitted = position -> apps.get(position).path("submit_ms").asLong();
    for (int position : IntStream.range(0, apps.size()).boxed().sorted(Comparator.comparingLong(submitted)).toList()) {
      int serial = unfinished++;
      results.addObject();
      time.at(submitted.applyAsLong(position), () -> results.set(position, submit(apps.get(position), serial)));
    }
  }

  private ObjectNode submit(JsonNode spec, int serial) {
    Submitter submitter = new Submitter(rm);
    ObjectNode result = submitter.submit(spec, serial, GangTags.of(spec));
    if (!result.has("queue")) {
      unfinished--;
      return result;
    }
    PlayedApp app = new PlayedApp(rm, time, nodes, submitter.app(serial), spec, result);
    played.add(app);
    time.repeat(time.now() + phases.nextLong(AM_HEARTBEAT_MS), AM_HEARTBEAT_MS, () -> {
      boolean finished = app.heartbeat();
      unfinished -= finished ? 1 : 0;
      return !finished;
    });
    return result;
  }

  private void run(long end) {
    time.runUntil(end, () -> unfinished > 0 && time.quietMs() < STALL_MS);
    // The last AM's node has yet to report its end, which the log should have.
    time.runUntil(Math.min(end, time.now() + 3 * AM_HEARTBEAT_MS), () -> true);
    played.forEach(PlayedApp::countContainers);
  }
}
