#include "capsched/capacity_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/check.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "engine/capacity/capacity_warnings.hpp"
#include "engine/capacity/resolution.hpp"
#include "engine/placement/creation.hpp"
#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "plan/capped_masters.hpp"
#include "plan/preemption_keys.hpp"
#include "plan/reasons.hpp"
#include "plan/tables.hpp"

namespace capsched {
namespace {

LabelTotals checked_totals(const std::vector<LabelResources>& cluster, std::size_t types) {
  if (cluster.empty() || !cluster.front().name.empty())
    throw InputError(code::kBadInput, {}, "the first label must be \"\", for the nodes without one");
  LabelTotals totals;
  std::set<std::string_view> names;
  for (const auto& [name, total] : cluster) {
    if (!names.insert(name).second)
      throw InputError(code::kBadInput, {}, fmt::format("the label {} is given twice", quote(name)));
    if (total.size() > types || !fits_in({}, total)) {
      throw InputError(code::kBadInput, {},
                       fmt::format("the total of label {} is negative, or has more than {} resource types",
                                   quote(name), types));
    }
    totals.push_back({name, total});
  }
  return totals;
}

/// One node stands for each label's total. Nothing until some label has resources.
std::optional<Cluster> cluster_of(const std::vector<LabelResources>& labels,
                                  const std::vector<std::string>& non_exclusive, std::size_t types) {
  if (std::ranges::all_of(labels, &Resources::is_zero, &LabelResources::total)) return std::nullopt;
  Cluster cluster{.resource_types = types, .labels = {}};
  for (const auto& [name, total] : checked_totals(labels, types)) {
    cluster.nodes.push_back(
        {.name = name, .label = id_at<LabelId>(cluster.labels.size()), .resources = total});
    cluster.labels.push_back({name, std::ranges::count(non_exclusive, name) == 0});
  }
  return cluster;
}

HadoopVersion version_of(std::string_view release) {
  const auto* const known = std::ranges::find_if(kHadoopVersions, [&](HadoopVersion version) {
    return release == name_of(version) || release.starts_with(fmt::format("{}.", name_of(version)));
  });
  return known == kHadoopVersions.end() ? HadoopVersion::k35 : *known;
}

template <class Read>
auto or_input_error(Read read) -> Result<decltype(read())> {
  try {
    return read();
  } catch (const InputError& error) {
    return error.diagnostic();
  }
}

}  // namespace

struct CapacityPlan::State {
  StartUp started;
  bool accepted = false;
  std::vector<std::string> resource_types;
  std::optional<Capabilities> capabilities;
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
  auto state = std::make_shared<State>();
  std::vector<Property> adopted;
  adopted.reserve(properties.size());
  for (const ConfigProperty& property : properties)
    adopted.push_back({property.key, property.value, property.file, property.line});
  try {
    state->started = start_up(adopt_properties(adopted), version_of(release));
    if (!has_errors(state->started.diagnostics)) state->capabilities.emplace(state->started.tree);
  } catch (const InputError& error) {
    state->started.diagnostics = {error.diagnostic()};
  }
  state->accepted = !has_errors(state->started.diagnostics);
  if (state->accepted) {
    state->resource_types = state->started.tree.settings.types.names();
    state->list_new_queues();
  } else {
    state->started.tree = {};
  }
  state_ = std::move(state);
}

bool CapacityPlan::accepted() const { return state_->accepted; }

const Diagnostics& CapacityPlan::diagnostics() const { return state_->started.diagnostics; }

const std::vector<std::string>& CapacityPlan::resource_types() const { return state_->resource_types; }

Calculator CapacityPlan::calculator() const { return state_->started.tree.settings.calculator.kind(); }

const Resources& CapacityPlan::minimum_allocation() const {
  return state_->started.tree.settings.min_allocation;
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

std::string CapacityPlan::why_capped(const NextMaster& master) const {
  if (!state_->capabilities) return "";
  const std::optional<Reason> reason =
      capped_master(master, *state_->capabilities, state_->started.tree.settings);
  return reason ? reason->sentence() : "";
}

const std::vector<std::string>& CapacityPlan::tier_names() const {
  return state_->started.tree.settings.tier_names;
}

Result<LocalityDelay> CapacityPlan::locality_delay() const {
  return or_input_error(
      [&] { return accepted() ? locality_delay_in(state_->started.tree) : LocalityDelay(); });
}

Result<std::optional<PlannedPreemption>> CapacityPlan::preemption() const {
  return or_input_error([&] {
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
    auto created = or_input_error([&] { return plan_queues(tree, path); });
    if (!created || !*created) continue;
    if (!grown) grown = std::make_shared<State>(*state_);
    grown->started.tree = with_queues(std::move(grown->started.tree), std::move(**created));
  }
  if (!grown) return *this;
  grown->list_new_queues();
  return CapacityPlan(std::move(grown));
}

Diagnostics CapacityPlan::warnings(const std::vector<LabelResources>& cluster,
                                   const std::vector<std::string>& non_exclusive) const {
  if (!accepted()) return {};
  try {
    return check(state_->started, cluster_of(cluster, non_exclusive, resource_types().size())).diagnostics;
  } catch (const InputError& error) {
    Diagnostics found = diagnostics();
    found.emplace_back(error.diagnostic()).severity = Severity::kWarning;
    return found;
  }
}

std::string CapacityPlan::explain(const Wait& wait, const AskSpec& ask, std::string_view user,
                                  const std::string& label, const Resources& guarantee) const {
  if (index_of(wait.queue) >= queues().size() || wait.resource >= resource_types().size())
    return "there is no room for it in its queue or on the nodes";
  Wait in_tree = wait;
  in_tree.queue = state_->tree_ids[index_of(wait.queue)];
  return capsched::explain(in_tree, ask, user, state_->started.tree, label, guarantee).sentence();
}

Result<Guarantees> CapacityPlan::resolve(const std::vector<LabelResources>& cluster) const {
  if (!accepted()) return first_error(diagnostics());
  const QueueTree& tree = state_->started.tree;
  try {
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
  } catch (const InputError& error) {
    return error.diagnostic();
  }
}

}  // namespace capsched
