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
class MonitorKeys {
 public:
  explicit MonitorKeys(const QueueTree& tree) : tree_(tree), reader_(tree) {}

  [[nodiscard]] bool observes() const { return keys_.boolean(Key::kPreemptionObserveOnly); }

  [[nodiscard]] Millis millis(Key key, Millis least) const {
    return std::min(at_least(key, keys_.long_integer(key), least), kEndOfTime);
  }
  [[nodiscard]] float share(Key key) const { return at_least(key, keys_.real(key), 0.0F); }

  [[nodiscard]] std::optional<LeafPreemption> within_leaves() const {
    if (!keys_.boolean(Key::kInnerPreemption)) return std::nullopt;
    return LeafPreemption{share(Key::kInnerPreemptionThreshold), share(Key::kInnerPreemptionLimit),
                          priority_first()};
  }

  /// The leaves where `key`, which is inherited, is true.
  [[nodiscard]] std::vector<QueueId> leaves_with(Key key) const {
    std::vector<bool> disabled;
    std::vector<QueueId> leaves;
    for (const Queue& queue : tree_.queues) {
      const std::string own = to_lower(trim(reader_.of(queue).value(key).text));
      const bool inherited = !queue.is_root() && disabled[index_of(queue.parent)];
      disabled.push_back(own == "true" || (own != "false" && inherited));
      if (disabled.back() && queue.children.empty()) leaves.push_back(id_at<QueueId>(disabled.size() - 1));
    }
    return leaves;
  }

 private:
  /// Hadoop ignores the case of this value, and does not trim it.
  [[nodiscard]] bool priority_first() const {
    const Value order = keys_.value(Key::kInnerPreemptionOrder);
    const std::string name = to_lower(order.text);
    if (!order || name == "userlimit_first" || name == "priority_first") return name == "priority_first";
    throw InputError(
        code::kBadInput, order.source->where(),
        fmt::format("{} is {}, which is no order", name_of(Key::kInnerPreemptionOrder), quote(order.text)),
        "write userlimit_first or priority_first");
  }

  template <class Number>
  [[nodiscard]] Number at_least(Key key, Number number, Number least) const {
    if (has_errors(reader_.faults())) {
      const Diagnostic& fault = reader_.faults().back();
      throw InputError(code::kBadInput, fault.where, fault.message, fault.fix);
    }
    if (number >= least) return number;
    throw InputError(code::kBadInput, keys_.value(key).source->where(),
                     fmt::format("{} is {}, and must be at least {}", name_of(key), number, least),
                     fmt::format("remove it, to get the default of {}", spec_of(key).fallback));
  }

  const QueueTree& tree_;
  MonitorReader reader_;
  const KeyReader& keys_ = reader_.all();
};

}  // namespace

std::optional<PlannedPreemption> read_preemption(const QueueTree& tree) {
  if (!MonitorReader(tree).runs("ProportionalCapacityPreemptionPolicy")) return std::nullopt;
  const MonitorKeys keys(tree);
  return PlannedPreemption{keys.millis(Key::kPreemptionInterval, 1),
                           {.wait_before_kill = keys.millis(Key::kPreemptionWait, 0),
                            .share_per_round = keys.share(Key::kPreemptionPerRound),
                            .dead_zone = keys.share(Key::kPreemptionDeadZone),
                            .observe_only = keys.observes(),
                            .within_leaves = keys.within_leaves()}};
}

void list_protected_leaves(const QueueTree& tree, PreemptionSettings& settings) {
  const MonitorKeys keys(tree);
  settings.protected_leaves = keys.leaves_with(Key::kDisablePreemption);
  if (settings.within_leaves)
    settings.within_leaves->exempt_leaves = keys.leaves_with(Key::kDisableInnerPreemption);
}

}  // namespace capsched
