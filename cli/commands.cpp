#include "cli/commands.hpp"

#include "analysis/edit/mutation.hpp"
#include "cli/output.hpp"
#include "cli/timeline_file.hpp"
#include "commands/export.hpp"
#include "render/ci/ci.hpp"
#include "render/html/page.hpp"

namespace capsched::cli {
namespace {

using namespace commands;

int do_check(const CheckRequest& request, Process& process) {
  const CheckResult result = run_check(request, process.session);
  if (process.format != "sarif" && process.format != "github") return process.report(result);
  process.write((process.format == "sarif" ? render::to_sarif : render::to_github)(result, process.style));
  return exit_status(result.verdict);
}

void define_check(CommandLine& line, Process& process) {
  const auto request = std::make_shared<CheckRequest>();
  line.add({"check",
            "Will the ResourceManager start with this, and what is wrong or suspicious in it?",
            {"/etc/hadoop/conf", "emr.json --nodes 40x256Gi/64", "conf --strict --format github"},
            {"text", "json", "sarif", "github"}},
           request->options, [=, &process] { return do_check(*request, process); });
}

void define_show(CommandLine& line, Process& process) {
  const auto request = std::make_shared<ShowRequest>();
  line.add({"show",
            "What does each queue get, per label?",
            {"conf --nodes 40x256Gi/64", "http://rm:8088 --queue root.etl", "conf --acls"}},
           request->options, [=, &process] { return process.report(run_show(*request, process.session)); })
      .option("--queue", "PATH", request->queue, "Add the derivation of each of this queue's numbers")
      .flag("--acls", request->acls, "List who may submit to and administer each queue, and why");
}

int do_diff(DiffRequest request, Process& process) {
  default_to_hadoop_conf_dir(request.options);
  request.new_side.is_mutation = process.format == "mutation";
  const DiffResult result = run_diff(request, process.session);
  if (!request.new_side.is_mutation) return process.report(result);
  // Standard output has the body or nothing, so that a change that has failed its checks is never sent.
  process.write_text(stderr, [&result](render::Printer& out) { render::print_rollout(out, result); });
  if (const Comparison& change = result.comparison; result.verdict.passed && change.after)
    process.write(edit::mutation(change.before.tree, change.after->tree, *change.new_files));
  return exit_status(result.verdict);
}

void define_diff(CommandLine& line, Process& process) {
  const auto request = std::make_shared<DiffRequest>();
  line.add_without_configuration(
          {"diff",
           "Will a refresh take this change, in which steps, and who gains or loses what?",
           {"/etc/hadoop/conf ./conf", "http://rm:8088 ./conf --max-loss 10%",
            "http://rm:8088 --without /rack3", "http://rm:8088 ./conf --format mutation"},
           {"text", "json", "mutation"}},
          request->options, [=, &process] { return do_diff(*request, process); })
      .required("OLD", "", request->options.conf,
                "The configuration that is running: a folder, one file, - or a URL")
      .option("NEW", "", request->new_side.conf,
              "The one to refresh to; leave it out to compare clusters alone")
      .option("--new-cluster", "FILE", request->new_side.cluster,
              "The cluster afterwards; --without applies to it alone")
      .option("--max-loss", "PERCENT", request->max_loss,
              "Exit with 1 if any guarantee shrinks by more, such as 10%")
      .flag("--all", process.style.all_changes,
            "List every change in text output, not only the largest of each kind");
}

void define_place(CommandLine& line, Process& process) {
  const auto request = std::make_shared<PlaceRequest>();
  line.add({"place",
            "Where does this submission land, by which rule, and is it let in?",
            {"conf --user alice --groups ml,staff", "conf --user etl --queue root.prod.etl"}},
           request->options, [=, &process] { return process.report(run_place(*request, process.session)); })
      .required("--user", "USER", request->user, "Who submits")
      .option("--groups", "A,B", request->groups, "The user's groups, the primary one first")
      .option("--queue", "QUEUE", request->queue, "The queue asked for; default if left out")
      .option("--name", "NAME", request->name, "The application's name")
      .option("--priority", "N", request->priority, "The priority asked for");
}

int do_simulate(SimulateRequest request, const std::string& timeline_path, Process& process) {
  std::optional<TimelineFile> timeline;
  if (!timeline_path.empty()) request.timeline = &timeline.emplace(timeline_path, request.options, process);
  return process.report(run_simulate(request, process.session));
}

void define_simulate(CommandLine& line, Process& process) {
  const auto request = std::make_shared<SimulateRequest>();
  const auto timeline = std::make_shared<std::string>();
  line.add({"simulate",
            "Who runs where and when, and why does the rest wait?",
            {"conf --nodes 40x256Gi/64 --saturate",
             "conf --cluster cluster.json --workload workload.json --until 2h",
             "http://rm:8088 --workload http://rm:8088 --compare ./conf"}},
           request->options, [=, &process] { return do_simulate(*request, *timeline, process); })
      .flag("--saturate", request->saturate, "With no workload: what each leaf and one user can reach")
      .option("--workload", "FILE", request->workload,
              "The applications and events, a saved /ws/v1/cluster/apps, or a URL")
      .option("--until", "TIME", request->until, "Stop at this virtual time, such as 100s or 2h")
      .option("--compare", "CONF", request->compare,
              "Run the workload under this configuration too, and compare")
      .option("--timeline", "FILE", *timeline,
              "Write each queue's usage over time: CSV, or JSON lines to *.jsonl; - for standard output");
}

void define_why(CommandLine& line, Process& process) {
  const auto request = std::make_shared<WhyRequest>();
  line.add_without_configuration({"why",
                                  "Why does this application on a real cluster wait?",
                                  {"application_1700000000000_0042 http://rm:8088"}},
                                 request->options,
                                 [=, &process] { return process.report(run_why(*request, process.session)); })
      .required("APPLICATION_ID", "", request->application_id, "As yarn application -list gives it")
      .required("URL", "", request->options.conf, "The ResourceManager's web address");
}

void define_set(CommandLine& line, Process& process) {
  const auto request = std::make_shared<SetRequest>();
  line.add_without_configuration(
          {"set",
           "Change keys in capacity-scheduler.xml, if Hadoop would accept the result.",
           {"conf root.etl.user-limit-factor=2",
            "conf root.queues=default,prod,ml root.ml.capacity=20 --rebalance --dry-run",
            "conf --unset root.etl.maximum-capacity"}},
          request->options, [=, &process] { return process.report(run_set(*request, process.session)); })
      .required("CONF", "", request->options.conf, "capacity-scheduler.xml, or its folder")
      .rest("SETTING", request->assignments, "KEY=VALUE; the key may leave out yarn.scheduler.capacity.")
      .repeated("--unset", "KEY", request->unset, "Remove a key")
      .flag("--rebalance", request->rebalance,
            "Scale the siblings' percentages, so that each label still totals 100")
      .flag("--dry-run", request->dry_run, "Show the change as a diff, and write nothing");
}

int do_export(const ExportRequest& request, const std::string& path, Process& process) {
  Output output(path.empty() ? "-" : path, Output::Kind::kSchedulerFile, request.options, process.session);
  const ExportResult result = run_export(request, process.session);
  if (result.xml) {
    output.write(*result.xml);
    output.commit();
  }
  process.print(stderr, result.verdict);
  return exit_status(result.verdict);
}

void define_export(CommandLine& line, Process& process) {
  const auto request = std::make_shared<ExportRequest>();
  const auto output = std::make_shared<std::string>();
  line.add({"export",
            "Write settings in any form as a capacity-scheduler.xml.",
            {"ambari.txt > capacity-scheduler.xml", "http://rm:8088 --base /etc/hadoop/conf -o running.xml"},
            {"text"}},
           request->options, [=, &process] { return do_export(*request, *output, process); })
      .option("-o,--output", "FILE", *output, "The file to write; standard output unless given");
}

int do_report(const ReportRequest& request, const std::string& path, Process& process) {
  if (path.ends_with(".xml") || path.ends_with(".json"))
    refuse_request("the report is a web page, and would replace this file", "name it FILE.html", {path});
  Output output(path, Output::Kind::kOther, request.options, process.session);
  const ReportResult result = run_report(request, process.session);
  output.write(render::to_html(result, process.style, process.session.sources()));
  output.commit();
  return output.is_standard_output() ? exit_status(result.verdict) : process.report(result, path);
}

void define_report(CommandLine& line, Process& process) {
  const auto request = std::make_shared<ReportRequest>();
  const auto output = std::make_shared<std::string>();
  line.add({"report",
            "Write the queues, their problems, a change or a simulation as one web page.",
            {"conf --nodes 40x256Gi/64 -o report.html", "./conf --before http://rm:8088 -o change.html",
             "conf --cluster cluster.json --workload workload.json -o run.html"}},
           request->options, [=, &process] { return do_report(*request, *output, process); })
      .required("-o,--output", "FILE", *output, "The HTML file to write, or -")
      .option("--before", "OLD", request->before, "Show the change from this configuration, as diff does")
      .option("--workload", "FILE", request->workload, "Show the usage over a simulation of this workload")
      .option("--until", "TIME", request->until, "Stop the simulation at this virtual time");
}

void define_explain(CommandLine& line, Process& process) {
  const auto request = std::make_shared<ExplainRequest>();
  line.add_bare({"explain", "What does this diagnostic's code mean?", {"QUEUE_ZERO_RESOURCE"}},
                [=, &process] {
                  process.print(stdout, run_explain(*request));
                  return kExitAccepted;
                })
      .option("CODE", "", request->code, "Such as QUEUE_ZERO_RESOURCE; without one, the codes are listed");
}

}  // namespace

void define_commands(CommandLine& line, Process& process) {
  // In the order of --help.
  for (const auto define : {define_check, define_show, define_diff, define_place, define_simulate, define_why,
                            define_set, define_export, define_report, define_explain})
    define(line, process);
}

}  // namespace capsched::cli
