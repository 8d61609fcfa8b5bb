package capsched.yarn.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capsched.yarn.rig.Cluster;
import capsched.yarn.rig.Job;
import capsched.yarn.rig.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the engine does not model works through Hadoop, or is refused by name. */
class UnmodelledTest extends PlayedClusterTest {
  @ParameterizedTest
  @CsvSource({
      "yarn.resourcemanager.reservation-system.enable, true",
      "yarn.scheduler.capacity.multi-node-placement-enabled, true",
      "yarn.resourcemanager.placement-constraints.handler, scheduler",
      "yarn.scheduler.app-placement-allocator.class, com.example.Allocator"})
  void settingIsRefusedAtStart(String key, String value) {
    settings.site(key, value);
    assertThatThrownBy(this::start).hasStackTraceContaining(key);
  }

  @ParameterizedTest
  @CsvSource({
      "yarn.scheduler.capacity.ordering-policy.priority-utilization.underutilized-preemption.enabled, true",
      Settings.PREEMPTION + "preemption-to-balance-queue-after-satisfied.enabled, true",
      Settings.PREEMPTION + "conservative-drf, true",
      Settings.PREEMPTION + "intra-queue-preemption.conservative-drf, false"})
  void preemptionSettingIsRefusedAtARefreshAndAtStart(String key, String value) throws Exception {
    settings.preempting().capacity("resource-calculator", DominantResourceCalculator.class.getName());
    start("/r1");
    assertThatThrownBy(() -> cluster.refresh(changed -> changed.scheduler(key, value)))
        .hasStackTraceContaining("capsched refuses: " + key);
    cluster.job("a").start();
    cluster.assertEngineDecided();
    stop();

    settings.site(key, value);
    assertThatThrownBy(this::start).hasStackTraceContaining("capsched refuses: " + key);
  }

  @ParameterizedTest
  @CsvSource({
      "yarn.scheduler.capacity.multi-node-placement-enabled, true, false",
      "yarn.resourcemanager.placement-constraints.handler, scheduler, disabled"})
  void settingThatOnlyARestartEndsIsRefusedUntilThen(String key, String value, String off) throws Exception {
    settings.scheduler("capsched.mode", "shadow").site(key, value);
    start("/r1");
    assertThatThrownBy(() -> cluster.refresh(changed -> changed.scheduler("capsched.mode", "active").site(key, off)))
        .hasStackTraceContaining("capsched refuses: " + key);
  }

  @Test
  void shadowAllowsItUntilARefreshAsksForActive() throws Exception {
    settings.scheduler("capsched.mode", "shadow").site(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER, "scheduler");
    start("/r1");
    assertThatThrownBy(() -> cluster.refresh(changed -> changed.scheduler("capsched.mode", "active")))
        .hasStackTraceContaining(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER);
    cluster.job("a").start();
    assertThat(cluster.mode()).isEqualTo("shadow");
  }

  @Test
  void schedulingRequestIsRefusedInTheReply() throws Exception {
    start("/r1");
    Job job = cluster.job("b").start();
    assertThatThrownBy(() -> job.send(constrained())).hasStackTraceContaining("SchedulingRequest");
    job.ask(1).awaitContainers(1);
    cluster.assertEngineDecided();
  }

  @Test
  void placementProcessorsContainersReachTheEngine() throws Exception {
    settings.site(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER, "placement-processor");
    start("/r1");
    Job job = cluster.job("b").start();
    job.send(constrained()).awaitContainers(1);
    job.ask(3).settleAt(3);
    assertBooksAgree(4);
  }

  @Test
  void shrunkContainerLeavesRoomForAnother() throws Exception {
    start("/r1");
    ResourceRequest large = Job.request(1);
    large.setCapability(Resource.newInstance(3 * Cluster.GB, 1));
    Job job = cluster.job("b").start().ask(large);
    job.send(resize(job.awaitContainers(1).get(0), ContainerUpdateType.DECREASE_RESOURCE, 1));
    job.ask(3).settleAt(3);
    assertBooksAgree(4);
  }

  @Test
  void growingAContainerIsRefusedInTheReply() throws Exception {
    start("/r1");
    Job job = cluster.job("b").start().ask(1);
    job.send(resize(job.awaitContainers(1).get(0), ContainerUpdateType.INCREASE_RESOURCE, 2));
    assertThat(job.updateErrors).singleElement().asString().contains("capsched");
    job.ask(3).settleAt(3);
    cluster.assertEngineDecided();
  }

  private void assertBooksAgree(long containers) {
    assertThat(cluster.metrics())
        .containsAllEntriesOf(Map.of("Containers", containers, "AuditFailures", 0L, "Fallbacks", 0L));
  }

  private static AllocateRequest constrained() {
    return AllocateRequest.newBuilder().schedulingRequests(List.of(SchedulingRequest.newBuilder()
        .allocationRequestId(7).priority(Priority.newInstance(2)).allocationTags(Set.of("worker"))
        .resourceSizing(ResourceSizing.newInstance(1, Resource.newInstance(Cluster.GB, 1))).build())).build();
  }

  private static AllocateRequest resize(Container container, ContainerUpdateType type, int gigabytes) {
    Resource size = Resource.newInstance(gigabytes * Cluster.GB, 1);
    return AllocateRequest.newBuilder().updateRequests(List.of(
        UpdateContainerRequest.newInstance(container.getVersion(), container.getId(), type, size, null))).build();
  }
}
