#include "allocator/admission.hpp"

#include <algorithm>
#include <map>

#include "allocator/apps.hpp"
#include "allocator/ledger.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

Candidate candidate_of(const App& app) { return {-std::int64_t{app.priority}, app.id}; }

UserLane& lane_on(Books& books, const App& app, LabelId label) {
  return lane_of(books, *app.user, partition_of(books, label));
}

std::map<LabelId, Resources> minimum_by_label(const Books& books, const App& app) {
  std::map<LabelId, Resources> sums;
  for (const MinimumPart& part : app.minimum) {
    if (part.count == 0 || !counts_toward_minimum(books, app, part)) continue;
    Resources all;
    for (std::size_t type = 0; type < books.shares.types(); ++type)
      all.set(type, times(part.size[type], part.count));
    sums[part.label] += all;
  }
  return sums;
}

Amount promised_at(const QueueLane& lane, std::size_t type) {
  return lane.promised.empty() ? 0 : static_cast<Amount>(std::min<WideSum>(lane.promised[type], kMaxAmount));
}

void reopen(Books& books, App& app) {
  books.refused.erase(*app.refusal);
  app.refusal.reset();
  books.candidates.insert(candidate_of(app));
}

// Wakes those that this lane has refused and now has room for.
void reopen_at(Books& books, const QueueLane& lane, std::size_t type) {
  const Refusal::Place place{lane.partition->label, lane.queue->id, type};
  const Amount room = lane.limit(type) - promised_at(lane, type);
  auto next = books.refused.lower_bound({place});
  while (next != books.refused.end() && next->place == place && next->needed <= room)
    reopen(books, *books.find((next++)->app));
}

void promise(Books& books, const App& app, Amount sign) {
  for (const auto& [label, amounts] : minimum_by_label(books, app)) {
    for (QueueLane* lane = lane_on(books, app, label).leaf; lane != nullptr; lane = lane->parent) {
      lane->promised.resize(books.shares.types());
      for (std::size_t type = 0; type < books.shares.types(); ++type) {
        lane->promised[type] += WideSum{amounts[type]} * sign;
        if (sign < 0 && amounts[type] > 0) reopen_at(books, *lane, type);
      }
    }
  }
}

std::optional<Wait> refused_by_queue(const QueueLane& lane, const Resources& minimum) {
  if (!lane.accessible) return Wait{.cause = WaitCause::kNoLabelAccess, .queue = lane.queue->id};
  for (std::size_t type = 0; type < lane.max.size(); ++type) {
    const Amount limit = lane.limit(type);
    if (minimum[type] == 0 || minimum[type] <= limit - promised_at(lane, type)) continue;
    return Wait{
        .cause = limit < lane.max[type] ? WaitCause::kAdmissionCapability : WaitCause::kAdmissionMaximum,
        .queue = lane.queue->id,
        .resource = type,
        .needed = minimum[type],
        .used = promised_at(lane, type),
        .limit = limit};
  }
  return std::nullopt;
}

// A larger max does not help a queue while one above it, which is less than the whole label, refuses too.
std::optional<Wait> refused_by_queues(const QueueLane& leaf, const Resources& minimum) {
  std::optional<Wait> wait;
  for (const QueueLane* lane = &leaf; lane != nullptr; lane = lane->parent) {
    if (wait && wait->cause != WaitCause::kAdmissionMaximum) break;
    const std::optional<Wait> here = refused_by_queue(*lane, minimum);
    if (here && (!wait || (lane->parent != nullptr && here->limit < lane->partition->total[here->resource])))
      wait = here;
  }
  return wait;
}

// The last container may cross the user limit, and any gang may be the last to start. The minimum must be
// within the queues' limits.
std::optional<Wait> refused_by_user_limit(const Books& books, const App& app, const UserLane& user,
                                          const Resources& minimum) {
  const Amounts limit = highest_user_limit(books.shares, user.leaf->terms, user.user->weight);
  std::optional<Wait> wait;
  for (const MinimumPart& last : app.minimum) {
    if (!last.gang || last.count == 0 || last.label != user.leaf->partition->label) continue;
    const Amounts before(minimum - last.size, books.shares.types());
    if (!books.shares.less(limit, before, books.cluster_total)) return std::nullopt;
    const std::size_t type = books.shares.exceeding_type(before, limit, books.cluster_total);
    wait = {.cause = WaitCause::kAdmissionUserLimit,
            .queue = user.leaf->queue->id,
            .resource = type,
            .needed = minimum[type],
            .limit = limit[type]};
  }
  return wait;
}

void refuse(Books& books, App& app, const Wait& wait) {
  const bool for_room =
      wait.cause == WaitCause::kAdmissionMaximum || wait.cause == WaitCause::kAdmissionCapability;
  app.refusal = {{wait.label, wait.queue, wait.resource}, for_room ? wait.needed : kUnlimited, app.id};
  books.refused.insert(*app.refusal);
}

}  // namespace

bool counts_toward_minimum(const Books& books, const App& app, const MinimumPart& part) {
  if (!books.settings.masters_borrow || part.label != kNoLabel || !app.has_gang) return true;
  return std::ranges::any_of(app.minimum,
                             [](const MinimumPart& each) { return each.gang && each.label == kNoLabel; });
}

void leave_admission(Books& books, App& app) {
  if (app.minimum.empty()) return;
  if (app.refusal) reopen(books, app);
  books.candidates.erase(candidate_of(app));
  if (app.holds_promise()) promise(books, app, -1);
}

void enter_admission(Books& books, App& app) {
  if (app.minimum.empty()) return;
  if (app.holds_promise()) {
    promise(books, app, 1);
  } else if (app.has_gang) {
    books.candidates.insert(candidate_of(app));
  }
}

void reopen_admission(Books& books) {
  while (!books.refused.empty()) reopen(books, *books.find(books.refused.begin()->app));
}

void review_candidates(Books& books) {
  while (!books.candidates.empty()) {
    App& app = *books.find(books.candidates.begin()->second);
    books.candidates.erase(books.candidates.begin());
    if (const std::optional<Wait> wait = admission_refusal(books, app)) {
      refuse(books, app, *wait);
      continue;
    }
    app.admitted = true;
    ++books.admissions;
    promise(books, app, 1);
    update_runnable(books, app);
  }
}

std::optional<Wait> admission_refusal(Books& books, const App& app) {
  for (const auto& [label, minimum] : minimum_by_label(books, app)) {
    const UserLane& user = lane_on(books, app, label);
    std::optional<Wait> wait = refused_by_queues(*user.leaf, minimum);
    if (!wait) wait = refused_by_user_limit(books, app, user, minimum);
    if (!wait) continue;
    wait->label = label;
    return wait;
  }
  return std::nullopt;
}

}  // namespace capsched::alloc
