package capsched.yarn.rig;

import java.util.Map;

/** Starts a cluster with the plugin, runs a job, and keeps the web UI up until a line or the end of input comes. */
public final class Demo {
  private Demo() {}

  public static void main(String[] args) throws Exception {
    try {
      run();
    } catch (Exception | AssertionError failure) {
      failure.printStackTrace();
      System.exit(1); // Hadoop's threads would keep the JVM alive.
    }
    System.exit(0);
  }

  private static void run() throws Exception {
    System.out.println("Starting a ResourceManager with the plugin, and three NodeManagers");
    Settings settings = WordCount.withShuffle(new Settings()).site("capsched.audit.interval-ms", 10_000)
        .capacity("root.a.user-limit-factor", 1);
    LiveCluster cluster = new LiveCluster(settings, 1, "/rack1", "/rack1", "/rack2");
    System.out.println("Web UI: " + cluster.webAddress() + "/cluster/scheduler");
    System.out.println("Logs:   " + cluster.folder.getParent());

    System.out.println("Counting words with MapReduce; the two maps are a gang in one rack");
    WordCount.run(cluster, Map.of("mapreduce.job.tags", WordCount.MAPS_IN_ONE_RACK), "to be or", "not to be")
        .forEach(line -> System.out.println("  " + line));
    System.out.printf("Containers placed by the engine: %d, by stock Hadoop: %d; gangs: %d%n",
        cluster.count("Decisions"), cluster.count("StockDecisions"), cluster.count("Gangs"));

    Job waiting = cluster.job("a").start().ask(6);
    System.out.println("Another job is waiting. To see why, run in a second terminal:");
    System.out.println("  capsched why " + waiting.id + " " + cluster.webAddress());

    System.out.println("Press Enter to stop the cluster");
    System.in.read();
    cluster.endJobs();
    cluster.stop();
  }
}
