// Admits an application with a gang once its queues can promise it its minimum.
//
// What admitted applications use and reserve, less what is elastic, is the sum of their minimums. So each
// queue has that one sum per label, and containers come and go without touching it.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "allocator/base/saturating.hpp"
#include "allocator/state/audit.hpp"

namespace capsched::alloc {

class Admission {
 public:
  explicit Admission(const SchedulerState& state) : state_(state) {}

  /// Call it before any change to an application's queue, user, priority or minimum, and enter() after it.
  void leave(const App& app) {
    const Terms& terms = apps_.of(app);
    if (terms.refusal) reopen(*terms.refusal);
    candidates_.erase(candidate_of(app));
    if (terms.holds_promise()) promise(app, -1);
  }

  void enter(const App& app, const AppSpec& spec) {
    Terms& terms = apps_[app];
    terms.cleared = spec.runnable;
    terms.minimum = spec.minimum;
    terms.has_gang = std::ranges::any_of(spec.minimum, &MinimumPart::gang);
    terms.admitted |= spec.admitted;
    if (terms.holds_promise()) {
      promise(app, 1);
    } else if (terms.has_gang) {
      candidates_.insert(candidate_of(app));
    }
  }

  void forget(const App& app) { apps_.erase(app); }

  /// One without a gang always is.
  [[nodiscard]] bool is_admitted(const App& app) const {
    return apps_.of(app).admitted || !apps_.of(app).has_gang;
  }
  /// That, and the host does not hold it back.
  [[nodiscard]] bool may_run(const App& app) const { return apps_.of(app).cleared && is_admitted(app); }
  [[nodiscard]] std::uint64_t admissions() const { return admissions_; }

  /// As the host would state it now.
  [[nodiscard]] AppSpec spec_of(const App& app) const {
    const Terms& terms = apps_.of(app);
    return {app.user->queue->id, app.user->name, terms.cleared, app.priority,
            terms.minimum,       terms.admitted, app.blacklist};
  }

  /// Gives every refused application another try, after a change of limits or totals.
  void reopen_all() {
    while (!refused_.empty()) reopen(*refused_.begin());
  }

  /// Reviews those that wait for it until one is admitted, and returns that one, or null. The queues' limits
  /// must be up to date.
  const App* admit_next() {
    while (!candidates_.empty()) {
      const App& app = *state_.find(candidates_.extract(candidates_.begin()).value().second);
      const std::optional<Wait> wait = test(app);
      if (!wait) {
        apps_[app].admitted = true;
        ++admissions_;
        promise(app, 1);
        return &app;
      }
      const bool for_room =
          wait->cause == WaitCause::kAdmissionMaximum || wait->cause == WaitCause::kAdmissionCapability;
      const Refusal::Place place{wait->label, wait->queue, wait->resource};
      apps_[app].refusal = *refused_.insert({place, for_room ? wait->needed : kUnlimited, app.id}).first;
    }
    return nullptr;
  }

  /// Why the application has been refused, if it has: the cause, the label, the queue and the numbers.
  [[nodiscard]] std::optional<Wait> explain(const App& app) const {
    return apps_.of(app).refusal ? test(app) : std::nullopt;
  }

  void audit(Audit& audit) const {
    std::size_t listed = 0;
    std::map<std::pair<const PartitionQueue*, std::size_t>, WideSum> recounted;
    audit.apps([&](const App& app) {
      const Terms& terms = apps_.of(app);
      audit.expect(app.runnable() == may_run(app) && terms.refusal.has_value() != is_admitted(app),
                   "its admission");
      if (terms.refusal) listed += refused_.count(*terms.refusal);
      if (!terms.holds_promise()) return;
      for_promises(app, [&](const PartitionQueue& queue, std::size_t type, Amount amount) {
        recounted[{&queue, type}] += amount;
      });
    });
    audit.expect(candidates_.empty() && listed == refused_.size(), "the list of those that await admission");
    audit.queues([&](const PartitionQueue& queue) {
      const std::vector<WideSum>& promised = promised_.of(queue);
      for (std::size_t type = 0; type < state_.types(); ++type)
        audit.expect((promised.empty() ? 0 : promised[type]) == recounted[{&queue, type}], "its promises");
    });
  }

 private:
  /// Where an application was refused, and the room there that earns it another try.
  struct Refusal {
    using Place = std::tuple<LabelId, QueueId, std::size_t>;  // the last is a resource
    Place place;
    Amount needed = 0;
    AppId app{};
    bool operator<(const Refusal& other) const {
      return std::tie(place, needed, app) < std::tie(other.place, other.needed, other.app);
    }
  };
  struct Terms {
    /// Whether its minimum counts against its queues' limits.
    bool holds_promise() const { return admitted || (cleared && !has_gang); }

    bool cleared = false;   // the host does not hold it back
    bool has_gang = false;  // in its minimum
    bool admitted = false;
    std::vector<MinimumPart> minimum;
    std::optional<Refusal> refusal;  // its entry in `refused_`
  };
  /// Minus the application's priority, and its id.
  using Candidate = std::pair<std::int64_t, AppId>;

  static Candidate candidate_of(const App& app) { return {-std::int64_t{app.priority}, app.id}; }

  std::map<LabelId, Resources> minimum_by_label(const App& app) const {
    const Terms& terms = apps_.of(app);
    const auto is_unlabelled_gang = [](const MinimumPart& part) {
      return part.gang && part.label == kNoLabel;
    };
    // Gangs that all have labels need not wait for room without one, if their AM may borrow.
    const bool am_borrows = state_.settings().masters_borrow && terms.has_gang &&
                            std::ranges::none_of(terms.minimum, is_unlabelled_gang);
    std::map<LabelId, Resources> sums;
    for (const MinimumPart& part : terms.minimum) {
      if (part.count == 0 || (am_borrows && part.label == kNoLabel)) continue;
      Resources all;
      for (std::size_t type = 0; type < state_.types(); ++type)
        all.set(type, times(part.size[type], part.count));
      sums[part.label] += all;
    }
    return sums;
  }

  Amount promised_at(const PartitionQueue& queue, std::size_t type) const {
    const std::vector<WideSum>& promised = promised_.of(queue);
    return promised.empty() ? 0 : static_cast<Amount>(std::min<WideSum>(promised[type], kMaxAmount));
  }

  // Shows `visit` each queue and resource that the application's minimum counts in, with the amount.
  void for_promises(const App& app, const auto& visit) const {
    for (const auto& [label, amounts] : minimum_by_label(app)) {
      const PartitionUser& user = state_.on(state_.partition(label), *app.user);
      for (const PartitionQueue* queue = user.leaf; queue != nullptr; queue = queue->parent) {
        for (std::size_t type = 0; type < state_.types(); ++type) visit(*queue, type, amounts[type]);
      }
    }
  }

  void promise(const App& app, Amount sign) {
    for_promises(app, [&](const PartitionQueue& queue, std::size_t type, Amount amount) {
      promised_[queue].resize(state_.types());
      promised_[queue][type] += WideSum{amount} * sign;
      if (sign < 0 && amount > 0) reopen_at(queue, type);
    });
  }

  void reopen(const Refusal& refusal) {
    const App& app = *state_.find(refusal.app);
    refused_.erase(Refusal{refusal});
    apps_[app].refusal.reset();
    candidates_.insert(candidate_of(app));
  }

  // Wakes those that this queue has refused and now has room for.
  void reopen_at(const PartitionQueue& queue, std::size_t type) {
    const Refusal::Place place{queue.partition->label, queue.id(), type};
    const Amount room = queue.limit(type) - promised_at(queue, type);
    auto next = refused_.lower_bound({place});
    while (next != refused_.end() && next->place == place && next->needed <= room) reopen(*next++);
  }

  std::optional<Wait> refused_by_queue(const PartitionQueue& queue, const Resources& minimum) const {
    if (!queue.accessible) return Wait{.cause = WaitCause::kNoLabelAccess, .queue = queue.id()};
    for (std::size_t type = 0; type < queue.max.size(); ++type) {
      const Amount limit = queue.limit(type);
      if (minimum[type] == 0 || minimum[type] <= limit - promised_at(queue, type)) continue;
      return Wait{
          .cause = limit < queue.max[type] ? WaitCause::kAdmissionCapability : WaitCause::kAdmissionMaximum,
          .queue = queue.id(),
          .resource = type,
          .needed = minimum[type],
          .used = promised_at(queue, type),
          .limit = limit};
    }
    return std::nullopt;
  }

  // A larger max does not help a queue while one above it, which is less than the whole label, refuses too.
  std::optional<Wait> refused_by_queues(const PartitionQueue& leaf, const Resources& minimum) const {
    std::optional<Wait> wait;
    for (const PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent) {
      if (wait && wait->cause != WaitCause::kAdmissionMaximum) break;
      const std::optional<Wait> here = refused_by_queue(*queue, minimum);
      if (here &&
          (!wait || (queue->parent != nullptr && here->limit < queue->partition->total()[here->resource])))
        wait = here;
    }
    return wait;
  }

  // The last container may cross the user limit, and any gang may be the last to start. The minimum must be
  // within the queues' limits.
  std::optional<Wait> refused_by_user_limit(const App& app, const PartitionUser& user,
                                            const Resources& minimum) const {
    const Amounts limit = highest_user_limit(state_.calculator(), user.leaf->terms, user.user->weight);
    std::optional<Wait> wait;
    for (const MinimumPart& last : apps_.of(app).minimum) {
      if (!last.gang || last.count == 0 || last.label != user.leaf->partition->label) continue;
      const Amounts before(minimum - last.size, state_.types());
      if (!state_.less(limit, before)) return std::nullopt;
      const std::size_t type = state_.calculator().exceeding_type(before, limit, state_.cluster_total());
      wait = {.cause = WaitCause::kAdmissionUserLimit,
              .queue = user.leaf->id(),
              .resource = type,
              .needed = minimum[type],
              .limit = limit[type]};
    }
    return wait;
  }

  std::optional<Wait> test(const App& app) const {
    for (const auto& [label, minimum] : minimum_by_label(app)) {
      const PartitionUser& user = state_.on(state_.partition(label), *app.user);
      std::optional<Wait> wait = refused_by_queues(*user.leaf, minimum);
      if (!wait) wait = refused_by_user_limit(app, user, minimum);
      if (!wait) continue;
      wait->label = label;
      return wait;
    }
    return std::nullopt;
  }

  const SchedulerState& state_;
  SideTable<App, Terms> apps_;
  SideTable<PartitionQueue, std::vector<WideSum>> promised_;  // by resource, the minimums admitted below it
  std::set<Candidate> candidates_;
  std::set<Refusal> refused_;
  std::uint64_t admissions_ = 0;
};

}  // namespace capsched::alloc
