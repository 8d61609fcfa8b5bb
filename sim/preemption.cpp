#include "sim/preemption.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "config/key_reader.hpp"
#include "core/text.hpp"
#include "sim/durations.hpp"
#include "sim/monitor_reader.hpp"

namespace capsched::sim {
namespace {

/// Hadoop's monitor reads its keys after the scheduler has started, so start_up() has not judged them.
class MonitorKeys {
 public:
  explicit MonitorKeys(const QueueTree& tree)
      : tree_(tree),
        substitution_(tree.configuration->properties, tree.configuration->environment),
        keys_(tree.configuration->properties.root(), tree.settings.version, substitution_, faults_) {}

  [[nodiscard]] bool preempts() const {
    return MonitorReader(tree_).runs("ProportionalCapacityPreemptionPolicy") &&
           !keys_.boolean(Key::kPreemptionObserveOnly);
  }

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
      const std::string own = to_lower(trim(keys_.for_queue(queue.keys, queue.path).value(key).text));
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
    if (has_errors(faults_))
      throw InputError(code::kBadInput, faults_.back().where, faults_.back().message, faults_.back().fix);
    if (number >= least) return number;
    throw InputError(code::kBadInput, keys_.value(key).source->where(),
                     fmt::format("{} is {}, and must be at least {}", name_of(key), number, least),
                     fmt::format("remove it, to get the default of {}", spec_of(key).fallback));
  }

  const QueueTree& tree_;
  Substitution substitution_;
  Diagnostics faults_;
  KeyReader keys_;
};

}  // namespace

void Preemption::read_keys() {
  read_from_ = host_.tree().configuration;
  const MonitorKeys keys(host_.tree());
  settings_ = {.observe_only = !keys.preempts(), .master = master_};
  if (settings_.observe_only) return;
  any_protection_ = std::ranges::any_of(read_from_->properties.history(), [](const Property& property) {
    return property.key.ends_with(name_of(Key::kDisablePreemption));
  });
  interval_ = keys.millis(Key::kPreemptionInterval, 1);
  settings_.wait_before_kill = keys.millis(Key::kPreemptionWait, 0);
  settings_.share_per_round = keys.share(Key::kPreemptionPerRound);
  settings_.dead_zone = keys.share(Key::kPreemptionDeadZone);
  settings_.within_leaves = keys.within_leaves();
}

void Preemption::schedule(Millis earliest) {
  const Millis round = (earliest + interval_ - 1) / interval_ * interval_;
  next_ = std::min(round, next_.value_or(round));
}

// After a reload that turns preemption off, one more round lets go of the held room.
void Preemption::note_change(Millis now) {
  if (read_from_ != host_.tree().configuration) read_keys();
  if (!settings_.observe_only || next_) schedule(now + 1);
}

std::vector<RunningContainer> Preemption::run_round() {
  if (any_protection_) {
    const MonitorKeys keys(host_.tree());
    settings_.protected_leaves = keys.leaves_with(Key::kDisablePreemption);
    if (settings_.within_leaves)
      settings_.within_leaves->exempt_leaves = keys.leaves_with(Key::kDisableInnerPreemption);
  }
  PreemptionRound round = checked(host_.allocator().preempt(*std::exchange(next_, std::nullopt), settings_));
  if (round.next) schedule(*round.next);
  std::vector<RunningContainer> killed;
  killed.reserve(round.kills.size());
  for (Victim& victim : round.kills) killed.push_back(std::move(victim.container));
  return killed;
}

}  // namespace capsched::sim
