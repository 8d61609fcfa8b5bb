#include "plan/preemption_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched {
namespace {

/// Hadoop's monitor reads its keys after the scheduler has started, so start_up() has not judged them.
template <class Number>
Number at_least(const MonitorReader& reader, Key key, Number number, Number least) {
  if (has_errors(reader.faults())) {
    const Diagnostic& fault = reader.faults().back();
    throw InputError(code::kBadInput, fault.where, fault.message, fault.fix);
  }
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
  return planned;
}

void list_protected_leaves(const QueueTree& tree, PreemptionSettings& settings) {
  const MonitorReader reader(tree);
  settings.protected_leaves = leaves_with(tree, reader, Key::kDisablePreemption);
  if (settings.within_leaves)
    settings.within_leaves->exempt_leaves = leaves_with(tree, reader, Key::kDisableInnerPreemption);
}

}  // namespace capsched
