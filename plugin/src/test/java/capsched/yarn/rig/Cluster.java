package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.NativeScheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ExitUtil;
import org.apache.hadoop.yarn.api.protocolrecords.MoveApplicationAcrossQueuesRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshQueuesRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/** A real ResourceManager with the plugin, as its admin sees it. Subclasses supply the nodes. */
public abstract class Cluster {
  /** The memory of every AM and, unless a test says otherwise, of every other container. */
  public static final int GB = 1024;

  public final Path folder = Sandbox.newFolder();
  final Settings settings;
  final List<Job> jobs = new CopyOnWriteArrayList<>();
  private final PluginLog log = new PluginLog();
  private Map<String, Long> marked = Map.of();
  private long allocatedAtMark;

  Cluster(Settings settings) {
    this.settings = settings.copy();
    // Hadoop keeps these in static fields, which would outlive the last cluster.
    QueueMetrics.clearQueueMetrics();
    DefaultMetricsSystem.shutdown();
    DefaultMetricsSystem.setMiniClusterMode(true);
    YarnAuthorizationProvider.destroy();
    ExitUtil.disableSystemExit();
    log.open();
  }

  /** The active one. */
  public abstract ResourceManager rm();

  /** What a container of the tests runs until it is ended. */
  abstract ContainerLaunchContext idleProcess(Map<String, String> environment);

  abstract void launch(Container container, NMTokenCache tokens) throws Exception;

  /** Makes the container's process exit. */
  abstract void end(Container container);

  public void stop() {
    log.close();
  }

  public CapacityScheduler scheduler() {
    return (CapacityScheduler) rm().getResourceScheduler();
  }

  public Submission job(String queue) {
    return new Submission(this, queue);
  }

  /** Ends every job, and waits for their containers to go. */
  public void endJobs() {
    jobs.forEach(Job::finish);
    eventually(() -> assertThat(scheduler().getAllNodes()).allMatch(node -> node.getNumContainers() == 0));
  }

  /** Writes the settings of the start, with these changes, and refreshes the queues. */
  public void refresh(Consumer<Settings> changes) throws IOException, YarnException {
    Settings changed = settings.copy();
    changes.accept(changed);
    changed.writeTo(folder);
    rm().getRMContext().getRMAdminService().refreshQueues(RefreshQueuesRequest.newInstance());
  }

  public void move(Job job, String queue) throws YarnException {
    // Hadoop counts a moved container as allocated again.
    allocatedAtMark += scheduler().getApplicationAttempt(job.am().getId().getApplicationAttemptId())
        .getLiveContainers().size();
    rm().getClientRMService().moveApplicationAcrossQueues(
        MoveApplicationAcrossQueuesRequest.newInstance(job.id, queue));
  }

  public void label(NodeId node, String label) throws IOException {
    label(node, label, true);
  }

  public void label(NodeId node, String label, boolean exclusive) throws IOException {
    RMNodeLabelsManager labels = rm().getRMContext().getNodeLabelManager();
    labels.addToCluserNodeLabels(List.of(NodeLabel.newInstance(label, exclusive)));
    labels.replaceLabelsOnNode(Map.of(node, Set.of(label)));
    eventually(() -> assertThat(scheduler().getNode(node).getPartition()).isEqualTo(label));
  }

  public String rackOf(Container container) {
    return scheduler().getNode(container.getNodeId()).getRackName();
  }

  public long guaranteeGb(String queue) {
    return scheduler().getQueue(queue).getEffectiveCapacity("").getMemorySize() / GB;
  }

  public List<String> log() {
    return log.lines;
  }

  private MetricsRecord metricsRecord() {
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    ((NativeScheduler) scheduler()).metrics().getMetrics(collector, true);
    return collector.getRecords().get(0);
  }

  public Map<String, Long> metrics() {
    Map<String, Long> values = new TreeMap<>();
    metricsRecord().metrics().forEach(metric -> values.put(metric.name(), metric.value().longValue()));
    return values;
  }

  /** A metric's rise since the last mark. */
  public long count(String metric) {
    return metrics().get(metric) - marked.getOrDefault(metric, 0L);
  }

  public void mark() {
    marked = metrics();
    allocatedAtMark = allocatedByHadoopsCount();
  }

  private long allocatedByHadoopsCount() {
    QueueMetrics root = scheduler().getRootQueueMetrics();
    return root.getAggregateAllocatedContainers() + rm().getRMContext().getNodeLabelManager().getClusterNodeLabelNames()
        .stream().mapToLong(label -> root.getPartitionQueueMetrics(label).getAggregateAllocatedContainers()).sum();
  }

  public String mode() {
    return metricsRecord().tags().stream().filter(tag -> tag.name().equals("Mode")).findAny().orElseThrow().value();
  }

  /** Returns once the engine has looked at the state again and again, so that what it did not place, it would not. */
  public void settle() {
    long audits = count("Audits");
    eventually(() -> assertThat(count("Audits")).as("audits").isGreaterThanOrEqualTo(audits + 3));
  }

  /** Since the last mark, every container in Hadoop's own count was the engine's decision, and the two states agree. */
  public void assertEngineDecided() {
    assertThat(mode()).as("the mode, after %s", log()).isEqualTo("active");
    eventually(() -> assertThat(count("Decisions")).as("decisions").isPositive()
        .isEqualTo(allocatedByHadoopsCount() - allocatedAtMark));
    for (String metric : List.of("StockDecisions", "Fallbacks", "AuditFailures", "LimitDifferences")) {
      assertThat(count(metric)).as("%s, after %s", metric, log()).isZero();
    }
  }
}
