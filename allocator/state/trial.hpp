// Tries placements and evictions out, and takes them back.
#pragma once

#include <unordered_map>
#include <vector>

#include "allocator/state/ledger.hpp"

namespace capsched::alloc {

/// It moves the usage of nodes, applications, users and queues, so that the usual rules see the result, and
/// leaves the containers and the node index alone. Its end undoes all that it did. Trials may nest, but
/// nothing else may change the state while one lives.
class Trial {
 public:
  /// How many steps have been taken.
  using Mark = std::size_t;

  explicit Trial(Ledger& ledger) : ledger_(ledger) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {  // NOLINT(bugprone-exception-escape): only if memory runs out.
    for (const Step& step : steps_)
      ledger_.add_tentatively(*step.app, *step.user, *step.node, *step.size, -step.sign,
                              UsageChange::kTakenBack);
    if (!steps_.empty()) ledger_.end_trial();
  }

  void place(const Ask& ask, const Node& node) { take({ask.app, &ask.user(), &node, &ask.size, 1, kNoSlot}); }
  void evict(Slot slot) { move(slot, -1); }
  /// Brings an evicted container back, as a further step.
  void spare(Slot slot) { move(slot, 1); }

  [[nodiscard]] Mark mark() const { return steps_.size(); }

  void undo(Mark mark) {
    for (; steps_.size() > mark; steps_.pop_back()) apply(steps_.back(), -1);
  }

  /// The container of the step that was taken at that mark.
  [[nodiscard]] Slot container_at(Mark mark) const { return steps_[mark].slot; }

  [[nodiscard]] bool is_evicted(Slot slot) const { return slot < evicted_.size() && evicted_[slot]; }

  /// Its containers that are not evicted. Only of a gang or an AM.
  [[nodiscard]] std::int64_t left_of(const Ask& ask) const {
    const auto found = evicted_of_.find(&ask);
    return ask.allocated() - (found == evicted_of_.end() ? 0 : found->second);
  }

  /// Containers placed, less those evicted.
  [[nodiscard]] std::int64_t gain_of(const App& app) const {
    const auto found = gains_.find(&app);
    return found == gains_.end() ? 0 : found->second;
  }

 private:
  struct Step {
    const App* app;
    const PartitionUser* user;
    const Node* node;
    const Amounts* size;
    Amount sign;
    Slot slot;  ///< kNoSlot for a placement
  };

  void take(const Step& step) { apply(steps_.emplace_back(step), 1); }

  void move(Slot slot, Amount sign) {
    const Container& container = ledger_.table()[slot];
    if (slot >= evicted_.size()) evicted_.resize(std::size_t{slot} * 2 + 1);
    take({container.ask->app, container.user, container.node, &size_of(container), sign, slot});
  }

  void apply(const Step& step, Amount direction) {
    const Amount sign = step.sign * direction;
    ledger_.add_tentatively(*step.app, *step.user, *step.node, *step.size, sign, UsageChange::kTentative);
    gains_[step.app] += sign;
    if (step.slot == kNoSlot) return;
    evicted_[step.slot] = sign < 0;
    const Ask* ask = ledger_.table()[step.slot].ask;
    if (ask->gang || ask->is_am()) evicted_of_[ask] -= sign;
  }

  Ledger& ledger_;
  std::vector<Step> steps_;
  std::vector<bool> evicted_;  // by slot
  std::unordered_map<const Ask*, std::int64_t> evicted_of_;
  std::unordered_map<const App*, std::int64_t> gains_;
};

/// Lets a feature run trials without the right to change anything for good.
class Trials {
 public:
  explicit Trials(Ledger& ledger) : ledger_(ledger) {}
  [[nodiscard]] Trial begin() const { return Trial(ledger_); }

 private:
  Ledger& ledger_;
};

}  // namespace capsched::alloc
