package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.event.RMAppAttemptUnregistrationEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;

/** An ApplicationMaster: asks for containers, runs their tasks, and asks again for what is preempted or lost. */
final class PlayedApp {
  /** For how long the preempted tasks had run. */
  private static final String PREEMPTED_WORK = "preempted_work_ms";

  /** One request. Without `tasks`, each container runs one task and exits. */
  private static final class Stage {
    JsonNode request;
    int priority;
    int tasks;
    int begun;
    /** Tasks that lost their containers, which go before those not yet begun. */
    final Queue<Integer> reruns = new ArrayDeque<>();
    int done;
    int held;
    int asked;
    long readyAt = -1;

    int unstarted() {
      return tasks - begun + reruns.size();
    }

    boolean isDone() {
      return done == tasks;
    }
  }

  private static final class Worker {
    Stage stage;
    PlayedNode node;
    RMContainer container;
    boolean busy;
    int task;
    long taskBegan;
  }

  private final EmbeddedRm rm;
  private final Timeline time;
  private final Map<NodeId, PlayedNode> nodes;
  private final RMApp app;
  private final JsonNode spec;
  private final ObjectNode out;
  private final List<Stage> stages = new ArrayList<>();
  private final Map<ContainerId, Worker> workers = new LinkedHashMap<>();
  private final List<ContainerId> releases = new ArrayList<>();
  private List<String> unsentBlacklist;
  private RMAppAttempt attempt;
  private long finishAt = -1;

  PlayedApp(EmbeddedRm rm, Timeline time, Map<NodeId, PlayedNode> nodes, RMApp app, JsonNode spec, ObjectNode out) {
    this.rm = rm;
    this.time = time;
    this.nodes = nodes;
    this.app = app;
    this.spec = spec;
    this.out = out.put("preempted", 0).put("lost", 0).put(PREEMPTED_WORK, 0L);
    for (JsonNode request : spec.path("requests")) {
      if (request.has("running_on")) {
        throw new Cluster.Unsupported("containers that already run");
      }
      Stage stage = new Stage();
      stage.request = request;
      stage.priority = Requests.priority(request, stages.size());
      stage.tasks = request.path("tasks").asInt(request.path("count").asInt(1));
      stages.add(stage);
    }
  }

  /** Returns whether the application has finished. */
  boolean heartbeat() {
    RMAppAttempt current = app.getCurrentAppAttempt();
    if (current.getAppAttemptState() != RMAppAttemptState.RUNNING) {
      return false;
    }
    if (current != attempt) {
      start(current);
    }
    for (ContainerStatus status : attempt.pullJustFinishedContainers()) {
      forget(status.getContainerId(), status.getExitStatus());
    }
    allocate(List.of()).forEach(this::launch);
    if (finishAt < 0 && (!stages.isEmpty() || spec.has("linger_ms")) && stages.stream().allMatch(Stage::isDone)) {
      finishAt = time.after(spec.path("linger_ms").asLong());
    }
    if (finishAt >= 0 && time.now() >= finishAt) {
      finish();
      return true;
    }
    List<ResourceRequest> asks = changedAsks();
    if (!asks.isEmpty()) {
      allocate(asks);
    }
    return false;
  }

  void countContainers() {
    FiCaSchedulerApp scheduled = scheduled();
    out.put("containers", scheduled == null ? 0 : scheduled.getLiveContainers().size());
  }

  private FiCaSchedulerApp scheduled() {
    return rm.capacityScheduler().getApplicationAttempt(app.getCurrentAppAttempt().getAppAttemptId());
  }

  /** A new attempt has lost the last one's containers, but not its finished tasks. */
  private void start(RMAppAttempt current) {
    for (ContainerId id : List.copyOf(workers.keySet())) {
      forget(id, ((RMAppAttemptImpl) attempt).getAMContainerExitStatus());
    }
    stages.forEach(stage -> stage.asked = 0);
    releases.clear();
    unsentBlacklist = Requests.blacklist(spec);
    attempt = current;
    nodes.get(attempt.getMasterContainer().getNodeId()).launch(attempt.getMasterContainer().getId());
    if (!out.has("started_ms")) {
      out.put("started_ms", time.now());
    }
  }

  private void finish() {
    out.put("finished_ms", time.now());
    rm.post(new RMAppAttemptUnregistrationEvent(attempt.getAppAttemptId(), "", FinalApplicationStatus.SUCCEEDED, ""));
    rm.drain();
    nodes.get(attempt.getMasterContainer().getNodeId()).end(attempt.getMasterContainer().getId(), 0);
  }

  private List<Container> allocate(List<ResourceRequest> asks) {
    List<Container> granted = rm.capacityScheduler().allocate(attempt.getAppAttemptId(), asks, null,
        List.copyOf(releases), unsentBlacklist, null, new ContainerUpdates()).getContainers();
    releases.clear();
    unsentBlacklist = null;
    rm.drain();
    return granted == null ? List.of() : granted;
  }

  private List<ResourceRequest> changedAsks() {
    List<ResourceRequest> asks = new ArrayList<>();
    for (Stage stage : stages) {
      int room = stage.request.path("count").asInt(1) - stage.held;
      int wanted = isReady(stage) ? Math.min(stage.unstarted(), room) : 0;
      if (wanted != stage.asked) {
        stage.asked = wanted;
        Requests requests = new Requests(spec, scheduled(), nodes.values().stream().map(PlayedNode::rmNode).toList());
        asks.addAll(requests.of(stage.request, stage.priority, wanted));
      }
    }
    return asks;
  }

  private boolean isReady(Stage stage) {
    if (stage.readyAt < 0) {
      for (JsonNode earlier : stage.request.path("after")) {
        if (!stages.get(earlier.asInt()).isDone()) {
          return false;
        }
      }
      stage.readyAt = time.after(stage.request.path("after_ms").asLong());
    }
    return time.now() >= stage.readyAt;
  }

  private void launch(Container container) {
    Worker worker = new Worker();
    int priority = container.getPriority().getPriority();
    worker.stage = stages.stream().filter(stage -> stage.priority == priority).findFirst().orElseThrow();
    worker.node = nodes.get(container.getNodeId());
    worker.container = rm.capacityScheduler().getRMContainer(container.getId());
    worker.stage.asked--;
    worker.stage.held++;
    workers.put(container.getId(), worker);
    worker.node.launch(container.getId());
    takeTask(container.getId(), worker);
  }

  private void takeTask(ContainerId id, Worker worker) {
    Stage stage = worker.stage;
    if (stage.unstarted() == 0) {
      forget(id, ContainerExitStatus.SUCCESS);
      releases.add(id);
      return;
    }
    worker.task = stage.reruns.isEmpty() ? stage.begun++ : stage.reruns.remove();
    worker.busy = true;
    worker.taskBegan = time.now();
    JsonNode given = stage.request.get("duration_ms");
    if (given != null) {
      JsonNode duration = given.isArray() ? given.get(worker.task % given.size()) : given;
      time.at(time.now() + duration.asLong(), () -> endTask(id, worker));
    }
  }

  private void endTask(ContainerId id, Worker worker) {
    if (!workers.containsKey(id) || rm.capacityScheduler().getRMContainer(id) == null) {
      return;
    }
    worker.busy = false;
    worker.stage.done++;
    if (worker.stage.request.has("tasks")) {
      takeTask(id, worker);
    } else {
      forget(id, ContainerExitStatus.SUCCESS);
      worker.node.end(id, ContainerExitStatus.SUCCESS);
    }
  }

  private void forget(ContainerId id, int exitStatus) {
    Worker worker = workers.remove(id);
    if (worker == null) {
      return;
    }
    worker.stage.held--;
    if (!worker.busy) {
      return;
    }
    worker.stage.reruns.add(worker.task);
    if (exitStatus == ContainerExitStatus.PREEMPTED) {
      add("preempted", 1);
      add(PREEMPTED_WORK, worker.container.getFinishTime() - VirtualClock.EPOCH_MS - worker.taskBegan);
    } else {
      add("lost", 1);
    }
  }

  private void add(String counter, long more) {
    out.put(counter, out.get(counter).asLong() + more);
  }
}
