package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.eventually;
import static capsched.yarn.rig.Waiting.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.PreemptionMessage;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.apache.hadoop.yarn.server.resourcemanager.ApplicationMasterService;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;

/** A submitted application. Its AM's process idles, and the test speaks for it to the AMs' service. */
public final class Job {
  /** A call of the AMs' protocol. */
  private interface Call<T> {
    T on(ApplicationMasterService service) throws IOException, YarnException;
  }

  public final ApplicationId id;
  /** The containers that the AM has been asked to give back. */
  public final Set<ContainerId> noticed = new HashSet<>();
  /** The exit status of each container that has ended. */
  public final Map<ContainerId, Integer> ended = new HashMap<>();
  /** Why requests to change a container were refused. */
  public final List<String> updateErrors = new ArrayList<>();
  /** In the last reply. */
  private Resource headroom;
  private final Cluster cluster;
  private final Map<ContainerId, Container> running = new LinkedHashMap<>();
  private final NMTokenCache tokens = new NMTokenCache();
  private int responseId;

  Job(Cluster cluster, ApplicationId id) {
    this.cluster = cluster;
    this.id = id;
  }

  /** A request for containers of 1 GB anywhere, at priority 1. */
  public static ResourceRequest request(int count) {
    return ResourceRequest.newInstance(Priority.newInstance(1), ResourceRequest.ANY,
        Resource.newInstance(Cluster.GB, 1), count);
  }

  public RMApp app() {
    return cluster.rm().getRMContext().getRMApps().get(id);
  }

  public Container am() {
    return app().getCurrentAppAttempt().getMasterContainer();
  }

  /** As the web UI and the REST API show them. */
  public String diagnostics() {
    return app().createAndGetApplicationReport(null, true).getDiagnostics();
  }

  public boolean hasEnded() {
    return Set.of(RMAppState.FINISHED, RMAppState.FAILED, RMAppState.KILLED).contains(app().getState());
  }

  public boolean amAwaitsRegistration() {
    RMAppAttempt attempt = app().getCurrentAppAttempt();
    return attempt != null && attempt.getAppAttemptState() == RMAppAttemptState.LAUNCHED;
  }

  /** Waits for an AM that has not registered with this ResourceManager, and registers it. */
  public Job awaitAm() {
    eventually(() -> assertThat(amAwaitsRegistration()).as("the AM is launched; %s", diagnostics()).isTrue());
    register();
    eventually(() -> assertThat(app().getState()).isEqualTo(RMAppState.RUNNING));
    return this;
  }

  public void register() {
    asAm(service ->
        service.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("localhost", 0, "")));
    responseId = 0;
  }

  /** Sets how many more containers are wanted. */
  public Job ask(int count) {
    return ask(request(count));
  }

  public Job ask(ResourceRequest... requests) {
    return send(AllocateRequest.newBuilder().askList(List.of(requests)).build());
  }

  public Job release(List<Container> containers) {
    List<ContainerId> ids = containers.stream().map(Container::getId).toList();
    ids.forEach(running::remove);
    return send(AllocateRequest.newBuilder().releaseList(ids).build());
  }

  /** One heartbeat. The containers in the reply are launched. */
  public Job send(AllocateRequest request) {
    request.setResponseId(responseId);
    AllocateResponse response = asAm(service -> service.allocate(request));
    responseId = response.getResponseId();
    headroom = response.getAvailableResources();
    response.getNMTokens().forEach(token -> tokens.setToken(token.getNodeId().toString(), token.getToken()));
    for (Container container : response.getAllocatedContainers()) {
      running.put(container.getId(), unchecked(() -> {
        cluster.launch(container, tokens);
        return container;
      }));
    }
    response.getUpdateErrors().forEach(error -> updateErrors.add(error.getReason()));
    response.getUpdatedContainers().forEach(
        update -> running.replace(update.getContainer().getId(), update.getContainer()));
    for (ContainerStatus status : response.getCompletedContainersStatuses()) {
      running.remove(status.getContainerId());
      ended.put(status.getContainerId(), status.getExitStatus());
    }
    PreemptionMessage message = response.getPreemptionMessage();
    if (message != null && message.getContract() != null) {
      message.getContract().getContainers().forEach(container -> noticed.add(container.getId()));
    }
    return this;
  }

  /** After a heartbeat, the containers that run, apart from the AM's. */
  public List<Container> containers() {
    ask();
    return List.copyOf(running.values());
  }

  /** After a heartbeat. */
  public long headroomGb() {
    return ask().headroom.getMemorySize() / Cluster.GB;
  }

  public List<Container> awaitContainers(int count) {
    eventually(() -> assertThat(containers().size()).as("containers of %s; %s", id, diagnostics()).isEqualTo(count));
    return List.copyOf(running.values());
  }

  /** Waits for so many containers, and sees that the engine adds none. */
  public List<Container> settleAt(int count) {
    awaitContainers(count);
    cluster.settle();
    List<Container> containers = containers();
    assertThat(containers).as("containers of %s", id).hasSize(count);
    return containers;
  }

  /** Waits for the plugin to say why the job waits, in these words. */
  public void awaitReason(String words) {
    eventually(() -> assertThat(diagnostics()).contains("capsched: waiting:").contains(words));
  }

  /** A job whose AM runs succeeds, and any other is killed. */
  public FinalApplicationStatus finish() {
    cluster.jobs.remove(this);
    RMApp app = app();
    if (app.getState() == RMAppState.RUNNING) {
      eventually(() -> assertThat(asAm(service -> service.finishApplicationMaster(FinishApplicationMasterRequest
          .newInstance(FinalApplicationStatus.SUCCEEDED, "", ""))).getIsUnregistered()).isTrue());
      cluster.end(am());
    } else {
      kill();
    }
    eventually(() -> assertThat(hasEnded()).isTrue());
    return app.getFinalApplicationStatus();
  }

  public void kill() {
    cluster.jobs.remove(this);
    unchecked(() -> cluster.rm().getClientRMService().forceKillApplication(KillApplicationRequest.newInstance(id)));
  }

  private <T> T asAm(Call<T> call) {
    ApplicationAttemptId attempt = app().getCurrentAppAttempt().getAppAttemptId();
    UserGroupInformation user = UserGroupInformation.createRemoteUser(attempt.toString());
    user.addTokenIdentifier(new AMRMTokenIdentifier(attempt,
        cluster.rm().getRMContext().getAMRMTokenSecretManager().getMasterKey().getMasterKey().getKeyId()));
    return unchecked(() ->
        user.doAs((PrivilegedExceptionAction<T>) () -> call.on(cluster.rm().getApplicationMasterService())));
  }
}
