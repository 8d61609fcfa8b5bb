package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;

/** Says what Hadoop makes of each case's configuration, and where its workload settles. */
public final class Oracle {
  private Oracle() {}

  public static void main(String[] args) throws Exception {
    logAt(System.getenv("HADOOP_LOG"));
    Cases.answerAll(Oracle::judge);
  }

  private static void logAt(String level) {
    Logger.getRootLogger().setLevel(level == null ? Level.OFF : Level.toLevel(level));
    if (level != null) {
      Logger.getRootLogger().addAppender(new ConsoleAppender(new SimpleLayout(), "System.err"));
    }
  }

  private static void judge(Path dir, Path scratch, ObjectNode out) throws Exception {
    JsonNode cluster = Cases.read(dir.resolve("cluster.json"));
    JsonNode workload = Cases.read(dir.resolve("workload.json"));
    JsonNode apps = workload.path("apps");
    boolean isRefresh = Files.isDirectory(dir.resolve("before"));
    String stage = "start";
    EmbeddedRm rm = null;
    try {
      List<RMNode> nodes;
      try {
        rm = EmbeddedRm.boot(isRefresh ? dir.resolve("before") : dir, Submitter.userGroups(apps), scratch);
        stage = "nodes";
        nodes = Cluster.register(rm, cluster);
        if (isRefresh) {
          stage = "refresh";
          rm.refresh(dir);
        }
      } catch (Exception | StackOverflowError refused) {
        out.put("verdict", "rejected").put("stage", stage).put("error", Cases.causes(refused));
        return;
      }
      out.put("verdict", "accepted").set("queues", QueueReport.queues(rm.capacityScheduler()));
      out.put("calculator", rm.capacityScheduler().getResourceCalculator().getClass().getSimpleName());
      out.set("warnings", QueueReport.warnings(rm.capacityScheduler()));
      if (apps.size() > 0) {
        try (EngineGate gate = new EngineGate(rm)) {
          Workload played = new Workload(rm, nodes, Cases.read(dir.resolve("heartbeats.json")));
          out.set("apps", played.settle(apps, workload.path("events"), dir, gate));
        }
        PluginMetrics.read().ifPresent(metrics -> out.set("plugin", metrics));
      }
    } finally {
      if (rm != null) {
        rm.stop();
      }
    }
    trySubmissions(dir, cluster, scratch, out);
  }

  /** Each submission meets a fresh ResourceManager, so none sees a queue that another created. */
  private static void trySubmissions(Path dir, JsonNode cluster, Path scratch, ObjectNode out) throws Exception {
    JsonNode submissions = Cases.read(dir.resolve("submissions.json"));
    if (submissions.size() == 0) {
      return;
    }
    ArrayNode results = out.putArray("submissions");
    for (JsonNode app : submissions) {
      Path own = scratch.resolve("submission" + results.size());
      EmbeddedRm rm = EmbeddedRm.boot(dir, Submitter.userGroups(List.of(app)), own);
      try {
        Cluster.register(rm, cluster);
        ObjectNode result = new Submitter(rm).submit(app, 0);
        if (result.has("queue") && QueueReport.queues(rm.capacityScheduler()).size() > out.get("queues").size()) {
          rm.updateFromRoot();
          result.set("queues", QueueReport.queues(rm.capacityScheduler()));
        }
        results.add(result);
      } finally {
        rm.stop();
      }
    }
  }
}
