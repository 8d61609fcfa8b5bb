package capsched.yarn.program;

import static capsched.yarn.rig.Program.capsched;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Hadoop;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Program;
import capsched.yarn.rig.Sandbox;
import capsched.yarn.rig.Settings;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The program reads a stock ResourceManager through its URL. */
class UrlTest {
  private LiveCluster cluster;

  @AfterEach
  void stop() {
    cluster.stop();
  }

  @Test
  @Tag("older-hadoop")
  void showEqualsTheManagersOwnFiguresBeforeAndAfterARefresh() throws Exception {
    boolean weights = !Hadoop.is33();
    Settings settings = Settings.stock().label("gpu", "a").capacity("root.a.maximum-capacity", 66.6);
    if (weights) {
      settings.leaf("a", "1w").leaf("b", "2w").capacity("root.a.accessible-node-labels.gpu.capacity", "1w")
          .capacity("root.b.auto-queue-creation-v2.enabled", true).capacity("queue-mappings", "u:bob:root.a")
          .capacity("root.b.auto-queue-creation-v2.template.capacity", "3w");
    } else {
      settings.managed("b", "made");
    }
    String made = weights ? "root.b.team.made" : "root.b.made";
    cluster = new LiveCluster(settings, 1, "/r1", "/r1", "/r2");
    cluster.label(cluster.node(2), "gpu");
    cluster.job(weights ? made : "made").start();
    assertShowEqualsHadoop();
    Program same = capsched("diff", cluster.webAddress(), cluster.folder, "--format", "json");
    assertThat(same.json().path("changes")).isEmpty();

    cluster.refresh(changed -> changed.leaf("a", weights ? "5w" : 20).leaf("b", weights ? "2w" : 80));
    assertShowEqualsHadoop();
    assertThat(diff(settings).json().path("changes").path(0).path("kind").asText()).isEqualTo("guarantee");
    assertThat(capsched("diff", cluster.webAddress(), "--without", "/r2").out()).contains("root.a* on gpu");
    assertThat(capsched("diff", cluster.webAddress(), write(settings), "--format", "mutation").err())
        .contains("no mutable store");
    Program replay = capsched("simulate", cluster.webAddress(), "--workload", cluster.webAddress(), "--format", "json");
    assertThat(replay.json().path("apps").findValuesAsText("queue")).containsExactly(made);
    if (!weights) {
      // Under a managed parent that shrinks, the leaf loses its capacity and keeps an application limit.
      cluster.refresh(changed -> changed.leaf("a", 60).leaf("b", 40));
      assertThat(capsched("show", cluster.webAddress()).out()).contains("LIVE_FIGURES_DIFFER");
    }
  }

  @Test
  void mutationTakesAMutableStoreToTheNewFile() throws Exception {
    Settings settings = Settings.stock().site(YarnConfiguration.SCHEDULER_CONFIGURATION_STORE_CLASS, "memory")
        .capacity("root.queues", "a,b,old").leaf("old", 0).capacity("root.old.state", "STOPPED")
        .capacity("root.b.maximum-capacity", 90).capacity("queue-mappings", "u:bob:b");
    cluster = new LiveCluster(settings, 1, "/r1");
    cluster.job("a").start().ask(2).awaitContainers(2);
    assertShowEqualsHadoop();

    Settings shrunk = settings.copy().capacity("root.a.maximum-capacity", 50);
    assertThat(diff(shrunk).codes()).contains("OVER_NEW_MAXIMUM");
    Settings nested = settings.copy().capacity("root.a.queues", "x").leaf("a.x", 100);
    assertThat(diff(nested).codes()).contains("QUEUE_NOT_STOPPED", "APPLICATIONS_RUNNING");

    Path next = write(Settings.stock().capacity("root.queues", "new,a,b").leaf("b", 55).leaf("new", 20)
        .capacity("root.new.queues", "x").leaf("new.x", 100).capacity("root.acl_administer_queue", " ")
        .capacity("root.new.x.acl_submit_applications", " r&d").capacity("node-locality-delay", 7))
        .resolve("capacity-scheduler.xml");
    Program body = capsched("diff", cluster.webAddress(), next, "--format", "mutation");
    assertThat(body.out()).as(body.err()).contains("<add-queue>", "<remove-queue>root.old</remove-queue>");
    assertThat(cluster.http("PUT", "/ws/v1/cluster/scheduler-conf", body.out()).statusCode()).isEqualTo(200);
    assertThat(capsched("export", cluster.webAddress()).out().split("<property>|</configuration>"))
        .containsExactlyInAnyOrder(capsched("export", next).out().split("<property>|</configuration>"));
    assertShowEqualsHadoop();

    cluster.http("PUT", "/ws/v1/cluster/scheduler-conf", """
        <sched-conf><update-queue><queue-name>root.a</queue-name>
        <params><entry><key>state</key><value>STOPPED</value></entry></params></update-queue></sched-conf>""");
    Program draining = diff(Settings.stock().capacity("root.queues", "new,b").leaf("new", 25)
        .capacity("root.new.queues", "x").leaf("new.x", 100));
    assertThat(draining.out()).contains("root.a is still DRAINING: it has 1 application");
    assertThat(draining.status()).isEqualTo(1);
  }

  private static Path write(Settings settings) throws Exception {
    Path folder = Sandbox.newFolder();
    settings.writeTo(folder);
    return folder;
  }

  private Program diff(Settings settings) throws Exception {
    return capsched("diff", cluster.webAddress(), write(settings), "--format", "json");
  }

  private void assertShowEqualsHadoop() throws Exception {
    Program show = capsched("show", cluster.webAddress() + "/cluster/scheduler", "--format", "json");
    assertThat(show.codes()).as(show.err()).contains("LIVE_SETTINGS").doesNotContain("LIVE_FIGURES_DIFFER");
    Map<String, String> ours = new TreeMap<>();
    for (JsonNode queue : show.json().path("queues")) {
      String path = queue.path("path").asText();
      ours.put(path, queue.path("maxApplications") + " " + queue.path("maxApplicationsPerUser"));
      queue.path("partitions").fields().forEachRemaining(label -> {
        JsonNode figures = label.getValue();
        ours.put(path + "/" + label.getKey(), figures.at("/min/memory-mb") + " " + figures.at("/min/vcores") + " "
            + figures.at("/max/memory-mb") + " " + figures.at("/max/vcores"));
      });
    }
    Map<String, String> theirs = new TreeMap<>();
    addFigures(Program.parse(cluster.get("/ws/v1/cluster/scheduler")).at("/scheduler/schedulerInfo"), "root", theirs);
    assertThat(theirs).hasSizeGreaterThanOrEqualTo(8);
    assertThat(ours).containsAllEntriesOf(theirs);
  }

  private static void addFigures(JsonNode queue, String path, Map<String, String> figures) {
    figures.put(path, queue.path("maxApplications") + " " + queue.path("maxApplicationsPerUser"));
    for (JsonNode label : queue.at("/capacities/queueCapacitiesByPartition")) {
      figures.put(path + "/" + label.path("partitionName").asText(), label.at("/effectiveMinResource/memory") + " "
          + label.at("/effectiveMinResource/vCores") + " " + label.at("/effectiveMaxResource/memory") + " "
          + label.at("/effectiveMaxResource/vCores"));
    }
    queue.at("/queues/queue").forEach(child ->
        addFigures(child, path + "." + child.path("queueName").asText().replaceAll(".*\\.", ""), figures));
  }
}
