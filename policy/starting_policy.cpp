#include "policy/starting_policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "core/input_error.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "plan/preemption_keys.hpp"
#include "plan/remedies.hpp"
#include "policy/goals.hpp"
#include "policy/judges.hpp"
#include "policy/policy_file.hpp"
#include "policy/routes.hpp"
#include "policy/rules.hpp"

namespace capsched::policy {
namespace {

/// A goal leaves this much room for another day.
constexpr double kGoalMargin = 1.25;

/// A JSON string is a YAML scalar too.
std::string scalar(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-' || c == '/';
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain) && text.front() != '-' && text != "null")
    return std::string(text);
  std::string quoted;
  JsonWriter(quoted).value(text);
  return std::string(trim(quoted));
}

std::string who_text(const Who& who) {
  if (!who.user.empty()) return fmt::format("{{user: {}}}", scalar(who.user));
  return who.groups.empty() ? "{}" : fmt::format("{{groups: [{}]}}", scalar(who.groups.front()));
}

/// Up to whole seconds, tens of seconds, minutes or ten minutes.
std::string rounded_up(Millis time) {
  const Millis step = time <= 30'000      ? 1'000
                      : time <= 300'000   ? 10'000
                      : time <= 7'200'000 ? 60'000
                                          : 600'000;
  const Millis seconds = std::max<Millis>((time + step - 1) / step, 1) * step / 1'000;
  return seconds % 60 == 0 ? fmt::format("{}m", seconds / 60) : fmt::format("{}s", seconds);
}

class PolicyWriter {
 public:
  explicit PolicyWriter(const Checked& checked)
      : checked_(checked),
        tree_(checked.tree),
        shares_(checked.shares ? *checked.shares : Shares(checked.tree)) {}

  std::string write_rules() {
    text_ =
        "# What holds today. Keep the rules that must stay true, and delete the rest.\nversion: 1\nrules:\n";
    for_queues([this](QueueId id) { add_capacities(id); });
    if (read_preemption(tree_)) for_queues([this](QueueId id) { add_protection(id); });
    if (tree_.placement.acls_enabled) for_queues([this](QueueId id) { add_access(id); });
    add_landings();
    return std::move(text_);
  }

 private:
  void for_queues(const auto& visit) const {
    for (std::size_t at = 0; at < tree_.queues.size(); ++at) {
      if (!tree_.queues[at].shadowed && !tree_.queues[at].created_from) visit(id_at<QueueId>(at));
    }
  }

  /// Adds the rule if it holds, as the judge of all policies sees it.
  bool offer(const std::string& fields) {
    const std::string entry = fmt::format("  - {{{}}}\n", fields);
    try {
      const Policy policy = read_policy("rules:\n" + entry, "");
      const Rule& rule = policy.rules.front();
      const auto holds = [&](const auto& form) {
        return judge(form, {policy, rule, checked_, shares_}).empty();
      };
      if (!std::visit(holds, rule.form)) return false;
    } catch (const InputError&) {
      return false;  // it cannot be decided
    }
    if (written_.insert(entry).second) text_ += entry;
    return true;
  }

  /// A percentage if the counted resources have the same, or else a map. Empty if it says nothing.
  [[nodiscard]] std::string figure_text(QueueId id, LabelId label, bool of_max) const {
    const Shares& shares = shares_.value();
    const Partition& partition = shares.resolution().at(id, label);
    std::vector<std::string> parts;
    std::set<std::string> values;
    for (std::size_t type = 0; type < tree_.settings.calculator.counted(); ++type) {
      const Amount amount = (of_max ? partition.max : partition.min)[type];
      const Basis basis = of_max ? shares.max_basis(id, label, type) : shares.min_basis(id, label, type);
      const double hundredths = Shares::percent(static_cast<double>(amount)) * 100;
      const double percent = (of_max ? std::ceil(hundredths - 5e-3) : std::floor(hundredths + 5e-3)) / 100;
      const bool says_nothing =
          basis == Basis::kMixed || amount == 0 || (basis == Basis::kShare && percent == (of_max ? 100 : 0));
      const bool in_gibibytes = type == kMemory && amount % 1024 == 0;
      const std::string value = says_nothing             ? ""
                                : basis == Basis::kShare ? decimal(percent) + "%"
                                : in_gibibytes           ? fmt::format("{}Gi", amount / 1024)
                                                         : std::to_string(amount);
      values.insert(value);
      if (!says_nothing)
        parts.push_back(fmt::format("{}: {}", scalar(tree_.settings.types.short_name(type)), value));
    }
    if (values.size() == 1 && (parts.empty() || values.begin()->ends_with('%'))) return *values.begin();
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }

  void add_capacities(QueueId id) {
    const LabelTotals& labels = shares_.value().resolution().labels;
    for (std::size_t at = 0; at < labels.size() && id != kRootQueue; ++at) {
      const std::string start =
          "queue: " + scalar(tree_[id].path) + (at == 0 ? "" : ", label: " + scalar(labels[at].name));
      for (const bool of_max : {false, true}) {
        const std::string figure = figure_text(id, id_at<LabelId>(at), of_max);
        if (!figure.empty())
          offer(fmt::format("{}, {}: {}}}", start, of_max ? "maximum: {at_most" : "guarantee: {at_least",
                            figure));
      }
    }
  }

  void add_protection(QueueId id) {
    if (remedy::preemption_disabler(tree_, id, Key::kDisablePreemption) == id)
      offer(fmt::format("queue: {}, preemptable: false", scalar(tree_[id].path)));
  }

  /// Whom its own lists name and, for the highest queues that are shut to them, everybody else.
  void add_access(QueueId id) {
    const Queue& queue = tree_[id];
    const auto offer_right = [&](const Who& who, std::string_view right) {
      return offer(fmt::format("who: {}, queue: {}, {}", who_text(who), scalar(queue.path), right));
    };
    for (const auto& [acl, right] :
         {std::pair(&queue.acls.submit, "submit: true"), {&queue.acls.administer, "administer: true"}}) {
      for (const std::string& user : acl->users) offer_right({user}, right);
      for (const std::string& group : acl->groups) offer_right({"", {group}}, right);
    }
    if (shut_.contains(queue.parent) || offer_right({}, "submit: false")) shut_.insert(id);
  }

  void add_landings() {
    for (const capsched::Rule& rule : tree_.placement.rules) {
      const bool is_group = rule.subject == capsched::Rule::Subject::kGroup;
      if (!is_group && rule.subject != capsched::Rule::Subject::kUser) continue;
      const Who who = is_group ? Who{"", {rule.matches}} : Who{rule.matches};
      const Routes routes(tree_, checked_.figures(), who);
      const std::string path = routes.submit(kDefaultQueue, routes.plain().name).placement.path;
      if (!path.empty())
        offer(fmt::format("who: {}, lands_in: {}", who_text(who),
                          scalar(replace_all(path, kAnyOtherName, "*"))));
    }
  }

  const Checked& checked_;
  const QueueTree& tree_;
  std::optional<Shares> shares_;
  std::string text_;
  std::set<std::string> written_;
  std::set<QueueId> shut_;
};

}  // namespace

std::string starting_rules(const Checked& checked, std::string_view hadoop) {
  return PolicyWriter(checked).write_rules() +
         (hadoop.empty() ? "" : fmt::format("hadoop: {}\n", scalar(std::string(hadoop))));
}

std::string starting_goals(const QueueTree& tree, const sim::Workload& workload,
                           const sim::Outcome& outcome) {
  std::string text = "goals:  # a quarter above the workload's own figures\n";
  if (std::ranges::none_of(outcome.apps,
                           [](const sim::AppOutcome& app) { return app.turnaround().has_value(); }))
    return "";
  for (const Target& target : find_targets({.goals = {{.queue = "root.*", .limit = 1}}}, tree, workload)) {
    const Queue* queue = tree.at_path(target.queue);
    const bool is_declared_last =
        queue != nullptr && !queue->created_from && (queue->takes_applications() || queue->children.empty());
    const Figure figure = measure(target, outcome);
    if (!is_declared_last || figure.unfinished > 0) continue;
    text += fmt::format("  - {{queue: {}, turnaround: {{mean: {}}}}}\n", scalar(target.queue),
                        rounded_up(std::llround(static_cast<double>(figure.value) * kGoalMargin)));
  }
  return text;
}

}  // namespace capsched::policy
