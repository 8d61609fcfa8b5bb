#include "cli/run_options.hpp"

namespace capsched::cli {

void take_load(CLI::App& command, commands::LoadOptions& load) {
  option(command, "--from", "TIME", load.from,
         "Begin at this time of the workload: 2h, 09:30 or 2030-01-07T09:30");
  option(command, "--to", "TIME", load.to, "Leave out what is submitted from this time on");
  option(command, "--scale", "[QUEUE=]FACTOR", load.scale,
         "Multiply the applications of all queues, or of one: 1.5, root.etl=2");
}

void take_run(CLI::App& command, std::string& conf, commands::RunRequest& run,
              const std::vector<std::string>& schedulers) {
  option(
      command, "--workload", "FILE", run.workload,
      "A workload file; a ResourceManager's logs, their folder or -; a saved /ws/v1/cluster/apps, or a URL")
      ->allow_extra_args();
  // A shell's rm.log* gives --workload several words, and CONF may still follow them.
  command.callback([&conf, &words = run.workload] {
    if (conf.empty() && words.size() > 1 && !commands::is_named_like_a_log(words.back(), *local_files())) {
      conf = words.back();
      words.pop_back();
    }
    if (conf.empty()) conf = environment_variable("HADOOP_CONF_DIR");
  });
  take_load(command, run.load);
  option(command, "--renamed", "OLD=NEW", run.renamed, "Where a configuration lacks the queue OLD, use NEW");
  option(command, "--until", "TIME", run.until, "Stop at this virtual time, such as 100s or 2h");
  one_of(
      option(command, "--scheduler", "", run.scheduler,
             "Hadoop's own or the plugin's; stock unless the configuration or the workload needs the plugin"),
      schedulers);
  option(command, "--seed", "N", run.seed, "Shift the heartbeats, to see how much of a result is chance");
}

}  // namespace capsched::cli
