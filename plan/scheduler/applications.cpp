#include "plan/scheduler/applications.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/placement/creation.hpp"
#include "engine/placement/place.hpp"
#include "plan/errors.hpp"
#include "plan/scheduler/submission_checks.hpp"

namespace capsched::scheduling {
namespace {

constexpr std::size_t kProposalsAtOnce = 256;

[[noreturn]] void refuse_ask(AppId id, AskKey key, std::string_view fault) {
  const std::string ask =
      key == kMasterKey ? "the AM" : fmt::format("request {} at priority {}", key.request, key.priority);
  throw_input_error(misuse(fmt::format("{} of application {} {}", ask, index_of(id), fault)));
}

}  // namespace

Applications::Applications(HostedCluster& host, LimitFeed& limits)
    : host_(host), limits_(limits), headroom_(host), activation_(host, apps_, headroom_) {}

const App& Applications::at(AppId id) const {
  const auto found = apps_.find(id);
  if (found != apps_.end()) return found->second;
  throw_input_error(misuse(index_of(id) < accepted_
                               ? fmt::format("application {} has finished", index_of(id))
                               : fmt::format("there is no application {}", index_of(id))));
}

App& Applications::app_at(AppId id) { return const_cast<App&>(at(id)); }

Ask& Applications::ask_at(AppId id, AskKey key) {
  App& app = app_at(id);
  const auto found = app.asks.find(key);
  if (found == app.asks.end()) refuse_ask(id, key, "was never asked for");
  return found->second;
}

Result<AppId> Applications::submit(const AppSubmission& submission) {
  review_unadmitted();
  Placement placement = place(host_.tree(), {submission.user, submission.groups, submission.queue,
                                             submission.name, submission.priority, submission.placed});
  if (!placement.refusal && !placement.to_create.empty())
    placement.refusal = check_created_amounts(host_.tree(), placement.to_create, host_.totals());
  if (placement.refusal) return with_reason_code(std::move(*placement.refusal));
  if (!placement.to_create.empty()) add_queues(std::move(placement.to_create));
  const ApplicationsPresent present{
      std::ssize(apps_), activation_.applications_in(placement.leaf),
      activation_.am_limits_of(placement.leaf).applications_of(submission.user)};
  Result<App> accepted = accept(submission, placement.leaf, placement.priority, host_, present);
  if (!accepted) return accepted.error();

  const auto id = id_at<AppId>(accepted_);
  limits_.add_demand(placement.leaf);
  if (const Result<void> told = host_.allocator().set_app(id, accepted->spec); !told) {
    limits_.remove_demand(placement.leaf);
    throw_input_error(told.error());
  }
  ++accepted_;
  accepted->name = submission.name.empty() ? fmt::format("application {}", index_of(id)) : submission.name;
  const App& app = apps_[id] = std::move(*accepted);
  activation_.accept(id);
  seek_admission(id);
  run_activated();
  if (app.is_managed()) set_count(id, kMasterKey, 1);
  return id;
}

/// Hadoop resolves the new queue's siblings again. Outside legacy mode it starts one level higher.
void Applications::add_queues(std::vector<Queue> created) {
  const std::size_t known = host_.tree().queues.size();
  host_.add_queues(std::move(created));
  activation_.follow_queues({});
  const QueueTree& tree = host_.tree();
  for (const Queue& queue : std::span(tree.queues).subspan(known))
    update_below(tree.settings.legacy_mode ? queue.parent : tree[queue.parent].parent);
}

void Applications::set_stage(AppId id, App& app, AppStage stage) {
  const bool had_demand = app.has_demand();
  app.stage = stage;
  follow_demand(app, had_demand);
  if (watcher_) watcher_(id, stage);
}

void Applications::follow_demand(const App& app, bool had_demand) {
  if (app.has_demand() == had_demand) return;
  had_demand ? limits_.remove_demand(app.spec.queue) : limits_.add_demand(app.spec.queue);
}

/// Gang admission comes before Hadoop's own limits, so that a refused gang takes up no place in them. An
/// application without a gang always passes, but asking lets the allocator review those that came before it.
void Applications::seek_admission(AppId id) {
  App& app = app_at(id);
  const bool meets_gangs = !unadmitted_.empty() || std::ranges::any_of(app.spec.minimum, &MinimumPart::gang);
  if (meets_gangs) limits_.tell_in_demand();
  if (meets_gangs && !*host_.allocator().admitted(id)) {
    unadmitted_.insert(id);
    return;
  }
  set_stage(id, app, AppStage::kPending);
  activation_.enqueue(id);
}

void Applications::review_unadmitted() {
  if (!std::exchange(admission_eased_, false) || unadmitted_.empty()) return;
  limits_.tell_in_demand();
  const std::uint64_t admissions = host_.allocator().admissions();
  if (std::exchange(admissions_seen_, admissions) == admissions) return;
  for (const AppId id : std::exchange(unadmitted_, {})) seek_admission(id);
  run_activated();
}

void Applications::run_activated() {
  for (const AppId id : activation_.take_activated()) {
    App& app = app_at(id);
    set_stage(id, app, AppStage::kActive);
    app.spec.runnable = true;
    or_throw(host_.allocator().set_app(id, app.spec));
  }
}

Result<Resources> Applications::request(AppId id, const ContainerRequest& request) {
  App& app = app_at(id);
  Result<AskSpec> spec = normalize_request(request, app.label, host_.tree()[app.spec.queue], host_);
  if (!spec) return spec.error();
  const auto known = app.asks.find(request.key);
  if (spec->gang && (known == app.asks.end() || !known->second.minimum_part))
    refuse_ask(id, request.key, "is a gang that its submission does not list");
  const std::int64_t before = known == app.asks.end() ? 0 : known->second.spec.count;
  spec->count = request.count;
  if (before > 0 || request.count > 0) or_throw(host_.allocator().set_ask(id, request.key, *spec));
  Ask& ask = app.asks[request.key];
  ask.spec = std::move(*spec);
  note_count(id, app, before, request.count);
  update_minimum(id, ask);
  return ask.spec.size;
}

void Applications::set_count(AppId id, AskKey key, std::int64_t count) {
  AskSpec& spec = ask_at(id, key).spec;
  // The AM limits have charged the application for one.
  if (key == kMasterKey && count > 0) {
    const auto is_am = [](const RunningContainer& container) { return container.spec.ask == kMasterKey; };
    if (count > 1 || std::ranges::any_of(*host_.allocator().containers(id), is_am))
      refuse_ask(id, key, "can have only one container at a time");
  }
  const std::int64_t before = std::exchange(spec.count, count);
  if (const Result<void> told = host_.allocator().set_ask(id, key, spec); !told) {
    spec.count = before;
    throw_input_error(told.error());
  }
  note_count(id, app_at(id), before, count);
}

void Applications::note_count(AppId id, App& app, std::int64_t before, std::int64_t after) {
  const bool had_demand = app.has_demand();
  if (before == 0 && after > 0) {
    ++app.pending_asks;
    activation_.set_asking(id, app, true);
  }
  if (before > 0 && after == 0 && --app.pending_asks == 0) activation_.set_asking(id, app, false);
  follow_demand(app, had_demand);
}

void Applications::set_gang_min(AppId id, AskKey key, std::int64_t min) {
  Ask& ask = ask_at(id, key);
  if (host_.predicts_hadoop()) return;
  if (!ask.spec.gang) refuse_ask(id, key, "is no gang");
  ask.spec.gang->min = min;
  if (ask.spec.count > 0) {
    ask.spec.count = host_.allocator().count_of(id, key);
    or_throw(host_.allocator().set_ask(id, key, ask.spec));
  }
  update_minimum(id, ask);
}

void Applications::update_minimum(AppId id, const Ask& ask) {
  if (!ask.minimum_part) return;
  AppSpec& spec = app_at(id).spec;
  MinimumPart& part = spec.minimum[*ask.minimum_part];
  const std::int64_t min = ask.spec.gang ? ask.spec.gang->min : 0;
  if (part.size == ask.spec.size && part.label == ask.spec.label && part.count == min) return;
  part = {ask.spec.size, ask.spec.label, min, true, ask.spec.gang.value_or(GangSpec())};
  or_throw(host_.allocator().set_app(id, spec));
  admission_eased_ = true;
}

ContainerId Applications::adopt(AppId id, AskKey key, NodeId node) {
  const AskSpec& spec = ask_at(id, key).spec;
  const bool is_am = key == kMasterKey;
  if (is_am && spec.count == 0) refuse_ask(id, key, "is not wanted");
  const ContainerId container = or_throw(host_.allocator().adopt({id, key, node, spec.size}));
  if (is_am) {
    set_count(id, key, 0);
    send_blacklist(id, app_at(id));
  }
  return container;
}

void Applications::send_blacklist(AppId id, App& app) {
  if (app.unsent_blacklist.empty()) return;
  app.spec.blacklist.merge(app.unsent_blacklist);
  or_throw(host_.allocator().set_app(id, app.spec));
}

std::vector<RunningContainer> Applications::finish(AppId id) {
  const App& app = at(id);
  std::vector<RunningContainer> released = or_throw(host_.allocator().remove_app(id));
  if (app.has_demand()) limits_.remove_demand(app.spec.queue);
  activation_.remove(id);
  if (app.pending_asks > 0) activation_.set_asking(id, app, false);
  unadmitted_.erase(id);
  admission_eased_ = true;
  apps_.erase(id);
  run_activated();
  return released;
}

std::vector<RunningContainer> Applications::restart(AppId id) {
  App& app = app_at(id);
  std::vector<RunningContainer> released = or_throw(host_.allocator().containers(id));
  for (const RunningContainer& container : released) or_throw(host_.allocator().release(container.id));
  for (const auto& [key, ask] : app.asks) {
    if (ask.spec.count > 0) set_count(id, key, 0);
  }
  if (app.stage != AppStage::kUnadmitted) {
    app.spec.runnable = false;
    if (app.is_managed()) app.unsent_blacklist.merge(app.spec.blacklist);
    or_throw(host_.allocator().set_app(id, app.spec));
    activation_.remove(id);
    activation_.accept(id);
    set_stage(id, app, AppStage::kPending);
    activation_.enqueue(id);
    run_activated();
  }
  if (app.is_managed()) set_count(id, kMasterKey, 1);
  return released;
}

std::span<const Allocation> Applications::allocate(Millis now, std::size_t enough) {
  if (admission_eased_) review_unadmitted();
  limits_.tell_in_demand();
  allocations_.clear();
  do {
    const std::span<const Proposal> proposals = host_.allocator().decide(now, kProposalsAtOnce);
    if (!proposals.empty()) {
      confirm(proposals);
      continue;
    }
    activation_.end_round();
    if (!activation_.has_activated()) break;
    run_activated();
  } while (allocations_.size() < enough);
  return allocations_;
}

void Applications::confirm(std::span<const Proposal> proposals) {
  bool rest_is_set_aside = false;
  while (!proposals.empty()) {
    const Proposal& proposal = proposals.front();
    proposals = proposals.subspan(1);
    or_throw(host_.allocator().confirm(proposal.id));
    for (const auto& [container, node] : proposal.containers) {
      // In place: copying a record whose fields have just been stored stalls the processor.
      Allocation& allocation = allocations_.emplace_back();
      allocation.container = container;
      allocation.app = proposal.app;
      allocation.key = proposal.ask;
      allocation.node = node;
      allocation.locality = proposal.locality;
      allocation.borrowed = proposal.borrowed;
    }

    if (rest_is_set_aside) headroom_.put_back(at(proposal.app).spec.queue, on_default_partition(proposal));
    if (host_.predicts_hadoop()) activation_.note_allocation(at(proposal.app));
    if (proposal.ask_wants_more || !follow_confirmed(proposal)) [[likely]]
      continue;
    // This updates the leaf's headroom, in which the rest of the batch does not count yet.
    if (!host_.predicts_hadoop() && !std::exchange(rest_is_set_aside, true)) {
      for (const Proposal& later : proposals)
        headroom_.set_aside(at(later.app).spec.queue, on_default_partition(later));
    }
    const App& app = at(proposal.app);
    activation_.set_asking(proposal.app, app, false);
    follow_demand(app, true);
  }
}

bool Applications::follow_confirmed(const Proposal& proposal) {
  App& app = app_at(proposal.app);
  if (proposal.ask == kMasterKey) send_blacklist(proposal.app, app);
  std::int64_t& count = app.asks.at(proposal.ask).spec.count;
  count = host_.allocator().count_of(proposal.app, proposal.ask);
  return count == 0 && --app.pending_asks == 0;
}

Resources Applications::on_default_partition(const Proposal& proposal) const {
  const Resources& size = at(proposal.app).asks.at(proposal.ask).spec.size;
  Resources sum;
  for (const ProposedContainer& container : proposal.containers) {
    if (host_.label_of(container.node) == kNoLabel) sum += size;
  }
  return sum;
}

void Applications::follow_queues(const Renumbering& moved) {
  for (auto& [id, app] : apps_) app.spec.queue = moved[index_of(app.spec.queue)].value();
  limits_.follow_queues(moved);
  activation_.follow_queues(moved);
  follow_totals();
}

void Applications::follow_totals() { update_below(kRootQueue); }

void Applications::update_below(QueueId top) {
  admission_eased_ = true;
  activation_.update_below(top, limits_.in_demand());
  run_activated();
}

std::vector<QueueId> Applications::busy_leaves() const {
  std::vector<QueueId> busy;
  std::vector<AppId> oldest(host_.tree().queues.size(), AppId{kUnlimited});
  for (const auto& [id, app] : apps_) {
    AppId& first = oldest[index_of(app.spec.queue)];
    if (first == AppId{kUnlimited}) busy.push_back(app.spec.queue);
    first = std::min(first, id);
  }
  std::ranges::sort(busy, {}, [&](QueueId leaf) { return oldest[index_of(leaf)]; });
  return busy;
}

}  // namespace capsched::scheduling
