package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.ShuffleHandler;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;

/** A MapReduce job made of Hadoop's own mapper and reducer. */
public final class WordCount {
  /** Tags that make two maps a gang. MapReduce asks for maps at priority 20. */
  public static final String MAPS_IN_ONE_RACK =
      "capsched.gang.min=2,capsched.gang.priority=20,capsched.gang.mode=hard,capsched.gang.tier=1";
  /** The option for the least time that a map takes. */
  public static final String MAP_MILLIS = "capsched.test.map-ms";

  /** Hadoop's mapper, with a longer task if the job asks for that. */
  public static final class LastingMapper extends TokenCounterMapper {
    @Override
    protected void setup(Context context) throws InterruptedException {
      Thread.sleep(context.getConfiguration().getLong(MAP_MILLIS, 0));
    }
  }

  private WordCount() {}

  /** What the NodeManagers need to serve a map's output. */
  public static Settings withShuffle(Settings settings) {
    return settings.site(YarnConfiguration.NM_AUX_SERVICES, "mapreduce_shuffle")
        .site(YarnConfiguration.NM_AUX_SERVICES + ".mapreduce_shuffle.class", ShuffleHandler.class.getName())
        .site("mapreduce.shuffle.port", 0);
  }

  /** Runs one map for each text, and one reduce. Returns the lines of the result. */
  public static List<String> run(LiveCluster cluster, Map<String, String> options, String... texts) throws Exception {
    Path folder = Sandbox.newFolder();
    Path input = Files.createDirectory(folder.resolve("input"));
    for (int i = 0; i < texts.length; i++) {
      Files.writeString(input.resolve("text" + i), texts[i]);
    }
    Configuration conf = configuration(cluster, folder);
    options.forEach(conf::set);
    try (var job = org.apache.hadoop.mapreduce.Job.getInstance(conf, "word count")) {
      job.setMapperClass(LastingMapper.class);
      job.setReducerClass(IntSumReducer.class);
      job.setOutputKeyClass(Text.class);
      job.setOutputValueClass(IntWritable.class);
      FileInputFormat.setInputPaths(job, new org.apache.hadoop.fs.Path(input.toUri()));
      FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(folder.resolve("output").toUri()));
      job.submit();
      RMApp app = cluster.rm().getRMContext().getRMApps().get(TypeConverter.toYarn(job.getJobID()).getAppId());
      eventually(() -> assertThat(app.getFinalApplicationStatus()).isNotEqualTo(FinalApplicationStatus.UNDEFINED));
      assertThat(app.getFinalApplicationStatus()).as("%s", app.getDiagnostics())
          .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    }
    return Files.readAllLines(folder.resolve("output/part-r-00000"));
  }

  private static Configuration configuration(LiveCluster cluster, Path folder) {
    Configuration conf = cluster.clientConfiguration();
    conf.set("mapreduce.framework.name", "yarn");
    conf.set("mapreduce.job.queuename", "b");
    conf.set("yarn.app.mapreduce.am.staging-dir", folder.resolve("staging").toString());
    conf.setInt("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", 100);
    conf.setInt("yarn.app.mapreduce.am.resource.mb", Cluster.GB);
    conf.setBoolean("mapreduce.map.speculative", false);
    conf.setBoolean("mapreduce.reduce.speculative", false);
    // There is no history server, and the client asks nobody but the ResourceManager.
    conf.set("mapreduce.jobhistory.address", "");
    conf.set("mapreduce.jobhistory.webapp.address", "127.0.0.1:0");
    conf.setBoolean("mapreduce.job.am-access-disabled", true);
    return conf;
  }
}
