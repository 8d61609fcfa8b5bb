#include "plugin/native/queues.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plugin/native/gang_terms.hpp"

namespace capsched::yarn {
namespace {

constexpr std::int64_t kDifferencesLogged = 10;

std::vector<std::string> leaves_of(const LiveTree& tree) {
  std::vector<std::string> leaves;
  for (const LiveQueue& queue : tree.queues) {
    if (queue.leaf) leaves.push_back(queue.path);
  }
  return leaves;
}

void take_settings(const LiveQueue& live, QueueSpec& spec) {
  spec.priority = live.priority;
  if (!live.settings) return;
  spec.order = live.settings->order;
  spec.minimum_user_limit_percent = live.settings->minimum_user_limit_percent;
  spec.user_limit_factor = live.settings->user_limit_factor;
  spec.user_weights = live.settings->user_weights;
}

void compare_figure(const Resources& ours, const Resources& hadoops, std::string_view what,
                    const std::string& path, const std::string& label, Report& report) {
  if (ours == hadoops || ++report.limit_differences > kDifferencesLogged) return;
  report.warnings.push_back(
      fmt::format("limits differ: the {} of {}{}{} is [{}] in Hadoop, and [{}] in capsched", what, path,
                  label.empty() ? "" : " on label ", label, fmt::join(hadoops.amounts(), ", "),
                  fmt::join(ours.amounts(), ", ")));
}

}  // namespace

void Queues::replace_plan(const CapacityPlan& plan) {
  configured_ = plan;
  plan_is_new_ = true;
}

bool Queues::follow(LiveTree tree, Report& report) {
  const LiveTree old = std::exchange(live_, std::move(tree));
  const bool new_table = std::exchange(plan_is_new_, false) || old.queues != live_.queues;
  if (new_table) rebuild_table();
  if (!new_table && old.labels == live_.labels) return false;
  for (const LiveLabel& live : live_.labels) tell_limits(live);
  has_capabilities_ = !report.caps.emplace(all_caps()).empty();
  comparison_ = Comparison::kChanged;
  return new_table;
}

void Queues::rebuild_table() {
  plan_ = configured_.with_created(leaves_of(live_));
  std::vector<QueueSpec> specs = plan_.queue_specs();
  by_path_.clear();
  for (const QueueSpec& spec : specs) by_path_.emplace(spec.path, id_at<QueueId>(by_path_.size()));
  ids_.clear();
  for (const LiveQueue& live : live_.queues) {
    const auto [entry, unplanned] = by_path_.emplace(live.path, id_at<QueueId>(specs.size()));
    ids_.push_back(entry->second);
    if (unplanned)
      specs.push_back({.path = live.path, .parent = queue(live.path.substr(0, live.path.rfind('.')))});
    take_settings(live, specs[index_of(entry->second)]);
  }
  must(allocator_.set_queues(specs));
}

void Queues::tell_limits(const LiveLabel& live) {
  std::vector<QueueLimits> limits(by_path_.size(), {.accessible = false});
  for (std::size_t at = 0; at < ids_.size(); ++at) {
    const auto& [min, max, share, accessible] = live.guarantees.at(at);
    const std::string& path = live_.queues[at].path;
    limits[index_of(ids_[at])] = {min,
                                  max,
                                  std::isfinite(share) ? std::optional(share) : std::nullopt,
                                  accessible,
                                  plan_.capability_at(path, live.name),
                                  plan_.unlent_at(path, live.name, min)};
  }
  must(allocator_.set_limits(label(live.name), limits));
  if (!live.name.empty()) must(allocator_.set_exclusive(label(live.name), live.exclusive));
}

std::vector<NamedCap> Queues::all_caps() const {
  std::vector<NamedCap> caps;
  for (const LiveLabel& live : live_.labels) {
    for (std::size_t at = 0; at < ids_.size(); ++at) {
      for (const auto& [resource, most] : plan_.capability_at(live_.queues[at].path, live.name))
        caps.push_back({live_.queues[at].path, live.name, plan_.resource_types()[resource], most});
    }
  }
  return caps;
}

std::size_t Queues::live_position(QueueId id) const {
  return static_cast<std::size_t>(std::ranges::find(ids_, id) - ids_.begin());
}

float Queues::am_share(const std::string& leaf, const std::string& label) const {
  const auto live = std::ranges::find(live_.labels, label, &LiveLabel::name);
  const auto known = by_path_.find(leaf);
  if (live == live_.labels.end() || known == by_path_.end()) return 1;
  const std::size_t at = live_position(known->second);
  return at < live->am_shares.size() ? live->am_shares[at] : 1;
}

void Queues::protect_leaves(PreemptionSettings& settings) const {
  std::vector<QueueId> exempt;
  settings.protected_leaves.clear();
  for (std::size_t at = 0; at < ids_.size(); ++at) {
    const std::optional<LeafSettings>& leaf = live_.queues[at].settings;
    if (leaf && leaf->preemption_disabled) settings.protected_leaves.push_back(ids_[at]);
    if (leaf && leaf->inner_preemption_disabled) exempt.push_back(ids_[at]);
  }
  if (settings.within_leaves) settings.within_leaves->exempt_leaves = std::move(exempt);
}

void Queues::compare_limits(Report& report) {
  const bool due = comparison_ == Comparison::kDue;
  comparison_ = comparison_ == Comparison::kChanged ? Comparison::kDue : Comparison::kDone;
  if (!due) return;
  const Result<Guarantees> ours = plan_.resolve(totals());
  if (!ours) return report.warnings.push_back("limits are not compared: " + ours.error().message);
  for (std::size_t label = 0; label < live_.labels.size(); ++label) {
    const LiveLabel& live = live_.labels[label];
    if (live.total.is_zero()) continue;
    for (std::size_t at = 0; at < ids_.size(); ++at) {
      const std::size_t id = index_of(ids_[at]);
      if (id >= plan_.queues().size() || plan_.queues()[id].managed || !live.guarantees[at].accessible)
        continue;
      const Guarantee& planned = ours->by_label[label][id];
      compare_figure(planned.min, live.guarantees[at].min, "minimum", live_.queues[at].path, live.name,
                     report);
      compare_figure(planned.max, live.guarantees[at].max, "maximum", live_.queues[at].path, live.name,
                     report);
    }
  }
}

QueueId Queues::queue(const std::string& path) const {
  const auto found = by_path_.find(path);
  if (found == by_path_.end()) throw std::logic_error("there is no queue " + path);
  return found->second;
}

LabelId Queues::label(const std::string& name) {
  const auto [entry, is_new] = labels_.try_emplace(name, id_at<LabelId>(labels_.size()));
  if (is_new) label_names_.push_back(name);
  return entry->second;
}

std::optional<LabelId> Queues::find_label(const std::string& name) const {
  auto found = std::ranges::find(label_names_, name);
  if (found == label_names_.end()) found = std::ranges::find(label_names_, lower_case(name), lower_case);
  return found == label_names_.end() ? std::nullopt : std::optional(labels_.at(*found));
}

std::vector<LabelResources> Queues::totals() const {
  std::vector<LabelResources> totals;
  totals.reserve(live_.labels.size());
  for (const LiveLabel& live : live_.labels) totals.push_back({live.name, live.total});
  return totals;
}

Diagnostics Queues::warnings_of(const CapacityPlan& plan) const {
  std::vector<std::string> non_exclusive;
  for (const LiveLabel& live : live_.labels) {
    if (!live.name.empty() && !live.exclusive) non_exclusive.push_back(live.name);
  }
  return plan.warnings(totals(), non_exclusive);
}

std::string Queues::explain(const Wait& wait, const AskSpec& ask, const std::string& user,
                            const std::vector<std::string>& apps) const {
  const std::string& name = label_names_.at(index_of(wait.label));
  const auto live = std::ranges::find(live_.labels, name, &LiveLabel::name);
  Resources guarantee;
  const bool of_user = wait.cause == WaitCause::kUserLimit || wait.cause == WaitCause::kAdmissionUserLimit;
  if (live != live_.labels.end() && of_user) guarantee = live->guarantees.at(live_position(wait.queue)).min;
  return plan_.explain(wait, ask, user, name, guarantee, apps);
}

}  // namespace capsched::yarn
