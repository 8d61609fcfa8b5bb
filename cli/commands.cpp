// Each command's options, and where its result goes.
#include <thread>

#include "cli/command_line.hpp"
#include "cli/edit_commands.hpp"
#include "cli/output.hpp"
#include "cli/output_folder.hpp"
#include "cli/run_options.hpp"
#include "commands/export.hpp"
#include "commands/fix.hpp"
#include "commands/policy.hpp"
#include "render/ci/ci.hpp"
#include "render/html/page.hpp"
#include "render/timeline/timeline.hpp"

namespace capsched::cli {
namespace {

using namespace commands;

void default_to_hadoop_conf_dir(CLI::App& command, std::string& conf) {
  command.callback([&conf] {
    if (conf.empty()) conf = environment_variable("HADOOP_CONF_DIR");
  });
}

void take_conf(CLI::App& command, Options& options) {
  option(command, "CONF", "", options.conf,
         "A configuration folder, one file in any form, - or a ResourceManager's URL; $HADOOP_CONF_DIR "
         "unless given");
  default_to_hadoop_conf_dir(command, options.conf);
}

int do_check(const CheckRequest& request, Process& process) {
  if (request.fix && (process.format == "sarif" || process.format == "github"))
    refuse_request("--fix shows its changes as text or JSON", "leave out --format");
  if (request.fix) return process.report(run_fix(request, process.session));
  const CheckResult result = run_check(request, process.session);
  if (process.format != "sarif" && process.format != "github") return process.report(result);
  process.write((process.format == "sarif" ? render::to_sarif : render::to_github)(result, process.style));
  return exit_status(result.verdict);
}

void define_check(CommandLine& line) {
  const About about{
      "check",
      "Will the ResourceManager start with this, and what is wrong or suspicious in it?",
      {"/etc/hadoop/conf", "emr.json --nodes 40x256Gi/64", "conf --strict --format github", "conf --fix"},
      {"text", "json", "sarif", "github"}};
  auto [command, request] = line.add<CheckRequest>(about, do_check);
  take_conf(command, request.options);
  take_policy(command, request.options);
  CLI::Option* fix = command.add_flag("--fix", request.fix,
                                      "Mend the slips that are certain, in the file, and show the diff");
  command.add_flag("--dry-run", request.dry_run, "With --fix: write nothing")->needs(fix);
}

void define_show(CommandLine& line) {
  const About about{"show",
                    "What does each queue get, per label?",
                    {"conf --nodes 40x256Gi/64", "http://rm:8088 --queue root.etl", "conf --acls"}};
  auto [command, request] = line.add<ShowRequest>(about, reporting(run_show));
  take_conf(command, request.options);
  option(command, "--queue", "PATH", request.queue, "Add the derivation of each of this queue's numbers");
  command.add_flag("--acls", request.acls, "List who may submit to and administer each queue, and why");
}

int do_diff(DiffRequest& request, Process& process) {
  request.new_side.is_mutation = process.format == "mutation";
  const DiffResult result = run_diff(request, process.session);
  if (!request.new_side.is_mutation) return process.report(result);
  process.print(stderr, result.verdict, result.comparison);
  process.write(result.mutation);
  return exit_status(result.verdict);
}

void define_diff(CommandLine& line) {
  const About about{"diff",
                    "Will a refresh take this change, in which steps, and who gains or loses what?",
                    {"/etc/hadoop/conf ./conf", "http://rm:8088 ./conf --max-loss 10%",
                     "conf --old-hadoop 3.1 --hadoop 3.4", "http://rm:8088 --without /rack3",
                     "http://rm:8088 ./conf --format mutation"},
                    {"text", "json", "mutation"}};
  auto [command, request] = line.add<DiffRequest>(about, do_diff);
  option(command, "OLD", "", request.options.conf,
         "The configuration that is running: a folder, one file, - or a URL")
      ->required();
  default_to_hadoop_conf_dir(command, request.options.conf);
  option(command, "NEW", "", request.new_side.conf,
         "The one to refresh to; leave it out to compare clusters or releases alone");
  option(command, "--old-hadoop", "VERSION", request.new_side.old_hadoop,
         "The release that runs OLD, to check an upgrade to that of --hadoop");
  option(command, "--new-cluster", "FILE", request.new_side.cluster,
         "The cluster afterwards; --without applies to it alone");
  take_policy(command, request.options);
  option(command, "--max-loss", "PERCENT", request.max_loss,
         "Exit with 1 if any guarantee shrinks by more, such as 10%");
  command.add_flag("--all", line.process.style.all_changes,
                   "List every change in text output, not only the largest of each kind");
}

void define_place(CommandLine& line) {
  const About about{"place",
                    "Where does this submission land, by which rule, and is it let in?",
                    {"conf --user alice --groups ml,staff", "conf --user etl --queue root.prod.etl"}};
  auto [command, request] = line.add<PlaceRequest>(about, reporting(run_place));
  take_conf(command, request.options);
  option(command, "--user", "USER", request.user, "Who submits")->required();
  option(command, "--groups", "A,B", request.groups, "The user's groups, the primary one first");
  option(command, "--queue", "QUEUE", request.queue, "The queue asked for; default if left out");
  option(command, "--name", "NAME", request.name, "The application's name");
  option(command, "--priority", "N", request.priority, "The priority asked for");
}

int do_simulate(SimulateRequest& request, Process& process) {
  std::optional<Output> output;
  if (const std::string& path = process.output_path; !path.empty()) {
    output.emplace(path, Output::Kind::kOther, request.options, process.session);
    request.start_timeline =
        render::timeline(path.ends_with(".jsonl"), [&](std::string_view line) { output->write(line); });
    request.end_timeline = [&] {
      output->commit();
      if (output->is_standard_output()) process.out = stderr;  // the timeline has taken it
    };
  }
  return process.report(run_simulate(request, process.session));
}

void define_simulate(CommandLine& line) {
  const About about{"simulate",
                    "Who runs where and when, and why does the rest wait?",
                    {"conf --nodes 40x256Gi/64 --saturate",
                     "conf --cluster cluster.json --workload workload.json --until 2h",
                     "/etc/hadoop/conf --workload resourcemanager.log* --compare ./conf",
                     "http://rm:8088 --workload http://rm:8088 --compare ./conf"}};
  auto [command, request] = line.add<SimulateRequest>(about, do_simulate);
  take_conf(command, request.options);
  command.add_flag("--saturate", request.saturate, "With no workload: what each leaf and one user can reach");
  take_run(command, request.options.conf, request.run, {"stock", "capsched", "both"});
  take_policy(command, request.options);
  option(command, "--app", "NAME", request.app, "Tell the story of the application with this name or id");
  option(command, "--compare", "CONF", request.compare,
         "Run the workload under this configuration too, and compare");
  command.add_flag("--all", line.process.style.lists_all,
                   "List every application, queue and cause in text output");
  option(command, "--timeline", "FILE", line.process.output_path,
         "Write each queue's usage over time: CSV, or JSON lines to *.jsonl; - for standard output");
}

int do_workload(WorkloadRequest& request, const std::string& cluster_path, Process& process) {
  const WorkloadFiles files{process.output_path, cluster_path};
  request.with_cluster = !cluster_path.empty();
  Output workload(files.workload, Output::Kind::kOther, request.options, process.session);
  std::optional<Output> cluster;
  if (request.with_cluster)
    cluster.emplace(files.cluster, Output::Kind::kOther, request.options, process.session);
  if (cluster && is_same_place(files.workload, files.cluster))
    refuse_request("-o and --write-cluster name the same file", "name another file", {cluster_path});
  const WorkloadResult result = run_workload(request, process.session);
  workload.write(result.workload);
  if (cluster) cluster->write(result.cluster);
  workload.commit();
  if (cluster) cluster->commit();
  if (workload.is_standard_output() || (cluster && cluster->is_standard_output())) process.out = stderr;
  return process.report(result, files);
}

void define_workload(CommandLine& line) {
  const About about{
      "workload",
      "Write what a ResourceManager's logs say was asked for, as a workload file to edit.",
      {"resourcemanager.log* -o day.json", "logs -o peak.json --from 09:00 --to 11:00 --scale root.etl=2",
       "logs -o day.json --write-cluster cluster.json --anonymize"},
      {"text", "json"},
      false};
  const auto cluster = std::make_shared<std::string>();
  auto [command, request] =
      line.add<WorkloadRequest>(about, [cluster](WorkloadRequest& chosen, Process& process) {
        return do_workload(chosen, *cluster, process);
      });
  option(command, "LOG", "", request.logs, "Files, which may be gzipped, folders, or -")
      ->required()
      ->allow_extra_args();
  option(command, "-o,--output", "FILE", line.process.output_path, "The workload file to write, or -")
      ->required();
  option(command, "--write-cluster", "FILE", *cluster,
         "Write the log's nodes too, and add their events to the workload");
  take_load(command, request.load);
  command.add_flag("--anonymize", request.anonymize,
                   "Replace the names of users, applications, nodes and racks");
  command.add_flag("--anonymize-queues", request.anonymize_queues, "Replace those of queues and labels too");
}

void define_why(CommandLine& line) {
  const About about{"why",
                    "Why does this application on a real cluster wait?",
                    {"application_1700000000000_0042 http://rm:8088"}};
  auto [command, request] = line.add<WhyRequest>(about, reporting(run_why));
  option(command, "APPLICATION_ID", "", request.application_id, "As yarn application -list gives it")
      ->required();
  option(command, "URL", "", request.options.conf, "The ResourceManager's web address")->required();
}

int do_export(const ExportRequest& request, Process& process) {
  const std::string& path = process.output_path;
  Output output(path.empty() ? "-" : path, Output::Kind::kSchedulerFile, request.options, process.session);
  const ExportResult result = run_export(request, process.session);
  if (result.xml) {
    output.write(*result.xml);
    output.commit();
  }
  process.print(stderr, result.verdict);
  return exit_status(result.verdict);
}

void define_export(CommandLine& line) {
  const About about{
      "export",
      "Write settings in any form as a capacity-scheduler.xml.",
      {"ambari.txt > capacity-scheduler.xml", "http://rm:8088 --base /etc/hadoop/conf -o running.xml"},
      {"text"}};
  auto [command, request] = line.add<ExportRequest>(about, do_export);
  take_conf(command, request.options);
  option(command, "-o,--output", "FILE", line.process.output_path,
         "The file to write; standard output unless given");
}

int do_report(const ReportRequest& request, Process& process) {
  const std::string& path = process.output_path;
  if (path.ends_with(".xml") || path.ends_with(".json"))
    refuse_request("the report is a web page, and would replace this file", "name it FILE.html", {path});
  Output output(path, Output::Kind::kOther, request.options, process.session);
  const ReportResult result = run_report(request, process.session);
  output.write(render::to_html(result, process.style, process.session.sources()));
  output.commit();
  return output.is_standard_output() ? exit_status(result.verdict) : process.report(result, path);
}

void define_report(CommandLine& line) {
  const About about{
      "report",
      "Write the queues, their problems, a change or a simulation as one web page.",
      {"conf --nodes 40x256Gi/64 -o report.html", "./conf --before http://rm:8088 -o change.html",
       "conf --cluster cluster.json --workload workload.json -o run.html"}};
  auto [command, request] = line.add<ReportRequest>(about, do_report);
  take_conf(command, request.options);
  option(command, "-o,--output", "FILE", line.process.output_path, "The HTML file to write, or -")
      ->required();
  take_policy(command, request.options);
  option(command, "--before", "OLD", request.before, "Show the change from this configuration, as diff does");
  take_run(command, request.options.conf, request.run, {"stock", "capsched"});
}

int do_policy(const PolicyRequest& request, Process& process) {
  const std::string& path = process.output_path;
  // Unlike other outputs, a policy is kept by hand.
  if (!path.empty() && !descriptor_named(path) && process.session.io().files->is_regular(path))
    refuse_request("this file exists, so nothing was written to it", "remove it, or name another", {path});
  Output output(path.empty() ? "-" : path, Output::Kind::kOther, request.options, process.session);
  const PolicyResult result = run_policy(request, process.session);
  if (result.yaml) {
    output.write(*result.yaml);
    output.commit();
  }
  process.print(stderr, result.verdict);
  return exit_status(result.verdict);
}

void define_policy(CommandLine& line) {
  const About about{"policy",
                    "Write a policy to start from, of what holds today.",
                    {"conf -o policy.yaml", "conf --workload resourcemanager.log > policy.yaml"},
                    {"text"}};
  auto [command, request] = line.add<PolicyRequest>(about, do_policy);
  take_conf(command, request.options);
  option(command, "-o,--output", "FILE", line.process.output_path,
         "A new file to write; standard output unless given");
  take_run(command, request.options.conf, request.run, {"stock", "capsched"});
}

int do_tune(const TuneRequest& request, Process& process) {
  const OutputFolder folder(process.output_path, request.options.conf);
  TuneResult result = run_tune(request, process.session);
  for (const std::string& file :
       result.tuned ? folder.commit(result.tuned->files) : std::vector<std::string>()) {
    result.verdict.diagnostics.push_back({Severity::kWarning,
                                          std::string(code::kCannotOpen),
                                          "this cannot be read, so the new folder lacks it",
                                          "copy it by hand",
                                          {file}});
  }
  return process.report(result, process.output_path);
}

void define_tune(CommandLine& line) {
  const About about{
      "tune",
      "Which settings meet the goals, and on how few nodes?",
      {"conf --policy policy.yaml --workload resourcemanager.log -o tuned",
       "conf --policy policy.yaml --workload day.json --cluster cluster.json -o tuned --fewest-nodes"}};
  auto [command, request] = line.add<TuneRequest>(about, do_tune);
  option(command, "CONF", "", request.options.conf,
         "A configuration folder, or capacity-scheduler.xml; $HADOOP_CONF_DIR unless given");
  take_policy(command, request.options);
  option(command, "-o,--output", "FOLDER", line.process.output_path,
         "A new folder, for the tuned configuration")
      ->required();
  take_run(command, request.options.conf, request.run, {"stock", "capsched"});
  command.add_flag("--fewest-nodes", request.fewest_nodes,
                   "Also find the smallest cluster that meets the goals, as configured and as tuned");
  option(command, "--effort", "FACTOR", request.effort, "Let the search do so many times its usual work");
  request.jobs = std::thread::hardware_concurrency();
  option(command, "--jobs", "N", request.jobs, "Use so many cores, and not all; the result is the same")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_flag("--all", line.process.style.lists_all, "List every leaf that pays in text output");
}

int do_explain(const ExplainRequest& request, Process& process) {
  process.print(stdout, run_explain(request));
  return kExitAccepted;
}

void define_explain(CommandLine& line) {
  const About about{"explain", "What does this diagnostic's code mean?", {"QUEUE_ZERO_RESOURCE"}};
  auto [command, request] = line.add<ExplainRequest>(about, do_explain);
  option(command, "CODE", "", request.code, "Such as QUEUE_ZERO_RESOURCE; without one, the codes are listed");
}

}  // namespace

void define_commands(CommandLine& line) {
  // In the order of --help.
  for (const auto define : {define_check, define_show, define_diff, define_place, define_simulate,
                            define_workload, define_policy, define_tune, define_why, define_set, define_queue,
                            define_convert, define_export, define_report, define_explain})
    define(line);
}

}  // namespace capsched::cli
