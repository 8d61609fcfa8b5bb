package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.ExitUtil;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;

/** Reads case folders, one per line, and prints what Hadoop makes of each as one JSON line. */
public final class Oracle {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Oracle() {}

  public static void main(String[] args) throws Exception {
    ExitUtil.disableSystemExit();
    logAt(System.getenv("HADOOP_LOG"));
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Path scratch = Files.createTempDirectory("oracle");
      ObjectNode out = JSON.createObjectNode().put("hadoop", VersionInfo.getVersion());
      try {
        judge(Path.of(line).toAbsolutePath(), scratch, out);
      } catch (Throwable failure) {
        out.put("verdict", "oracle-failed").put("error", causes(failure));
      } finally {
        FileUtil.fullyDelete(scratch.toFile());
      }
      System.out.println(JSON.writeValueAsString(out));
    }
    Runtime.getRuntime().halt(0);
  }

  private static void logAt(String level) {
    Logger.getRootLogger().setLevel(level == null ? Level.OFF : Level.toLevel(level));
    if (level != null) {
      Logger.getRootLogger().addAppender(new ConsoleAppender(new SimpleLayout(), "System.err"));
    }
  }

  private static void judge(Path dir, Path scratch, ObjectNode out) throws Exception {
    JsonNode cluster = read(dir.resolve("cluster.json"));
    JsonNode workload = read(dir.resolve("workload.json"));
    JsonNode apps = workload.path("apps");
    boolean isRefresh = Files.isDirectory(dir.resolve("before"));
    String stage = "start";
    EmbeddedRm rm = null;
    try {
      List<RMNode> nodes;
      try {
        rm = EmbeddedRm.boot(isRefresh ? dir.resolve("before") : dir, Workload.userGroups(apps), scratch);
        stage = "nodes";
        nodes = Cluster.register(rm, cluster);
        if (isRefresh) {
          stage = "refresh";
          rm.refresh(dir);
        }
      } catch (Exception | StackOverflowError refused) {
        out.put("verdict", "rejected").put("stage", stage).put("error", causes(refused));
        return;
      }
      out.put("verdict", "accepted").set("queues", QueueReport.queues(rm.capacityScheduler()));
      out.put("calculator", rm.capacityScheduler().getResourceCalculator().getClass().getSimpleName());
      out.set("warnings", QueueReport.warnings(rm.capacityScheduler()));
      if (!apps.isEmpty()) {
        try (EngineGate gate = new EngineGate(rm)) {
          Workload played = new Workload(rm, nodes, read(dir.resolve("heartbeats.json")));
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
    JsonNode submissions = read(dir.resolve("submissions.json"));
    if (submissions.isEmpty()) {
      return;
    }
    ArrayNode results = out.putArray("submissions");
    for (JsonNode app : submissions) {
      Path own = scratch.resolve("submission" + results.size());
      EmbeddedRm rm = EmbeddedRm.boot(dir, Workload.userGroups(List.of(app)), own);
      try {
        ObjectNode result = new Workload(rm, Cluster.register(rm, cluster), JSON.missingNode()).submit(app, 0);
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

  private static JsonNode read(Path file) throws Exception {
    return Files.exists(file) ? JSON.readTree(file.toFile()) : JSON.createObjectNode();
  }

  /** The innermost cause, which is the one that names the fault. */
  static String causes(Throwable failure) {
    while (failure.getCause() != null && failure.getCause() != failure) {
      failure = failure.getCause();
    }
    return failure.getClass().getSimpleName() + ": " + failure.getMessage();
  }
}
