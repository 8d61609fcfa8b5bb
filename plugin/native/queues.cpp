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
  if (new_table) rebuild_table(report);
  if (!new_table && old.labels == live_.labels) return false;
  for (const LiveLabel& live : live_.labels) tell_limits(live);
  comparison_ = Comparison::kChanged;
  return new_table;
}

void Queues::rebuild_table(Report& report) {
  plan_ = configured_.with_created(leaves_of(live_));
  std::vector<QueueSpec> specs = plan_.queue_specs();
  by_path_.clear();
  for (const QueueSpec& spec : specs) by_path_.emplace(spec.path, id_at<QueueId>(by_path_.size()));
  ids_.clear();
  for (const auto& [path, leaf] : live_.queues) {
    const auto [entry, unplanned] = by_path_.emplace(path, id_at<QueueId>(specs.size()));
    ids_.push_back(entry->second);
    if (!unplanned) continue;
    specs.push_back(
        {.path = path, .parent = queue(path.substr(0, path.rfind('.'))), .user_limit_factor = -1});
    if (!leaf) continue;
    report.warnings.push_back(path +
                              " is a queue that the configuration would not make now: it is fifo, it has no "
                              "capability, and only Hadoop's vetoes limit its users");
  }
  specs.push_back({.path = "(spare)"});
  must(allocator_.set_queues(specs));
}

void Queues::tell_limits(const LiveLabel& live) {
  std::vector<QueueLimits> limits(by_path_.size() + 1, {.accessible = false});
  for (std::size_t at = 0; at < ids_.size(); ++at) {
    const auto& [min, max, share, accessible] = live.guarantees.at(at);
    limits[index_of(ids_[at])] = {min, max, std::isfinite(share) ? std::optional(share) : std::nullopt,
                                  accessible, plan_.capability(ids_[at], live.name)};
  }
  must(allocator_.set_limits(label(live.name), limits));
  if (!live.name.empty()) must(allocator_.set_exclusive(label(live.name), live.exclusive));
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

std::string Queues::explain(const Wait& wait, const AskSpec& ask, const std::string& user) const {
  const std::string& name = label_names_.at(index_of(wait.label));
  const auto live = std::ranges::find(live_.labels, name, &LiveLabel::name);
  Resources guarantee;
  if (live != live_.labels.end() && wait.cause == WaitCause::kUserLimit) {
    const auto at = static_cast<std::size_t>(std::ranges::find(ids_, wait.queue) - ids_.begin());
    guarantee = live->guarantees.at(at).min;
  }
  return plan_.explain(wait, ask, user, name, guarantee);
}

}  // namespace capsched::yarn
