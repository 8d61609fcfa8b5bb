// capsched show: what does each queue get, and why?
#include <fmt/core.h>

#include "cli/acl_output.hpp"
#include "cli/commands.hpp"
#include "cli/derivation.hpp"
#include "cli/json_output.hpp"
#include "cli/queue_table.hpp"
#include "cli/text_output.hpp"
#include "cli/verdict.hpp"
#include "core/input_error.hpp"
#include "engine/placement/targets.hpp"

namespace capsched::cli {
namespace {

struct ShowOptions {
  std::string queue;
  bool acls = false;
};

QueueId find_queue(const QueueTree& tree, const std::string& name) {
  if (const std::optional<QueueId> found = tree.find(name)) return *found;
  const Obstacle why = not_found(tree, name);
  throw InputError(code::kBadInput, {}, "--queue: " + why.cause, why.fix);
}

void write_json(const Context& context, const Options& options, const std::vector<Explanation>& explanations,
                std::optional<QueueId> acls_of) {
  JsonWriter json(stdout);
  begin_result(json, options.version(), context.diagnostics);
  if (context.resolution) write_queues(json, context.tree, *context.resolution);
  if (context.shares) write_queues(json, context.tree, *context.shares);
  if (const std::vector<std::string>& tiers = context.tree.settings.tier_names; !tiers.empty()) {
    json.key("tierNames").begin_array();
    for (const std::string& name : tiers) json.value(name);
    json.end_array();
  }
  if (acls_of) write_acls(json, context.tree, *acls_of);
  if (!explanations.empty()) {
    json.key("derivation").begin_array();
    for (const Explanation& explanation : explanations) {
      json.begin_object();
      if (explanation.label) json.field("label", *explanation.label);
      json.field("figure", explanation.figure).field("value", explanation.value).key("steps").begin_array();
      for (const std::string& step : explanation.steps) json.value(step);
      json.end_array().end_object();
    }
    json.end_array();
  }
  json.end_object();
}

void print_explanations(const Queue& queue, const std::vector<Explanation>& explanations) {
  for (std::size_t index = 0; index < explanations.size(); ++index) {
    const Explanation& explanation = explanations[index];
    if (index == 0 || explanation.label != explanations[index - 1].label) {
      if (index > 0) print_line();
      print_line(queue.path + (!explanation.label           ? ""
                               : explanation.label->empty() ? " on nodes without a label"
                                                            : " on label " + *explanation.label));
    }
    print_line(fmt::format("  {}: {}", explanation.figure, explanation.value));
    for (const std::string& step : explanation.steps) print_line("      " + step);
  }
  print_line();
}

int run_show(const Options& options, const ShowOptions& show) {
  const Context context = load_context(options);
  if (!context.accepted()) return report_verdict(context, options);
  const std::optional<QueueId> chosen =
      show.queue.empty() ? std::nullopt : std::optional(find_queue(context.tree, show.queue));
  const std::vector<Explanation> explanations =
      chosen ? explain_queue(context, *chosen) : std::vector<Explanation>{};
  const QueueId focus = chosen.value_or(kRootQueue);
  if (options.json()) {
    write_json(context, options, explanations, show.acls ? std::optional(focus) : std::nullopt);
    return exit_status(context.diagnostics, options);
  }
  show.acls ? print_acls(context.tree, focus) : print_queue_tables(context, focus);
  if (chosen && !show.acls) print_explanations(context.tree[*chosen], explanations);
  return report_verdict(context, options);
}

}  // namespace

void define_show(CommandLine& line) {
  const auto show = std::make_shared<ShowOptions>();
  line.add({"show",
            "What does each queue get, per label?",
            {"conf --nodes 40x256Gi/64", "http://rm:8088 --queue root.etl", "conf --acls"}},
           [show](const Options& options) { return run_show(options, *show); })
      .option("--queue", "PATH", show->queue, "Add the derivation of each of this queue's numbers")
      .flag("--acls", show->acls, "List who may submit to and administer each queue, and why");
}

}  // namespace capsched::cli
