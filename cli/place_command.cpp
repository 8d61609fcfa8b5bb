// capsched place: where does a submission land, by which rule, and is it let in?
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "cli/commands.hpp"
#include "cli/diagnostic_text.hpp"
#include "cli/inputs.hpp"
#include "cli/json_output.hpp"
#include "cli/queue_table.hpp"
#include "cli/text_output.hpp"
#include "cli/verdict.hpp"
#include "config/gaps.hpp"
#include "config/java_values.hpp"
#include "config/keys.hpp"
#include "config/layers.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/creation.hpp"
#include "engine/placement/place.hpp"

namespace capsched::cli {
namespace {

struct PlaceOptions {
  Submission submission;
  std::string groups;
  std::string priority;
};

struct Answer {
  Placement placement;
  std::vector<Step> steps;
  std::vector<std::string> created;
  bool knows_priority = true;
};

Submission read_submission(const PlaceOptions& typed) {
  Submission made = typed.submission;
  if (made.user.empty()) throw InputError(code::kBadInput, {}, "--user is empty", "name the submitting user");
  for (const std::string_view group : split_list(typed.groups)) made.groups.emplace_back(group);
  made.priority = java::parse_int(typed.priority);
  if (!made.priority && !typed.priority.empty())
    throw InputError(code::kBadInput, {},
                     fmt::format("--priority {} is not a whole number", quote(typed.priority)));
  return made;
}

/// The master asks for the queue's default label. Hadoop checks that before it creates a queue.
std::optional<Diagnostic> refusal_for_label(const Context& context, const Queue& leaf) {
  if (!context.cluster || leaf.created_from || leaf.default_label.value_or("").empty()) return std::nullopt;
  const LabelTotals labels = label_totals(*context.cluster);
  if (std::ranges::find(labels, leaf.default_label, &LabelTotal::name) != labels.end()) return std::nullopt;
  return Diagnostic{Severity::kError,
                    std::string(code::kQueueClosed),
                    fmt::format("the default label of {} is {}, which the cluster does not have", leaf.path,
                                quote(leaf.default_label.value_or(""))),
                    "add the label to the cluster, or change the default",
                    context.tree.locate(leaf, name_of(Key::kDefaultLabel)),
                    leaf.path};
}

/// The submission under a site that enforces the ACLs, and lets priorities go up to `highest`.
Placement place_with_acls(const Context& context, const Submission& submission, int highest,
                          const Options& options) {
  Layers layers = layers_of(*context.tree.configuration);
  PropertyFile& site = layers.site.emplace_back();
  add_entry(site, layers.scheduler_file, {std::string(name_of(Key::kAclsEnabled)), "true"});
  add_entry(site, layers.scheduler_file,
            {std::string(name_of(Key::kMaxAppPriority)), std::to_string(highest)});
  return place(start(merge(std::move(layers)), options).tree, submission);
}

/// Without the site's keys, an answer stands only if it is the same whatever they say about access.
void allow_for_unknown_site(const Context& context, const Submission& submission, const Options& options,
                            Answer& answer) {
  const Diagnostic* gap = find_gap(*context.tree.configuration, code::kLiveSiteUnknown);
  if (gap == nullptr) return;
  for (const int highest : {0, std::numeric_limits<int>::max()}) {
    const Placement guarded = place_with_acls(context, submission, highest, options);
    if (guarded.refusal && !answer.placement.refusal) {
      throw InputError(
          gap->code, gap->where,
          "the answer depends on yarn.acl.enable, which is unknown, as the ResourceManager refuses "
          "/conf. With it on: " +
              guarded.refusal->message,
          gap->fix);
    }
    answer.knows_priority &= guarded.priority == answer.placement.priority;
  }
  for (Step& step : answer.steps) {
    if (step.stage == Step::Stage::kAccess && !context.tree.placement.acls_enabled)
      step.outcome = "yarn.acl.enable is unknown, and the answer is the same either way";
  }
}

/// Leaves the context as it stands after the submission, with any refusal among its diagnostics.
Answer submit(Context& context, const Submission& submission, const Options& options) {
  Answer answer;
  Placement& placement = answer.placement;
  placement = place(context.tree, submission, Trace(answer.steps));
  allow_for_unknown_site(context, submission, options, answer);
  if (!placement.refusal && !placement.to_create.empty()) {
    for (const Queue& queue : placement.to_create) answer.created.push_back(queue.path);
    context.tree = with_queues(std::move(context.tree), std::move(placement.to_create));
    if (context.cluster) context.resolution = resolve(context.tree, label_totals(*context.cluster));
    if (context.shares) context.shares.emplace(context.tree);
  }
  if (!placement.refusal) placement.refusal = refusal_for_label(context, context.tree[placement.leaf]);
  if (!placement.refusal)
    placement.refusal = refusal_when_idle(context.tree, context.figures(), placement.leaf);
  if (placement.refusal) context.diagnostics.insert(context.diagnostics.begin(), *placement.refusal);
  return answer;
}

const char* stage_name(const Step& step) {
  return std::array{"rules", "queue", "access"}.at(static_cast<std::size_t>(step.stage));
}

void write_answer(const Context& context, const Options& options, const Answer& answer) {
  const Placement& placement = answer.placement;
  JsonWriter json(stdout);
  begin_result(json, options.version(), context.diagnostics);
  if (!placement.path.empty()) json.field("queue", placement.path);
  if (placement.rule) json.field("rule", *placement.rule + 1);
  if (!placement.refusal && answer.knows_priority) json.field("priority", placement.priority);
  json.key("created").begin_array();
  for (const std::string& path : answer.created) json.value(path);
  json.end_array().key("trace").begin_array();
  for (const Step& step : answer.steps) {
    json.begin_object().field("stage", stage_name(step));
    if (step.rule)
      json.field("rule", *step.rule + 1).field("text", context.tree.placement.rules[*step.rule].text);
    json.field("outcome", step.outcome).end_object();
  }
  json.end_array();
  if (!answer.created.empty() && context.resolution) write_queues(json, context.tree, *context.resolution);
  if (!answer.created.empty() && context.shares) write_queues(json, context.tree, *context.shares);
  json.end_object();
}

void print_steps(const QueueTree& tree, const std::vector<Step>& steps) {
  if (tree.placement.rules.empty()) print_line("rules    there are none");
  for (const Step& step : steps) {
    print_line(step.rule ? fmt::format("rule {:<3} {}: {}", *step.rule + 1,
                                       tree.placement.rules[*step.rule].text, step.outcome)
                         : fmt::format("{:<8} {}", stage_name(step), step.outcome));
  }
  print_line();
}

/// The file's other warnings are for `check`, unless --strict makes them count.
void print_answer(const Context& context, const Options& options, const Answer& answer) {
  const Placement& placement = answer.placement;
  print_steps(context.tree, answer.steps);
  if (!answer.created.empty()) print_queue_tables(context, placement.leaf);
  if (options.strict || options.notes) {
    print_diagnostics(context.diagnostics, options);
  } else if (placement.refusal) {
    print_diagnostics({*placement.refusal}, options);
  }
  if (!context.tree.placement.rules_complete)
    print_line("Some rules are in a class or a file that capsched cannot read, and were not tried.");
  if (lacks_site(*context.tree.configuration))
    print_line(
        "The ResourceManager refuses /conf, so any rules or highest priority in its site files are unknown.");
  const std::string hadoop =
      fmt::format("{}Hadoop {}", proviso(context.diagnostics), name_of(options.version()));
  if (placement.refusal) return print_line(hadoop + " rejects this submission.");
  print_line(fmt::format("{} accepts it into {}{}{}.", hadoop, placement.path,
                         placement.rule ? fmt::format(", by rule {}", *placement.rule + 1) : "",
                         answer.knows_priority && placement.priority != 0
                             ? fmt::format(", at priority {}", placement.priority)
                             : ""));
}

int run_place(const Options& options, const PlaceOptions& typed) {
  const Submission submission = read_submission(typed);
  Context context = load_context(options);
  require_scheduler_keys(*context.tree.configuration, "place a submission");
  if (!context.accepted()) return report_verdict(context, options);
  const Answer answer = submit(context, submission, options);
  (options.json() ? write_answer : print_answer)(context, options, answer);
  return exit_status(context.diagnostics, options);
}

}  // namespace

void define_place(CommandLine& line) {
  const auto typed = std::make_shared<PlaceOptions>();
  line.add({"place",
            "Where does this submission land, by which rule, and is it let in?",
            {"conf --user alice --groups ml,staff", "conf --user etl --queue root.prod.etl"}},
           [typed](const Options& options) { return run_place(options, *typed); })
      .required("--user", "USER", typed->submission.user, "Who submits")
      .option("--groups", "A,B", typed->groups, "The user's groups, the primary one first")
      .option("--queue", "QUEUE", typed->submission.queue, "The queue asked for; default if left out")
      .option("--name", "NAME", typed->submission.name, "The application's name")
      .option("--priority", "N", typed->priority, "The priority asked for");
}

}  // namespace capsched::cli
