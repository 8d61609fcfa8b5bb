#include "capsched/capacity_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/check.hpp"
#include "config/release.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "engine/capacity/capacity_warnings.hpp"
#include "engine/capacity/resolution.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/placement/creation.hpp"
#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "plan/capped_ams.hpp"
#include "plan/errors.hpp"
#include "plan/host_input.hpp"
#include "plan/preemption_keys.hpp"
#include "plan/reasons.hpp"
#include "plan/tables.hpp"

namespace capsched {
namespace {

LabelTotals checked_totals(const std::vector<LabelResources>& cluster, std::size_t types) {
  std::vector<LabelSpec> labels;
  LabelTotals totals;
  for (const auto& [name, total] : cluster) {
    check_amounts(total, types, "the total of label " + quote(name));
    labels.push_back({name});
    totals.push_back({name, total});
  }
  check_labels(labels);
  return totals;
}

/// One node stands for each label's total. Nothing until some label has resources.
std::optional<ClusterSpec> one_node_each(const std::vector<LabelResources>& labels,
                                         const std::vector<std::string>& non_exclusive) {
  if (std::ranges::all_of(labels, &Resources::is_zero, &LabelResources::total)) return std::nullopt;
  ClusterSpec cluster{.labels = {}};
  for (const auto& [name, total] : labels) {
    cluster.nodes.push_back(
        {.name = name, .label = id_at<LabelId>(cluster.labels.size()), .capacity = total});
    cluster.labels.push_back({name, std::ranges::count(non_exclusive, name) == 0});
  }
  return cluster;
}

}  // namespace

struct CapacityPlan::State {
  explicit State(StartUp judged) {
    if (has_errors(judged.diagnostics)) {
      rejected = std::move(judged);
      return;
    }
    started = std::move(judged);
    resource_types = started.tree.settings.types.names();
    capabilities.emplace(started.tree);
    lending_limits = LendingLimits(started.tree);
    list_new_queues();
  }

  std::optional<StartUp> rejected;  ///< its tree is incomplete, and good only for a check
  bool release_assumed = false;
  // These stay empty unless it is accepted.
  StartUp started;
  std::vector<std::string> resource_types;
  std::optional<Capabilities> capabilities;
  LendingLimits lending_limits;
  std::vector<PlannedQueue> queues;
  /// The tree also has the copies of a queue that is listed twice, so its ids are not ours.
  std::vector<QueueId> tree_ids;
  std::vector<QueueId> planned_ids;

  void list_new_queues() {
    const QueueTree& tree = started.tree;
    while (planned_ids.size() < tree.queues.size()) {
      const auto id = id_at<QueueId>(planned_ids.size());
      const Queue& queue = tree[id];
      planned_ids.push_back(id_at<QueueId>(queues.size()));
      if (queue.shadowed) continue;
      queues.push_back({queue.path, planned_ids[index_of(queue.parent)], queue.is_leaf(),
                        tree[queue.parent].kind == QueueKind::kManagedParent});
      tree_ids.push_back(id);
    }
  }

  void renumber(std::vector<QueueId>& ids) const {
    std::erase_if(ids, [&](QueueId id) { return started.tree[id].shadowed; });
    for (QueueId& id : ids) id = planned_ids[index_of(id)];
  }
};

CapacityPlan::CapacityPlan(std::shared_ptr<const State> state) : state_(std::move(state)) {}

CapacityPlan::CapacityPlan(const std::vector<ConfigProperty>& properties, std::string_view release) {
  std::vector<Property> adopted;
  adopted.reserve(properties.size());
  for (const ConfigProperty& property : properties)
    adopted.push_back({property.key, property.value, property.file, property.line});
  try {
    state_ = std::make_shared<State>(
        start_up(adopt_properties(adopted), nearest_release(release).value_or(kNewestHadoop)));
  } catch (const InputError& error) {
    state_ = std::make_shared<State>(StartUp{.diagnostics = {error.diagnostic()}});
  }
}

CapacityPlan CapacityPlan::of(std::shared_ptr<const Configuration> files, std::string_view release) {
  StartUp started =
      start_up(std::move(files), release.empty() ? kNewestHadoop : read_release(release, "the release"));
  if (std::optional<Diagnostic> caveat = caveat_on_release(release))
    started.diagnostics.push_back(std::move(*caveat));
  auto state = std::make_shared<State>(std::move(started));
  state->release_assumed = release.empty();
  return CapacityPlan(std::move(state));
}

const StartUp& CapacityPlan::started() const {
  return state_->rejected ? *state_->rejected : state_->started;
}

bool CapacityPlan::accepted() const { return !state_->rejected; }

const Diagnostics& CapacityPlan::diagnostics() const { return started().diagnostics; }

Result<Diagnostics> CapacityPlan::check(const std::optional<ClusterSpec>& cluster) const {
  if (!started().tree.configuration) return first_error(diagnostics());
  std::optional<Cluster> nodes;
  if (cluster) {
    Result<Cluster> valid =
        or_error<Cluster>([&] { return cluster_of(*cluster, started().tree.settings.types.size()); });
    // A cluster may have resource types that a rejected configuration failed to declare.
    if (!valid && accepted()) return valid.error();
    if (valid) nodes = std::move(*valid);
  }
  return or_error<Diagnostics>([&] {
    return capsched::check(started(), std::move(nodes), {.release_assumed = state_->release_assumed})
        .diagnostics;
  });
}

const std::vector<std::string>& CapacityPlan::resource_types() const { return state_->resource_types; }

Calculator CapacityPlan::calculator() const { return state_->started.tree.settings.calculator.kind(); }

const Resources& CapacityPlan::minimum_allocation() const {
  return state_->started.tree.settings.min_allocation;
}

Resources CapacityPlan::normalize(const Resources& size) const {
  if (!accepted()) return {};
  return state_->started.tree.settings.calculator.normalize(
      size, Resources::filled(resource_types().size(), AllocatorSettings::kMaxAmount));
}

bool CapacityPlan::masters_borrow() const { return accepted() && masters_borrow_in(state_->started.tree); }

const std::vector<PlannedQueue>& CapacityPlan::queues() const { return state_->queues; }

std::vector<QueueSpec> CapacityPlan::queue_specs() const {
  std::vector<QueueSpec> all = specs_of(state_->started.tree);
  std::vector<QueueSpec> specs;
  specs.reserve(queues().size());
  for (const QueueId id : state_->tree_ids) {
    QueueSpec& spec = specs.emplace_back(std::move(all[index_of(id)]));
    spec.parent = state_->planned_ids[index_of(spec.parent)];
  }
  return specs;
}

std::vector<ResourceCap> CapacityPlan::capability(QueueId queue, std::string_view label) const {
  if (!state_->capabilities || index_of(queue) >= queues().size()) return {};
  return caps_of(state_->capabilities->find(state_->started.tree[state_->tree_ids[index_of(queue)]], label));
}

std::vector<ResourceCap> CapacityPlan::capability_at(std::string_view path, std::string_view label) const {
  return caps_of(state_->capabilities ? state_->capabilities->find(path, label) : nullptr);
}

Resources CapacityPlan::unlent_at(std::string_view path, std::string_view label,
                                  const Resources& guarantee) const {
  return unlent_of(state_->lending_limits.find(path, label), guarantee);
}

std::string CapacityPlan::why_capped(const NextMaster& master) const {
  if (!state_->capabilities) return "";
  const std::optional<Reason> reason =
      capped_am(master, *state_->capabilities, state_->started.tree.settings);
  return reason ? reason->sentence() : "";
}

const std::vector<std::string>& CapacityPlan::tier_names() const {
  return state_->started.tree.settings.tier_names;
}

Result<LocalityDelay> CapacityPlan::locality_delay() const {
  return or_error<LocalityDelay>(
      [&] { return accepted() ? locality_delay_in(state_->started.tree) : LocalityDelay(); });
}

Result<std::optional<PlannedPreemption>> CapacityPlan::preemption() const {
  return or_error<std::optional<PlannedPreemption>>([&] {
    const QueueTree& tree = state_->started.tree;
    std::optional<PlannedPreemption> planned = accepted() ? read_preemption(tree) : std::nullopt;
    if (!planned) return planned;
    PreemptionSettings& settings = planned->settings;
    list_protected_leaves(tree, settings);
    state_->renumber(settings.protected_leaves);
    if (settings.within_leaves) state_->renumber(settings.within_leaves->exempt_leaves);
    return planned;
  });
}

CapacityPlan CapacityPlan::with_created(const std::vector<std::string>& leaves) const {
  std::shared_ptr<State> grown;
  for (const std::string& path : leaves) {
    const QueueTree& tree = (grown ? *grown : *state_).started.tree;
    if (!accepted() || !path.starts_with("root.") || tree.by_path.contains(path)) continue;
    auto created = or_error<std::vector<Queue>>([&] { return plan_queues(tree, path); });
    if (!created) continue;
    if (!grown) grown = std::make_shared<State>(*state_);
    grown->started.tree = with_queues(std::move(grown->started.tree), std::move(*created));
  }
  if (!grown) return *this;
  grown->list_new_queues();
  return CapacityPlan(std::move(grown));
}

Diagnostics CapacityPlan::warnings(const std::vector<LabelResources>& cluster,
                                   const std::vector<std::string>& non_exclusive) const {
  if (!accepted()) return {};
  Result<Diagnostics> checked = check(one_node_each(cluster, non_exclusive));
  if (checked) return std::move(*checked);
  Diagnostics found = diagnostics();
  found.emplace_back(checked.error()).severity = Severity::kWarning;
  return found;
}

std::string CapacityPlan::explain(const Wait& wait, const AskSpec& ask, std::string_view user,
                                  const std::string& label, const Resources& guarantee,
                                  const std::vector<std::string>& apps) const {
  if (index_of(wait.queue) >= queues().size() || wait.resource >= resource_types().size())
    return "there is no room for it in its queue or on the nodes";
  Wait in_tree = wait;
  in_tree.queue = state_->tree_ids[index_of(wait.queue)];
  return capsched::explain(in_tree, ask, user, state_->started.tree, label, guarantee, apps).sentence();
}

Result<Guarantees> CapacityPlan::resolve(const std::vector<LabelResources>& cluster) const {
  if (!accepted()) return first_error(diagnostics());
  const QueueTree& tree = state_->started.tree;
  return or_error<Guarantees>([&] {
    const Resolution resolution =
        capsched::resolve(tree, checked_totals(cluster, tree.settings.types.size()));
    Guarantees guarantees{std::vector<std::vector<Guarantee>>(cluster.size()),
                          capacity_warnings(tree, resolution)};
    for (std::size_t label = 0; label < cluster.size(); ++label) {
      for (const QueueId id : state_->tree_ids) {
        const Partition& partition = resolution.at(id, id_at<LabelId>(label));
        guarantees.by_label[label].push_back(
            {partition.min, partition.max, partition.absolute_capacity > 0 ? partition.absolute_capacity : 0,
             tree[id].can_access(cluster[label].name)});
      }
    }
    return guarantees;
  });
}

}  // namespace capsched
