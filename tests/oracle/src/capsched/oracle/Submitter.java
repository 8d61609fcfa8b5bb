package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.PrivilegedExceptionAction;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;

/** Submits a workload's applications, as a client does. An application's serial is its place in the workload. */
final class Submitter {
  /** The number of attempts that stands for yarn.resourcemanager.am.max-attempts. */
  private static final int SITE_DECIDES = 0;
  private final EmbeddedRm rm;

  Submitter(EmbeddedRm rm) {
    this.rm = rm;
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
    return submit(app, serial, Set.of());
  }

  ObjectNode submit(JsonNode app, int serial, Set<String> tags) {
    ObjectNode out = JsonNodeFactory.instance.objectNode().put("name", app.path("name").asText("app"));
    Resource master = app.has("master") ? Cluster.resource(app.get("master")) : Resource.newInstance(1024, 1);
    ApplicationSubmissionContext context = ApplicationSubmissionContext.newInstance(id(serial),
        out.get("name").asText(), app.path("queue").asText("default"), null,
        ContainerLaunchContext.newInstance(null, null, null, null, null, null), false, true, SITE_DECIDES, master);
    context.setApplicationType(app.path("type").asText("YARN"));
    context.setApplicationTags(tags);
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
      return out.put("verdict", "rejected").put("error", Cases.causes(refused));
    }
    rm.drain();
    if (app(serial).getState() == RMAppState.NEW) {
      return out.put("verdict", "rejected").put("error", "an exception leaves the application NEW for ever");
    }
    RMApp submitted = await(serial, RMAppState.ACCEPTED);
    if (submitted.getState() == RMAppState.FAILED) {
      return out.put("verdict", "rejected").put("error", submitted.getDiagnostics().toString());
    }
    CSQueue queue = (CSQueue) rm.capacityScheduler().getSchedulerApplications().get(id(serial)).getQueue();
    return out.put("verdict", "accepted").put("queue", queue.getQueuePath());
  }

  /** Waits for the state, or failure: the state store may answer on a thread of its own. */
  RMApp await(int serial, RMAppState state) {
    RMApp app = app(serial);
    long deadline = System.nanoTime() + 10_000_000_000L;
    while (app.getState() != state && app.getState() != RMAppState.FAILED) {
      if (rm.storesAtOnce() || System.nanoTime() > deadline) {
        throw new IllegalStateException("application stuck in " + app.getState());
      }
      LockSupport.parkNanos(100_000);
      rm.drain();
    }
    return app;
  }

  RMApp app(int serial) {
    return rm.getRMContext().getRMApps().get(id(serial));
  }

  static ApplicationId id(int serial) {
    return ApplicationId.newInstance(1, serial + 1);
  }
}
