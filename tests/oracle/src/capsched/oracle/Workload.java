package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;

/** Plays masters, then requests, reloads and the ends of lifetimes, and reports where containers settle. */
final class Workload {
  private static final int QUIET_ROUNDS = 3;
  private static final long HORIZON_MS = 100_000;
  private final EmbeddedRm rm;
  private final Submitter submitter;
  private final List<RMNode> nodes;
  private final Random jitter;

  /** With a seed in `heartbeats`, the nodes report in a new random order in each round. */
  Workload(EmbeddedRm rm, List<RMNode> nodes, JsonNode heartbeats) {
    this.rm = rm;
    this.submitter = new Submitter(rm);
    this.nodes = nodes;
    this.jitter = heartbeats.has("seed") ? new Random(heartbeats.get("seed").asLong()) : null;
  }

  ArrayNode settle(JsonNode apps, JsonNode events, Path dir, EngineGate gate) throws Exception {
    ArrayNode out = JsonNodeFactory.instance.arrayNode();
    for (int i = 0; i < apps.size(); i++) {
      out.add(submitter.submit(apps.get(i), i));
    }
    heartbeatUntilQuiet(apps.size(), gate);
    for (int i = 0; i < apps.size(); i++) {
      if (containers(i) > 0) {
        submitter.await(i, RMAppState.RUNNING);
        ask(apps.get(i), attempt(i));
      }
    }
    heartbeatUntilQuiet(apps.size(), gate);
    for (JsonNode event : events) {
      reload(event, dir);
      heartbeatUntilQuiet(apps.size(), gate);
    }
    for (List<Integer> expired : byShortLifetime(apps.size()).values()) {
      expired.forEach(this::kill);
      heartbeatUntilQuiet(apps.size(), gate);
    }
    for (int i = 0; i < apps.size(); i++) {
      ((ObjectNode) out.get(i)).put("containers", containers(i));
    }
    return out;
  }

  private void ask(JsonNode app, FiCaSchedulerApp attempt) {
    rm.capacityScheduler().allocate(attempt.getApplicationAttemptId(), new Requests(app, attempt, nodes).all(), null,
        List.of(), Requests.blacklist(app), null, new ContainerUpdates());
  }

  private void reload(JsonNode event, Path dir) throws Exception {
    if (!event.has("reload")) {
      throw new Cluster.Unsupported("events of nodes");
    }
    try {
      rm.refresh(dir.resolve(event.get("reload").asText()));
    } catch (IOException | YarnException refused) {
      // The old queues stay, and the workload goes on in them.
      rm.drain();
    }
  }

  /** By the lifetime that Hadoop gave them, in milliseconds. */
  private Map<Long, List<Integer>> byShortLifetime(int appCount) {
    Map<Long, List<Integer>> expiring = new TreeMap<>();
    for (int i = 0; i < appCount; i++) {
      RMApp app = submitter.app(i);
      Long end = attempt(i) == null ? null : app.getApplicationTimeouts().get(ApplicationTimeoutType.LIFETIME);
      if (end != null && end - app.getSubmitTime() <= HORIZON_MS) {
        expiring.computeIfAbsent(end - app.getSubmitTime(), lifetime -> new ArrayList<>()).add(i);
      }
    }
    return expiring;
  }

  /** What Hadoop's lifetime monitor does, without the wait. */
  private void kill(int serial) {
    rm.post(new RMAppEvent(Submitter.id(serial), RMAppEventType.KILL, "its lifetime is over"));
    submitter.await(serial, RMAppState.KILLED);
  }

  /** A delay ends after as many missed chances as there are nodes, and a round may give only one. */
  private void heartbeatUntilQuiet(int appCount, EngineGate gate) {
    int quiet = 0;
    int last = -1;
    while (quiet < nodes.size() + QUIET_ROUNDS) {
      List<RMNode> round = new ArrayList<>(nodes);
      if (jitter != null) {
        Collections.shuffle(round, jitter);
      }
      for (RMNode node : round) {
        rm.post(new NodeUpdateSchedulerEvent(node));
        rm.drain();
      }
      gate.letThrough();
      rm.drain();
      int total = 0;
      for (int i = 0; i < appCount; i++) {
        total += containers(i);
      }
      quiet = total == last ? quiet + 1 : 0;
      last = total;
    }
  }

  private int containers(int serial) {
    FiCaSchedulerApp attempt = attempt(serial);
    return attempt == null ? 0 : attempt.getLiveContainers().size();
  }

  private FiCaSchedulerApp attempt(int serial) {
    return rm.capacityScheduler().getApplicationAttempt(ApplicationAttemptId.newInstance(Submitter.id(serial), 1));
  }
}
