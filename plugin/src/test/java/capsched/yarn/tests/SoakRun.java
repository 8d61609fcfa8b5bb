package capsched.yarn.tests;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Cluster;
import capsched.yarn.rig.Job;
import capsched.yarn.rig.PlayedNode;
import capsched.yarn.rig.Settings;
import capsched.yarn.rig.Submission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.junit.jupiter.api.Test;

/** Ten minutes of nodes, applications and containers that come and go. `scripts/plugin soak` runs it. */
class SoakRun extends PlayedClusterTest {
  private static final int SECONDS = Integer.getInteger("seconds", 600);
  private static final int SAMPLES = 60;
  private static final int NODES = 40;
  private static final int NODE_GB = 16;
  private static final int JOBS = 40;
  private static final int LARGE_GANG = 12;
  /** Words of the reasons for a hold, a lending limit and the wait for turnover. */
  private static final List<String> REASONS = List.of("is being held", "lending limits", "ending fast enough");
  /** The heap is the whole process's, and the JVM's own share of it moves. */
  private static final long FLAT_BYTES = 2 << 20;

  private final Random random = new Random(Long.getLong("seed", 1));
  private final List<Job> jobs = new ArrayList<>();
  private final List<Long> nativeBytes = new ArrayList<>();
  private final Map<String, Integer> reasonsSeen = new TreeMap<>();
  private Job largeGang;
  private int largeGangsStarted;
  private int submitted;
  private int nodesAdded;
  private int startedLate;

  @Test
  void booksStayEqualVetoesRareAndNativeMemoryFlat() throws Exception {
    Logger.getRootLogger().setLevel(Level.WARN);
    startCluster();
    long began = System.nanoTime();
    while (nativeBytes.size() < SAMPLES) {
      step();
      if ((System.nanoTime() - began) / 1e9 * SAMPLES / SECONDS > nativeBytes.size() + 1) {
        nativeBytes.add(cluster.count("NativeBytes"));
        System.out.printf("%d of %d: %s%n", nativeBytes.size(), SAMPLES, cluster.metrics());
      }
    }
    eventually(() -> assertThat(cluster.count("Containers")).as("containers in the engine's state")
        .isEqualTo(cluster.scheduler().getAllNodes().stream().mapToLong(SchedulerNode::getNumContainers).sum()));
    jobs.forEach(Job::kill);
    eventually(() -> assertThat(cluster.count("Containers")).isZero());
    cluster.settle();

    long warm = leastNativeBytes(SAMPLES / 4);
    long last = leastNativeBytes(SAMPLES * 3 / 4);
    System.out.printf("%d applications, %d nodes, %d late starts; native heap from %d to %d bytes; %s%n",
        submitted, nodesAdded, startedLate, warm, last, cluster.metrics());
    System.out.printf("%d large gangs started; reasons seen: %s%n", largeGangsStarted, reasonsSeen);
    cluster.assertEngineDecided();
    assertThat(reasonsSeen).containsOnlyKeys(REASONS);
    assertThat(largeGangsStarted).as("large gangs that started").isPositive();
    assertThat(cluster.count("Vetoes")).as("vetoes").isLessThan(cluster.count("Decisions") / 100);
    assertThat(last - warm).as("growth of the native heap").isLessThan(FLAT_BYTES);
  }

  /** Over a quarter of the run. A leak raises the floor, and the compiler's passing needs do not. */
  private long leastNativeBytes(int from) {
    return Collections.min(nativeBytes.subList(from, from + SAMPLES / 4));
  }

  private void startCluster() throws Exception {
    settings.preempting().site("capsched.audit.interval-ms", 1000)
        .site(YarnConfiguration.RM_MAX_COMPLETED_APPLICATIONS, 100)
        .site(YarnConfiguration.AM_SCHEDULING_NODE_BLACKLISTING_ENABLED, false)
        .capacity("root.queues", "a,b,c,d").leaf("a", "1w").leaf("b", "3w").leaf("c", "2w").leaf("d", "1w")
        .capacity("root.b.minimum-user-limit-percent", 25).capacity("root.c.ordering-policy", "fair")
        .capacity("root.auto-queue-creation-v2.enabled", true)
        .site(Settings.PREEMPTION + "natural_termination_factor", 0.2)
        .scheduler("capsched.root.d.lending-limit", "50%")
        .scheduler("capsched.root.a.capability", "[memory=200Gi]");
    start();
    while (nodes.size() < NODES) {
      addNode();
    }
  }

  /** One thing happens, to one application; now and then something happens to the cluster too. */
  private void step() throws Exception {
    jobs.removeIf(Job::hasEnded);
    if (jobs.size() < JOBS) {
      submit();
    }
    try {
      act(any(jobs));
    } catch (IllegalStateException refused) {
      if (!(ExceptionUtils.getRootCause(refused) instanceof YarnException)) { // Such as an AM that has been lost.
        throw refused;
      }
    }
    if (random.nextInt(200) == 0) {
      disturbNode();
    }
    if (random.nextInt(3000) == 0) {
      cluster.refresh(changed -> changed.leaf("a", 1 + random.nextInt(3) + "w"));
    }
    LockSupport.parkNanos(2_000_000);
  }

  private void submit() throws Exception {
    if (!jobs.contains(largeGang)) {
      largeGang = cluster.job(any(List.of("b", "c", "d"))).user("trainer")
          .tags("capsched.gang.min=" + LARGE_GANG, "capsched.gang.mode=hard", "capsched.gang.tier=1").submit();
      jobs.add(largeGang);
    }
    Submission submission = cluster.job(any(List.of("a", "b", "c", "root.made" + random.nextInt(3))))
        .user("user" + submitted++ % 500);
    if (random.nextInt(5) == 0) {
      submission.tags("capsched.gang.min=4", "capsched.gang.mode=soft", "capsched.gang.timeout=2");
    }
    jobs.add(submission.submit());
  }

  private void act(Job job) {
    String diagnostics = job.diagnostics();
    REASONS.stream().filter(diagnostics::contains).forEach(words -> reasonsSeen.merge(words, 1, Integer::sum));
    if (job.amAwaitsRegistration()) {
      job.register();
    } else if (job == largeGang) {
      actAsLargeGang(job);
    } else if (random.nextInt(100) == 0) {
      job.kill();
      jobs.remove(job);
    } else if (job.app().getState() == RMAppState.RUNNING) {
      List<Container> held = job.containers();
      List<Container> done = held.subList(0, random.nextInt(held.size() / 2 + 1));
      if (random.nextBoolean()) {
        job.release(done);
      } else {
        done.forEach(cluster::end);
      }
      ResourceRequest request = Job.request(random.nextInt(12));
      request.setCapability(Resource.newInstance((1 + job.id.getId() % 3) * Cluster.GB, 1));
      job.ask(request);
    }
  }

  /** It waits for as long as it takes, and ends once it has started. */
  private void actAsLargeGang(Job job) {
    if (job.app().getState() != RMAppState.RUNNING) {
      return;
    }
    if (job.containers().isEmpty()) {
      ResourceRequest request = Job.request(LARGE_GANG);
      request.setCapability(Resource.newInstance(NODE_GB / 4 * Cluster.GB, 1));
      job.ask(request);
    } else {
      largeGangsStarted++;
      job.kill();
      jobs.remove(job);
    }
  }

  /** One node at a time is unhealthy. Any may leave, at once or after its work, and new ones come. */
  private void disturbNode() throws Exception {
    PlayedNode node = any(nodes);
    nodes.forEach(each -> each.healthy = true);
    int fate = random.nextInt(8);
    if (fate < 4) {
      node.healthy = false;
      return;
    }
    if (fate < 6) {
      node.leave();
    } else if (fate == 6) {
      cluster.drain(node, 3);
    } else {
      drainUnhealthy(node);
    }
    nodes.remove(node);
    addNode();
  }

  /** Its containers start late, when the scheduler has already ended them and removed the node. */
  private void drainUnhealthy(PlayedNode node) {
    SchedulerNode known = cluster.scheduler().getNode(node.id);
    List<Container> late = known == null ? List.of()
        : known.getCopiedListOfRunningContainers().stream().map(RMContainer::getContainer).toList();
    node.healthy = false;
    cluster.drainUnhealthy(node, 3);
    late.forEach(node::run);
    startedLate += late.size();
  }

  private void addNode() throws Exception {
    nodes.add(cluster.addNode("/pod" + nodesAdded % 2 + "/rack" + nodesAdded++ / 10, NODE_GB));
  }

  private <T> T any(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
