#include "simulator/waits/cause_finder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "plan/scheduler/state.hpp"
#include "plan/tables.hpp"
#include "simulator/checked.hpp"

namespace capsched::sim {
namespace {

/// In a large cluster that is full, some node nearly always has room until its next heartbeat. Who has had
/// none of it in this time waits for nodes.
constexpr Millis kTimeForATurn = 2'000;

bool only_awaits_heartbeats(WaitCause cause) {
  return cause == WaitCause::kNextDecision || cause == WaitCause::kBackingOff;
}

bool is_about_user(WaitCause cause) {
  return cause == WaitCause::kUserLimit || cause == WaitCause::kBorrowingUserLimit ||
         cause == WaitCause::kAdmissionUserLimit;
}

Reason if_under_way(Reason reason, const Outlook& outlook) {
  if (outlook.obstacle != Obstacle::kUnderWay) return reason;
  return {reason::kPreempting, reason.message + "; preemption has given notice to other containers",
          std::string(name_of(Key::kPreemptionWait))};
}

}  // namespace

std::size_t CauseFinder::SightingHash::operator()(const Sighting& sighting) const {
  std::size_t hash = sighting.user.empty() ? 0 : std::hash<std::string>()(sighting.user);
  for (const std::size_t part : {sighting.hold.size(), index_of(sighting.cause), index_of(sighting.queue),
                                 index_of(sighting.label), static_cast<std::size_t>(sighting.detail),
                                 index_of(sighting.outlook.obstacle), index_of(sighting.outlook.queue)})
    hash = hash * 1'000'003 + part;
  return hash;
}

CauseFinder::CauseFinder(const Scheduler& scheduler, const Cluster& cluster, const Holdings& holdings,
                         SizeOf size_of)
    : scheduler_(scheduler),
      host_(scheduler.state().host),
      cluster_(cluster),
      holdings_(holdings),
      size_of_(std::move(size_of)),
      nodes_(cluster.labels.size()) {
  for (const Node& node : cluster.nodes) ++nodes_[index_of(node.label)];
}

void CauseFinder::follow_tree() {
  if (std::exchange(tree_, host_.trees()) == host_.trees() && !outlook_->is_stale()) return;
  outlook_.emplace(host_, cluster_, holdings_);
  masters_borrow_ = masters_borrow_in(host_.tree());
  seen_.clear();
}

CauseId CauseFinder::id_of(WaitingCause cause) {
  const auto [entry, is_new] =
      ids_.try_emplace({cause.code, cause.key, cause.value, cause.what, cause.remark + cause.besides},
                       id_at<CauseId>(causes_.size()));
  if (is_new) causes_.push_back(std::move(cause));
  return entry->second;
}

CauseId CauseFinder::heartbeats() {
  if (!heartbeats_)
    heartbeats_ = id_of(cause_of({reason::kHeartbeats}, {}, {host_.tree(), host_.tree()[kRootQueue]}));
  return *heartbeats_;
}

template <class InWords>
CauseId CauseFinder::cause_at(Sighting sighting, const InWords& in_words) {
  if (const auto known = seen_.find(sighting); known != seen_.end()) return known->second;
  const CauseId id = id_of(
      cause_of(in_words(), outlook_->advice_on(sighting.outlook),
               {host_.tree(), host_.tree()[sighting.queue], host_.name_of(sighting.label), sighting.user}));
  seen_.emplace(std::move(sighting), id);
  return id;
}

CauseId CauseFinder::hold_on(AppId id, const scheduling::App& app) {
  const scheduling::Activation& activation = scheduler_.state().apps.activation();
  const scheduling::Hold hold = activation.hold_on(id);
  Sighting sighting{.hold = hold.code, .queue = hold.queue};
  if (hold.code == reason::kMaxParallelApps) {
    if (hold.of_user) sighting = {.hold = hold.code, .user = app.spec.user};
  } else {
    sighting.label = app.am_label;
    sighting.detail = app.am_size[kMemory];
    if (hold.of_user && host_.tree()[hold.queue].weight_of(app.spec.user) != 1) sighting.user = app.spec.user;
  }
  return cause_at(std::move(sighting), [&] { return activation.why_pending(id); });
}

std::int64_t CauseFinder::detail_of(const Wait& wait, const scheduling::App& app) const {
  const auto resource = static_cast<std::int64_t>(wait.resource);
  if (wait.cause == WaitCause::kLocalityDelay) return wait.needed;
  if (wait.cause != WaitCause::kUserLimit) return resource;
  const Resources& guarantee = host_.figures(wait.queue, wait.label).min;
  return 2 * resource + (factor_binds(wait, app.spec.user, host_.tree(), guarantee) ? 1 : 0);
}

std::optional<LabelId> CauseFinder::only_lender(const Wait& wait) const {
  if (wait.cause != WaitCause::kNoUsableNode || wait.label != kNoLabel ||
      (wait.ask == kMasterKey && !masters_borrow_))
    return std::nullopt;
  for (std::size_t label = 1; label < cluster_.labels.size(); ++label) {
    if (!cluster_.labels[label].exclusive && !host_.totals()[label].total.is_zero())
      return id_at<LabelId>(label);
  }
  return std::nullopt;
}

/// The label is more than half used, and its average node has no room for that size.
bool CauseFinder::is_room_scarce(LabelId label, const Resources& size) const {
  const Allocator& allocator = host_.allocator();
  const Resources& total = host_.totals()[index_of(label)].total;
  const Resources free =
      total - allocator.queue_usage(kRootQueue, label) - allocator.queue_reserved(kRootQueue, label);
  for (std::size_t type = 0; type < host_.tree().settings.calculator.counted(); ++type) {
    if (free[type] < total[type] / 2 &&
        free[type] / std::max<Amount>(nodes_[index_of(label)], 1) < size[type])
      return true;
  }
  return false;
}

CauseFinder::Finding CauseFinder::cause_for(AppId id, const scheduling::App& app, Millis waited,
                                            const Moment& moment) {
  follow_tree();
  if (app.stage == AppStage::kPending) return {hold_on(id, app)};
  if (app.pending_asks == 0) return {heartbeats()};
  Result<std::optional<Wait>> first = host_.allocator().first_wait(id);
  if (!first) cannot_simulate(first.error());
  if (!*first) return {heartbeats(), true};
  Wait& wait = **first;
  const Resources size = size_of_(id, wait.ask);
  if (only_awaits_heartbeats(wait.cause)) {
    if (waited < kTimeForATurn || !is_room_scarce(wait.label, size)) return {heartbeats(), true};
    wait.cause = WaitCause::kNodesFull;
    wait.queue = app.spec.queue;
  }
  const Outlook outlook = outlook_->of(id, app, wait, size, moment);
  const std::optional<LabelId> lender = only_lender(wait);
  Sighting sighting{.cause = wait.cause,
                    .queue = wait.queue,
                    .label = lender.value_or(wait.label),
                    .detail = detail_of(wait, app),
                    .outlook = outlook};
  if (is_about_user(wait.cause) && host_.tree()[wait.queue].weight_of(app.spec.user) != 1)
    sighting.user = app.spec.user;
  return {cause_at(std::move(sighting), [&] {
    if (lender) return Reason{reason::kNodesFull};
    return if_under_way(explain(wait, app.asks.at(wait.ask).spec, app.spec.user, host_.tree(),
                                host_.name_of(wait.label), host_.figures(wait.queue, wait.label).min),
                        outlook);
  })};
}

std::vector<Reason> CauseFinder::reasons_for(AppId id, const Moment& moment) {
  std::vector<Reason> reasons = checked(scheduler_.waiting(id));
  follow_tree();
  const scheduling::App& app = scheduler_.state().apps.at(id);
  if (app.stage != AppStage::kActive) return reasons;
  // An active application has one reason for each wait.
  const std::vector<Wait> waits = checked(host_.allocator().waiting(id));
  for (std::size_t at = 0; at < waits.size(); ++at) {
    const Outlook outlook = outlook_->of(id, app, waits[at], size_of_(id, waits[at].ask), moment);
    if (const std::optional<LabelId> lender = only_lender(waits[at])) {
      reasons[at].code = reason::kNodesFull;
      reasons[at].message += fmt::format(", and those{}, which it may only borrow, have no room for it",
                                         on_label(host_.name_of(*lender)));
    }
    reasons[at] = with_advice(if_under_way(std::move(reasons[at]), outlook), outlook_->advice_on(outlook));
  }
  return reasons;
}

}  // namespace capsched::sim
