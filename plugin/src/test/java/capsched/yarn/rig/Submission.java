package capsched.yarn.rig;

import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.ClientRMService;
import org.apache.hadoop.yarn.util.Records;

/** An application that is yet to be submitted. */
public final class Submission {
  private final Cluster cluster;
  private final ApplicationSubmissionContext context = Records.newRecord(ApplicationSubmissionContext.class);
  private final Map<String, String> environment = new HashMap<>();
  private String user = "alice";

  Submission(Cluster cluster, String queue) {
    this.cluster = cluster;
    context.setQueue(queue);
    context.setMaxAppAttempts(2);
    context.setResource(Resource.newInstance(Cluster.GB, 1));
  }

  public Submission user(String name) {
    user = name;
    return this;
  }

  public Submission tags(String... tags) {
    context.setApplicationTags(Set.of(tags));
    return this;
  }

  /** A variable in the AM's environment. */
  public Submission variable(String name, Object value) {
    environment.put(name, value.toString());
    return this;
  }

  public Submission priority(int priority) {
    context.setPriority(Priority.newInstance(priority));
    return this;
  }

  public Job submit() throws Exception {
    ClientRMService service = cluster.rm().getClientRMService();
    context.setApplicationId(service.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId());
    context.setAMContainerSpec(cluster.idleProcess(environment));
    UserGroupInformation.createRemoteUser(user).doAs(
        (PrivilegedExceptionAction<?>) () -> service.submitApplication(SubmitApplicationRequest.newInstance(context)));
    Job job = new Job(cluster, context.getApplicationId());
    cluster.jobs.add(job);
    return job;
  }

  /** Submits it, and waits for its AM to run. */
  public Job start() throws Exception {
    return submit().awaitAm();
  }
}
