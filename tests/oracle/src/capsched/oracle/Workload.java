package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;

/** Plays masters, then requests, reloads and the ends of lifetimes, and reports where containers settle. */
final class Workload {
  private static final int QUIET_ROUNDS = 3;
  private static final long HORIZON_MS = 100_000;
  private final EmbeddedRm rm;
  private final List<RMNode> nodes;
  private final Random jitter;

  /** With a seed in `heartbeats`, the nodes report in a new random order in each round. */
  Workload(EmbeddedRm rm, List<RMNode> nodes, JsonNode heartbeats) {
    this.rm = rm;
    this.nodes = nodes;
    this.jitter = heartbeats.has("seed") ? new Random(heartbeats.get("seed").asLong()) : null;
  }

  /** The value of hadoop.user.group.static.mapping.overrides for these applications' users. */
  static String userGroups(Iterable<JsonNode> apps) {
    StringJoiner users = new StringJoiner(";");
    for (JsonNode app : apps) {
      StringJoiner groups = new StringJoiner(",");
      app.path("groups").forEach(group -> groups.add(group.asText()));
      users.add(app.get("user").asText() + "=" + groups);
    }
    return users.toString();
  }

  ObjectNode submit(JsonNode app, int serial) {
    ObjectNode out = JsonNodeFactory.instance.objectNode().put("name", app.path("name").asText("app"));
    Resource master = app.has("master") ? Cluster.resource(app.get("master")) : Resource.newInstance(1024, 1);
    ApplicationSubmissionContext context = ApplicationSubmissionContext.newInstance(id(serial),
        out.get("name").asText(), app.path("queue").asText("default"), null,
        ContainerLaunchContext.newInstance(null, null, null, null, null, null), false, true, 1, master);
    if (app.has("priority")) {
      context.setPriority(Priority.newInstance(app.get("priority").asInt()));
    }
    if (app.has("label")) {
      context.setNodeLabelExpression(app.get("label").asText());
    }
    try {
      UserGroupInformation.createRemoteUser(app.get("user").asText()).doAs((PrivilegedExceptionAction<Object>)
          () -> rm.getClientRMService().submitApplication(SubmitApplicationRequest.newInstance(context)));
    } catch (Exception refused) {
      return out.put("verdict", "rejected").put("error", Oracle.causes(refused));
    }
    rm.drain();
    if (rm.getRMContext().getRMApps().get(id(serial)).getState() == RMAppState.NEW) {
      return out.put("verdict", "rejected").put("error", "an exception leaves the application NEW for ever");
    }
    RMApp submitted = await(serial, RMAppState.ACCEPTED);
    if (submitted.getState() == RMAppState.FAILED) {
      return out.put("verdict", "rejected").put("error", submitted.getDiagnostics().toString());
    }
    CSQueue queue = (CSQueue) rm.capacityScheduler().getSchedulerApplications().get(id(serial)).getQueue();
    return out.put("verdict", "accepted").put("queue", queue.getQueuePath());
  }

  /** Waits for the state, or failure: the state store answers on a thread of its own. */
  private RMApp await(int serial, RMAppState state) {
    RMApp app = rm.getRMContext().getRMApps().get(id(serial));
    long deadline = System.nanoTime() + 10_000_000_000L;
    while (app.getState() != state && app.getState() != RMAppState.FAILED) {
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException("application stuck in " + app.getState());
      }
      LockSupport.parkNanos(100_000);
      rm.drain();
    }
    return app;
  }

  ArrayNode settle(JsonNode apps, JsonNode events, Path dir, EngineGate gate) throws Exception {
    ArrayNode out = JsonNodeFactory.instance.arrayNode();
    for (int i = 0; i < apps.size(); i++) {
      out.add(submit(apps.get(i), i));
    }
    heartbeatUntilQuiet(apps.size(), gate);
    for (int i = 0; i < apps.size(); i++) {
      if (containers(i) > 0) {
        await(i, RMAppState.RUNNING);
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
    List<String> blacklist = new ArrayList<>();
    app.path("blacklist").forEach(name -> blacklist.add(name.asText()));
    rm.capacityScheduler().allocate(attempt.getApplicationAttemptId(), Requests.of(app, nodes), null, List.of(),
        blacklist, null, new ContainerUpdates());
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
      RMApp app = rm.getRMContext().getRMApps().get(id(i));
      Long end = attempt(i) == null ? null : app.getApplicationTimeouts().get(ApplicationTimeoutType.LIFETIME);
      if (end != null && end - app.getSubmitTime() <= HORIZON_MS) {
        expiring.computeIfAbsent(end - app.getSubmitTime(), lifetime -> new ArrayList<>()).add(i);
      }
    }
    return expiring;
  }

  /** What Hadoop's lifetime monitor does, without the wait. */
  private void kill(int serial) {
    rm.post(new RMAppEvent(id(serial), RMAppEventType.KILL, "its lifetime is over"));
    await(serial, RMAppState.KILLED);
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
    return rm.capacityScheduler().getApplicationAttempt(ApplicationAttemptId.newInstance(id(serial), 1));
  }

  private static ApplicationId id(int serial) {
    return ApplicationId.newInstance(1, serial + 1);
  }
}
