#include "plan/preemption_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched {
namespace {

/// Hadoop's monitor reads its keys after the scheduler has started, so start_up() has not judged them.
void require_readable(const MonitorReader& reader) {
  if (!has_errors(reader.faults())) return;
  const Diagnostic& fault = reader.faults().back();
  throw InputError(code::kBadInput, fault.where, fault.message, fault.fix);
}

template <class Number>
Number at_least(const MonitorReader& reader, Key key, Number number, Number least) {
  require_readable(reader);
  if (number >= least) return number;
  throw InputError(code::kBadInput, reader.all().value(key).source->where(),
                   fmt::format("{} is {}, and must be at least {}", name_of(key), number, least),
                   fmt::format("remove it, to get the default of {}", spec_of(key).fallback));
}

/// Hadoop ignores the case of this value, and does not trim it.
bool puts_priority_first(const Value& order) {
  const std::string name = to_lower(order.text);
  if (!order || name == "userlimit_first" || name == "priority_first") return name == "priority_first";
  throw InputError(
      code::kBadInput, order.source->where(),
      fmt::format("{} is {}, which is no order", name_of(Key::kInnerPreemptionOrder), quote(order.text)),
      "write userlimit_first or priority_first");
}

/// The leaves where `key`, which is inherited, is true.
std::vector<QueueId> leaves_with(const QueueTree& tree, const MonitorReader& reader, Key key) {
  std::vector<bool> disabled;
  std::vector<QueueId> leaves;
  for (const Queue& queue : tree.queues) {
    const std::string own = to_lower(trim(reader.of(queue).value(key).text));
    const bool inherited = !queue.is_root() && disabled[index_of(queue.parent)];
    disabled.push_back(own == "true" || (own != "false" && inherited));
    if (disabled.back() && queue.children.empty()) leaves.push_back(id_at<QueueId>(disabled.size() - 1));
  }
  return leaves;
}

/// Hadoop takes any number for these keys, and a negative one acts as 0 does.
StockPreemption read_stock_keys(const MonitorReader& reader, const PlannedPreemption& planned) {
  const KeyReader& keys = reader.all();
  const KeyReader scheduler = reader.scheduler();
  StockPreemption stock{.interval = planned.interval,
                        .natural_termination = std::max(0.0F, keys.real(Key::kPreemptionPace)),
                        .conservative = keys.boolean(Key::kPreemptionConservative),
                        .conservative_within_leaves = keys.boolean(Key::kInnerPreemptionConservative),
                        .clears_reserved_nodes = keys.boolean(Key::kPreemptionForReserved),
                        .counts_reserved_twice = keys.boolean(Key::kPreemptionCountsReserved),
                        .lazy = scheduler.boolean(Key::kLazyPreemption)};
  const Millis balance_wait = std::min(keys.long_integer(Key::kPreemptionBalanceWait), kEndOfTime);
  if (keys.boolean(Key::kPreemptionBalances))
    stock.balance_wait = balance_wait > 0 ? balance_wait : planned.settings.wait_before_kill;
  if (scheduler.boolean(Key::kPriorityPreemption))
    stock.by_priority = {
        std::clamp<Millis>(scheduler.long_integer(Key::kPriorityPreemptionDelay), 0, kEndOfTime),
        scheduler.boolean(Key::kPriorityPreemptionMoves)};
  require_readable(reader);
  return stock;
}

/// Stock Hadoop takes natural_termination_factor of an excess in each wait and round, and leaves the rest to
/// end by itself. This is the time in which that rate would take all of it.
Millis turnover_horizon(const PlannedPreemption& planned) {
  const double factor = std::min(planned.settings.stock.natural_termination, 1.0F);
  if (!(factor > 0)) return kUnlimited;
  const auto step = static_cast<double>(planned.settings.wait_before_kill + planned.interval);
  return std::llround(std::min(step / factor, static_cast<double>(kEndOfTime)));
}

}  // namespace

std::optional<PlannedPreemption> read_preemption(const QueueTree& tree) {
  if (!MonitorReader(tree).runs("ProportionalCapacityPreemptionPolicy")) return std::nullopt;
  const MonitorReader reader(tree);  // its faults are of the keys below alone
  const KeyReader& keys = reader.all();
  const auto millis = [&](Key key, Millis least) {
    return std::min(at_least(reader, key, keys.long_integer(key), least), kEndOfTime);
  };
  const auto share = [&](Key key) { return at_least(reader, key, keys.real(key), 0.0F); };
  PlannedPreemption planned{millis(Key::kPreemptionInterval, 1),
                            {.wait_before_kill = millis(Key::kPreemptionWait, 0),
                             .share_per_round = share(Key::kPreemptionPerRound),
                             .dead_zone = share(Key::kPreemptionDeadZone),
                             .observe_only = keys.boolean(Key::kPreemptionObserveOnly)}};
  if (keys.boolean(Key::kInnerPreemption))
    planned.settings.within_leaves =
        LeafPreemption{share(Key::kInnerPreemptionThreshold), share(Key::kInnerPreemptionLimit),
                       puts_priority_first(keys.value(Key::kInnerPreemptionOrder))};
  planned.settings.stock = read_stock_keys(reader, planned);
  planned.settings.turnover_horizon = turnover_horizon(planned);
  return planned;
}

const Queue* queue_that_fails_preemption(const QueueTree& tree) {
  const auto is_empty_managed_parent = [](const Queue& queue) {
    return queue.kind == QueueKind::kManagedParent && queue.children.empty();
  };
  if (!tree.settings.has(Trait::kEmptyManagedParentStopsPreemption) ||
      std::ranges::none_of(tree.queues, is_empty_managed_parent))
    return nullptr;
  // Hadoop takes it for a leaf, and passes over the protected ones before it looks closer.
  const std::vector<QueueId> passed_over = leaves_with(tree, MonitorReader(tree), Key::kDisablePreemption);
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    if (is_empty_managed_parent(tree.queues[at]) &&
        !std::ranges::binary_search(passed_over, id_at<QueueId>(at)))
      return &tree.queues[at];
  }
  return nullptr;
}

void list_protected_leaves(const QueueTree& tree, PreemptionSettings& settings) {
  const MonitorReader reader(tree);
  settings.protected_leaves = leaves_with(tree, reader, Key::kDisablePreemption);
  if (settings.within_leaves)
    settings.within_leaves->exempt_leaves = leaves_with(tree, reader, Key::kDisableInnerPreemption);
  settings.stock.rounds_fail = queue_that_fails_preemption(tree) != nullptr;
}

}  // namespace capsched
