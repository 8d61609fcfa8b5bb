package capsched.yarn;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.resource.Resources;

/** An application that the engine knows. */
final class SentApp {
  private static final String WAITING = "capsched: waiting: ";

  final ApplicationId id;
  final long number;
  FiCaSchedulerApp attempt;
  List<Ask> asks = Collections.emptyList();
  private final String name;
  private final RMApp submitted;
  private final Declaration declaration;
  /** The attempt whose diagnostics show our words, if any. */
  private RMAppAttempt explained;

  SentApp(ApplicationId id, long number, RMApp submitted) {
    this.id = id;
    this.number = number;
    this.submitted = submitted;
    name = id.toString();
    declaration = new Declaration(submitted);
  }

  /** Whether Hadoop's limits on AMs and on parallel applications let it run. */
  boolean isActivated() {
    return !attempt.isStopped() && LeafAccess.activated(LeafAccess.of(attempt)).contains(attempt);
  }

  void writeTo(Batch batch, boolean activated, Collection<String> blacklist) {
    asks = attempt.isStopped() ? Collections.emptyList() : Ask.allOf(attempt);
    ApplicationSubmissionContext context = submitted == null ? null : submitted.getApplicationSubmissionContext();
    boolean managed = context != null && !context.getUnmanagedAM();
    String amLabel = attempt.getAppAMNodePartitionName();
    String label = context == null ? null : context.getNodeLabelExpression();
    batch.text(name).number(attempt.getApplicationAttemptId().getAttemptId())
        .text(LeafAccess.of(attempt).getQueuePath()).text(attempt.getUser())
        .number(attempt.getPriority() == null ? 0 : attempt.getPriority().getPriority())
        .flag(activated).flag(awaitsAm())
        .resource(managed ? attempt.getAMResource(amLabel) : Resources.none()).text(amLabel)
        .text(label != null ? label : LeafAccess.of(attempt).getDefaultNodeLabelExpression());
    declaration.writeTo(batch);
    batch.texts(blacklist).number(asks.size());
    asks.forEach(ask -> ask.writeTo(batch));
  }

  boolean awaitsAm() {
    return submitted != null && attempt.isWaitingForAMContainer();
  }

  /** Shows why it waits in its diagnostics. The empty text takes that away. */
  void explain(String reason) {
    if (explained != null && reason.isEmpty()) {
      explained.updateAMLaunchDiagnostics(null);
    }
    explained = reason.isEmpty() || submitted == null ? null : submitted.getCurrentAppAttempt();
    if (explained != null) {
      explained.updateAMLaunchDiagnostics(WAITING + reason);
    }
  }
}
