// Admits an application with a gang once its queues can promise it its minimum.
//
// What admitted applications use and reserve, less what is elastic, is the sum of their minimums. So each
// queue has that one sum per label, and containers come and go without touching it. A gang that would not fit
// even if the cluster were empty is promised nothing.
//
// Later applications could keep that sum too high for ever. So once one has come and gone, a refused
// application is *overtaken*: it is admitted if it fits beside the gangs before it, but is promised only its
// AM.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "allocator/base/saturating.hpp"
#include "allocator/gang/empty_cluster.hpp"
#include "allocator/state/limits.hpp"

namespace capsched::alloc {

class Admission {
 public:
  Admission(const SchedulerState& state, const EmptyCluster& empty) : state_(state), empty_(empty) {}

  /// Call it before any change to an application's queue, user, priority or minimum, and enter() after it.
  void leave(const App& app) {
    const Terms& terms = apps_.of(app);
    if (terms.refusal) reopen(*terms.refusal);
    candidates_.erase(candidate_of(app));
    with_gangs_.erase(app.id);
    // Overtaken ones are tested against the admitted gangs.
    if (admitted_.erase(app.id) > 0) reopen_between(AppId{}, newest_gone_);
    if (terms.holds_promise()) promise(app, -1);
  }

  void enter(const App& app, const AppSpec& spec) {
    Terms& terms = apps_[app];
    terms.cleared = spec.runnable;
    terms.minimum = spec.minimum;
    terms.has_gang = std::ranges::any_of(spec.minimum, &MinimumPart::gang);
    terms.admitted |= spec.admitted;
    terms.fits = !terms.has_gang || !empty_.refusal(terms.minimum);
    if (terms.has_gang) with_gangs_.insert(app.id);
    if (terms.has_gang && terms.admitted) admitted_.insert(app.id);
    if (terms.holds_promise()) {
      promise(app, 1);
    } else if (terms.has_gang) {
      candidates_.insert(candidate_of(app));
    }
  }

  void forget(const App& app) {
    if (apps_.of(app).holds_promise() && app.id > newest_gone_)
      reopen_between(std::exchange(newest_gone_, app.id), app.id);
    apps_.erase(app);
  }

  /// One without a gang always is.
  [[nodiscard]] bool is_admitted(const App& app) const {
    return apps_.of(app).admitted || !apps_.of(app).has_gang;
  }
  /// That, and the host does not hold it back.
  [[nodiscard]] bool may_run(const App& app) const { return apps_.of(app).cleared && is_admitted(app); }
  [[nodiscard]] std::uint64_t admissions() const { return admissions_; }

  /// Those of them that have a gang in their minimum.
  [[nodiscard]] const std::set<AppId>& admitted_gangs() const { return admitted_; }
  [[nodiscard]] const std::vector<MinimumPart>& minimum_of(const App& app) const {
    return apps_.of(app).minimum;
  }
  [[nodiscard]] bool knows_any_gang() const { return !with_gangs_.empty(); }
  /// Whether it has one that needs room, and that would fit were the cluster empty.
  [[nodiscard, gnu::noinline]] bool has_fitting_gang(const App& app) const {
    const Terms& terms = apps_.of(app);
    return terms.has_gang && terms.fits && std::ranges::any_of(terms.minimum, [](const MinimumPart& part) {
             return part.gang && part.count > 0;
           });
  }

  /// As the host would state it now.
  [[nodiscard]] AppSpec spec_of(const App& app) const {
    const Terms& terms = apps_.of(app);
    return {app.user->queue->id, app.user->name, terms.cleared, app.priority,
            terms.minimum,       terms.admitted, app.blacklist};
  }

  /// Gives every refused application another try, after a change of limits or totals.
  void reopen_all() {
    if (std::exchange(generation_, empty_.generation()) != empty_.generation()) follow_nodes();
    while (!refused_.empty()) reopen(*refused_.begin());
  }

  [[nodiscard]] bool has_candidates() const { return !candidates_.empty(); }

  /// Reviews those that wait for it until one is admitted, and returns that one, or null. The queues' limits
  /// must be up to date.
  const App* admit_next() {
    while (!candidates_.empty()) {
      const App& app = *state_.find(candidates_.extract(candidates_.begin()).value().second);
      const std::optional<Wait> wait = test(app);
      if (!wait || (apps_[app].came_late = is_for_room(*wait) && may_come_late(app))) {
        apps_[app].admitted = true;
        admitted_.insert(app.id);
        ++admissions_;
        promise(app, 1);
        return &app;
      }
      const Refusal::Place place{wait->label, wait->queue, wait->resource};
      apps_[app].refusal =
          *refused_.insert({place, is_for_room(*wait) ? wait->needed : kUnlimited, app.id}).first;
    }
    return nullptr;
  }

  /// Why the application has been refused, if it has: the cause, the label, the queue and the numbers.
  [[nodiscard]] std::optional<Wait> explain(const App& app) const {
    std::optional<Wait> wait = !refused_.empty() && apps_.of(app).refusal ? test(app) : std::nullopt;
    if (wait && is_for_room(*wait)) wait->apps = promised_most(*wait);
    return wait;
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
    bool came_late = false;  // it was admitted as overtaken
    bool fits = true;        // its gangs would, were the cluster empty
    std::vector<MinimumPart> minimum;
    std::optional<Refusal> refusal;  // its entry in `refused_`
  };
  /// Minus the application's priority, and its id.
  using Candidate = std::pair<std::int64_t, AppId>;

  static Candidate candidate_of(const App& app) { return {-std::int64_t{app.priority}, app.id}; }

  static bool is_for_room(const Wait& wait) {
    return wait.cause == WaitCause::kAdmissionMaximum || wait.cause == WaitCause::kAdmissionCapability;
  }

  void follow_nodes() {
    for (const AppId id : with_gangs_) {
      const App& app = *state_.find(id);
      Terms& terms = apps_[app];
      if (terms.fits == !empty_.refusal(terms.minimum)) continue;
      if (terms.holds_promise()) promise(app, -1);
      terms.fits = !terms.fits;
      if (terms.holds_promise()) promise(app, 1);
    }
  }

  // Gangs go before the many applications that have only an AM.
  std::vector<AppId> promised_most(const Wait& wait) const {
    const PartitionQueue& full =
        state_.on(state_.partition(wait.label), state_.queues()[index_of(wait.queue)]);
    std::vector<std::pair<Amount, AppId>> promised;
    const auto add = [&](const App& app) {
      if (!apps_.of(app).holds_promise()) return;
      for_promises(app, [&](const PartitionQueue& queue, std::size_t type, Amount amount) {
        if (&queue == &full && type == wait.resource && amount > 0) promised.emplace_back(-amount, app.id);
      });
    };
    for (const AppId id : admitted_) add(*state_.find(id));
    for (auto app = state_.apps().begin(); app != state_.apps().end() && promised.size() < kMostAppsNamed;
         ++app) {
      if (!with_gangs_.contains(app->first)) add(app->second);
    }
    std::sort(promised.begin(), promised.end());
    std::vector<AppId> apps(std::min(promised.size(), kMostAppsNamed));
    for (std::size_t at = 0; at < apps.size(); ++at) apps[at] = promised[at].second;
    return apps;
  }

  std::map<LabelId, Resources> minimum_by_label(const App& app, bool with_gangs = true) const {
    const Terms& terms = apps_.of(app);
    const auto is_unlabelled_gang = [](const MinimumPart& part) {
      return part.gang && part.label == kNoLabel;
    };
    // Gangs that all have labels need not wait for room without one, if their AM may borrow.
    const bool am_borrows = state_.settings().masters_borrow && terms.has_gang &&
                            std::ranges::none_of(terms.minimum, is_unlabelled_gang);
    std::map<LabelId, Resources> sums;
    for (const MinimumPart& part : terms.minimum) {
      if (part.count == 0 || (part.gang && !with_gangs) || (am_borrows && part.label == kNoLabel)) continue;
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
    for (const auto& [label, amounts] :
         minimum_by_label(app, apps_.of(app).fits && !apps_.of(app).came_late)) {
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

  void reopen_between(AppId first, AppId end) {
    for (auto id = with_gangs_.lower_bound(first); id != with_gangs_.end() && *id < end; ++id) {
      if (const std::optional<Refusal>& refusal = apps_.of(*state_.find(*id)).refusal) reopen(*refusal);
    }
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
    const Amounts limit = user_ceiling(state_, user);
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

  std::optional<Wait> refused_by_lending(const PartitionQueue& leaf, const Resources& minimum) const {
    const auto kept = never_lent(leaf, Amounts(minimum, state_.types()));
    if (!kept) return std::nullopt;
    return stopped_by_lending(leaf, *kept, minimum[kept->resource], WaitCause::kAdmissionLendingLimit);
  }

  // The AMs of all admitted gangs count, since they do not end until their gangs have run.
  bool may_come_late(const App& app) const {
    if (app.id >= newest_gone_ || !apps_.of(app).fits) return false;
    for (const auto& [label, minimum] : minimum_by_label(app)) {
      const PartitionUser& user = state_.on(state_.partition(label), *app.user);
      if (refused_by_user_limit(app, user, minimum) || refused_by_lending(*user.leaf, minimum)) return false;
      std::map<const PartitionQueue*, Resources> beside;  // by the lowest queue that they share
      for (const AppId id : admitted_) {
        const App& other = *state_.find(id);
        const bool is_before =
            candidate_of(other) < candidate_of(app) && other.runnable() && apps_.of(other).fits;
        const auto parts = minimum_by_label(other, is_before);
        if (const auto part = parts.find(label); part != parts.end())
          beside[user.leaf->common_ancestor(*state_.on(state_.partition(label), *other.user).leaf)] +=
              part->second;
      }
      Resources sum = minimum;
      for (const PartitionQueue* queue = user.leaf; queue != nullptr; queue = queue->parent) {
        sum += beside[queue];
        for (std::size_t type = 0; type < state_.types(); ++type) {
          if (!queue->accessible || (minimum[type] > 0 && sum[type] > queue->limit(type))) return false;
        }
      }
    }
    return true;
  }

  // What other applications have been promised matters least, since that ends.
  std::optional<Wait> test(const App& app) const {
    std::optional<Wait> wait = refused_by_limits(app);
    if (apps_.of(app).fits || (wait && !(is_for_room(*wait) && wait->needed <= wait->limit))) return wait;
    wait = empty_.refusal(apps_.of(app).minimum);
    if (wait) wait->queue = app.user->queue->id;
    return wait;
  }

  std::optional<Wait> refused_by_limits(const App& app) const {
    for (const auto& [label, minimum] : minimum_by_label(app)) {
      const PartitionUser& user = state_.on(state_.partition(label), *app.user);
      std::optional<Wait> wait = refused_by_queues(*user.leaf, minimum);
      if (!wait) wait = refused_by_user_limit(app, user, minimum);
      if (!wait) wait = refused_by_lending(*user.leaf, minimum);
      if (!wait) continue;
      wait->label = label;
      return wait;
    }
    return std::nullopt;
  }

  const SchedulerState& state_;
  const EmptyCluster& empty_;
  std::uint64_t generation_ = 0;  // of `empty_`, when the applications' `fits` were last tested
  std::set<AppId> with_gangs_;
  std::set<AppId> admitted_;  // of those
  AppId newest_gone_{};       // of the applications that have ended with a promise
  SideTable<App, Terms> apps_;
  SideTable<PartitionQueue, std::vector<WideSum>> promised_;  // by resource, the minimums admitted below it
  std::set<Candidate> candidates_;
  std::set<Refusal> refused_;
  std::uint64_t admissions_ = 0;
};

}  // namespace capsched::alloc
