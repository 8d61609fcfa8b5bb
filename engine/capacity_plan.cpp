#include "capsched/capacity_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/capacity_warnings.hpp"
#include "engine/queue_tree.hpp"
#include "engine/resolution.hpp"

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

}  // namespace

struct CapacityPlan::State {
  StartUp started;
  bool accepted = false;
  std::vector<std::string> resource_types;
  std::vector<PlannedQueue> queues;
  std::vector<QueueId>
      tree_ids;  ///< of each of `queues`; the tree also has the copies of a queue listed twice

  void list_queues() {
    const QueueTree& tree = started.tree;
    std::vector<QueueId> planned_ids(tree.queues.size());
    for (std::size_t index = 0; index < tree.queues.size(); ++index) {
      const Queue& queue = tree.queues[index];
      if (queue.shadowed) continue;
      planned_ids[index] = id_at<QueueId>(queues.size());
      queues.push_back({queue.path, planned_ids[index_of(queue.parent)], queue.is_leaf()});
      tree_ids.push_back(id_at<QueueId>(index));
    }
  }
};

CapacityPlan::CapacityPlan(const std::vector<ConfigProperty>& properties) {
  auto state = std::make_shared<State>();
  std::vector<Property> adopted;
  adopted.reserve(properties.size());
  for (const ConfigProperty& property : properties)
    adopted.push_back({property.key, property.value, property.file, property.line});
  try {
    state->started = start_up(adopt_properties(adopted));
  } catch (const InputError& error) {
    state->started.diagnostics = {error.diagnostic()};
  }
  state->accepted = !has_errors(state->started.diagnostics);
  if (state->accepted) {
    state->resource_types = state->started.tree.settings.types.names();
    state->list_queues();
  } else {
    state->started.tree = {};
  }
  state_ = std::move(state);
}

bool CapacityPlan::accepted() const { return state_->accepted; }

const Diagnostics& CapacityPlan::diagnostics() const { return state_->started.diagnostics; }

const std::vector<std::string>& CapacityPlan::resource_types() const { return state_->resource_types; }

Calculator CapacityPlan::calculator() const { return state_->started.tree.settings.calculator; }

const Resources& CapacityPlan::minimum_allocation() const {
  return state_->started.tree.settings.min_allocation;
}

const std::vector<PlannedQueue>& CapacityPlan::queues() const { return state_->queues; }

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
