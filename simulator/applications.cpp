#include "simulator/applications.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/prefetch.hpp"
#include "engine/placement/creation.hpp"
#include "simulator/requests.hpp"

namespace capsched::sim {
namespace {

constexpr std::size_t kProposalsAtOnce = 256;

}  // namespace

void Backlog::add(std::int64_t containers, Millis now) {
  Batch& last = later_.empty() ? first_ : later_.back();
  if (size_ == 0) {
    first_ = {containers, now};
  } else if (last.since == now) {
    last.containers += containers;
  } else {
    later_.push_back({containers, now});
  }
  size_ += containers;
}

Millis Backlog::take() {
  const Millis since = first_.since;
  --size_;
  if (--first_.containers == 0 && !later_.empty()) {
    first_ = later_.front();
    later_.erase(later_.begin());
  }
  return since;
}

std::string name_of(AskKey key) {
  return key == kMasterKey ? "the master" : fmt::format("request {}", key.request);
}

Applications::Applications(HostedCluster& host, const Workload& workload)
    : host_(host),
      workload_(workload),
      usage_(host.tree(), host.cluster().labels.size()),
      submissions_(host, usage_),
      waits_(host.tree().queues.size()) {
  apps_.reserve(workload.apps.size());
  std::size_t asks = 0;
  for (const Application& given : workload.apps) {
    apps_.push_back({.given = &given, .first_ask = static_cast<std::uint32_t>(asks)});
    asks += given.requests.size() + 1;
  }
  asks_.resize(asks);
  std::ranges::stable_sort(apps_, {}, [](const App& app) { return app.given->submit; });
}

std::optional<Millis> Applications::next_time() const {
  std::optional<Millis> due = agenda_.next_time();
  if (!deadlines_.empty()) due = std::min(deadlines_.begin()->first, due.value_or(kUnlimited));
  if (submitted_ == apps_.size()) return due;
  return std::min(apps_[submitted_].given->submit, due.value_or(kUnlimited));
}

void Applications::submit_due(Millis now) {
  while (submitted_ < apps_.size() && apps_[submitted_].given->submit <= now)
    submit(id_at<AppId>(submitted_++), now);
}

void Applications::submit(AppId id, Millis now) {
  App& app = apps_[index_of(id)];
  review_unadmitted();
  Placement placement = place(host_.tree(), *app.given);
  if (!placement.refusal && !placement.to_create.empty())
    placement.refusal = check_created_amounts(host_.tree(), placement.to_create, host_.totals());
  if (!placement.refusal && !placement.to_create.empty()) {
    host_.add_queues(std::move(placement.to_create));
    follow_queues({});
  }
  const std::variant<Accepted, Reason> verdict = submissions_.submit(id, *app.given, placement);
  if (const auto* refusal = std::get_if<Reason>(&verdict)) {
    app.state = AppState::kRejected;
    app.refusals = {*refusal};
    return;
  }
  const auto& accepted = std::get<Accepted>(verdict);
  app.state = AppState::kUnadmitted;
  app.leaf = accepted.leaf;
  app.priority = accepted.priority;
  set_deadline(id);
  app.open_requests = app.given->requests.size() + (app.given->never_ends ? 1 : 0);
  for (std::size_t index = 0; index < app.given->requests.size(); ++index) open_request(id, index);
  Ask& master =
      asks_[app.first_ask] = {.app = id, .key = kMasterKey, .unfinished = 1, .spec = accepted.master};
  seek_admission(id);
  adopt_running(id, now);
  app.given->master ? make(master, now) : start_master(app, now);
}

/// Checks a request. A refused one stays open, with nothing to ask for.
void Applications::open_request(AppId id, std::size_t index) {
  App& app = apps_[index_of(id)];
  const Request& request = app.given->requests[index];
  const AskKey key{request.priority, static_cast<std::int64_t>(index + 1)};
  CheckedAsk ask = check_request(request, *app.given, host_.tree()[app.leaf], host_);
  const std::uint32_t position = position_of(id, key);
  asks_[position] = {.app = id, .key = key, .duration = request.duration};
  if (const auto* refusal = std::get_if<Reason>(&ask)) {
    app.refusals.push_back({refusal->code, name_of(key) + " is refused: " + refusal->message, refusal->key});
    asks_[position].made = true;
    return;
  }
  AskSpec& spec = asks_[position].spec = std::move(std::get<AskSpec>(ask));
  spec.count = asks_[position].unfinished = request.count;
}

void Applications::adopt_running(AppId id, Millis now) {
  const App& app = apps_[index_of(id)];
  std::uint32_t position = app.first_ask;
  for (const Request& request : app.given->requests) {
    const Ask& ask = asks_[++position];
    for (const NodeId node : request.running_on) {
      if (ask.made || !keeps_containers(host_.cluster().nodes[index_of(node)].state)) continue;
      run(position, {checked(host_.allocator().adopt({id, ask.key, node, ask.spec.size})), node}, now);
    }
  }
}

void Applications::tell_app(AppId id, bool skip_admission) {
  const App& app = apps_[index_of(id)];
  checked(host_.allocator().set_app(id, {.queue = app.leaf,
                                         .user = app.given->user,
                                         .runnable = app.state == AppState::kAdmitted,
                                         .priority = app.priority,
                                         .minimum = minimum_of(app),
                                         .admitted = skip_admission,
                                         .blacklist = app.given->blacklist}));
}

void Applications::tell_ask(const Ask& ask) {
  AskSpec spec = ask.spec;
  spec.count = ask.backlog.size();
  if (spec.gang) spec.gang->min = ask.gang_min();
  checked(host_.allocator().set_ask(ask.app, ask.key, spec));
}

void Applications::admit_freed() {
  for (const AppId id : submissions_.take_admitted()) {
    apps_[index_of(id)].state = AppState::kAdmitted;
    apps_[index_of(id)].was_admitted = true;
    tell_app(id);
  }
}

void Applications::follow_cluster() {
  admission_eased_ = true;
  submissions_.follow_cluster();
  admit_freed();
}

void Applications::start_master(App& app, Millis now) {
  app.master_started = now;
  std::uint32_t position = app.first_ask;
  for (const Request& request : app.given->requests) {
    if (!asks_[++position].made) agenda_.add({now + request.after, request_token(position), position});
  }
}

void Applications::make(Ask& ask, Millis now) {
  ask.made = true;
  if (ask.unfinished == 0) return end_request(ask, now);
  if (ask.unfinished == ask.running) return;
  want(ask, ask.unfinished - ask.running, now);
  tell_ask(ask);
}

void Applications::want(Ask& ask, std::int64_t containers, Millis now) {
  if (ask.backlog.size() == 0 && app_of(ask).lacking_asks++ == 0) submissions_.set_asking(ask.app, true);
  ask.backlog.add(containers, now);
}

std::int64_t Applications::allocate(Millis now) {
  review_unadmitted();
  std::int64_t started = 0;
  std::span<const Proposal> proposals;
  do {
    proposals = host_.allocator().decide(now, kProposalsAtOnce);
    for (const Proposal& proposal : proposals) {
      checked(host_.allocator().confirm(proposal.id));
      start(proposal, now);
      started += std::ssize(proposal.containers);
    }
  } while (!proposals.empty());
  submissions_.end_round();
  overdrafts_.review(host_, usage_);
  filled_the_allocator_ |= running_ == AllocatorSettings::kMaxContainers;
  return started;
}

void Applications::start(const Proposal& proposal, Millis now) {
  const std::uint32_t position = position_of(proposal.app, proposal.ask);
  Ask& ask = asks_[position];
  App& app = app_of(ask);
  for (const ProposedContainer container : proposal.containers) {
    waits_[index_of(app.leaf)].add(now - ask.backlog.take());
    run(position, container, now);
    if (proposal.borrowed) overdrafts_.note_loan(app.leaf, host_.label_of(container.node));
  }
  if (ask.backlog.size() == 0 && --app.lacking_asks == 0) submissions_.set_asking(ask.app, false);
  if (!app.master_started) start_master(app, now);
}

void Applications::run(std::uint32_t position, ProposedContainer container, Millis now) {
  Ask& ask = asks_[position];
  App& app = app_of(ask);
  const LabelId label = host_.label_of(container.node);
  ++ask.running;
  ++running_;
  usage_rose_ = watcher_ != nullptr;
  usage_.add(app.leaf, label, ask.spec.size.amounts(), 1, now);
  if (ask.duration) agenda_.add({now + *ask.duration, container.id, position, label});
  if (!app.started) app.started = now;
}

void Applications::stop(const Ask& ask, LabelId label, Millis now) {
  // A peak may last no time.
  if (usage_rose_) report_usage(now);
  --running_;
  usage_.add(app_of(ask).leaf, label, ask.spec.size.amounts(), -1, now);
}

void Applications::keep_appointments(Millis now) {
  while (const std::optional<Appointment> due = agenda_.take_due(now)) {
    if (const Appointment* next = agenda_.peek())
      prefetch_until(&asks_[next->ask], &asks_[next->ask].spec.prefer);
    due->container == request_token(due->ask) ? make(asks_[due->ask], now) : end(*due);
  }
  while (!deadlines_.empty() && deadlines_.begin()->first <= now) kill(deadlines_.begin()->second, now);
}

void Applications::end(const Appointment& due) {
  Ask& ask = asks_[due.ask];
  __builtin_prefetch(&app_of(ask));
  checked(host_.allocator().release(due.container));
  stop(ask, due.label, due.at);
  --ask.running;
  --ask.unfinished;
  const bool lowers_gang_min = ask.spec.gang && ask.spec.count - ask.unfinished <= ask.spec.gang->min;
  if (lowers_gang_min) {
    if (ask.backlog.size() > 0) tell_ask(ask);
    tell_app(ask.app);
    admission_eased_ = true;
  }
  if (ask.unfinished == 0 && ask.made) end_request(ask, due.at);
}

void Applications::end_request(const Ask& ask, Millis now) {
  if (--app_of(ask).open_requests == 0) retire(ask.app, AppState::kFinished, now);
}

void Applications::retire(AppId id, AppState state, Millis now) {
  App& app = apps_[index_of(id)];
  for (const RunningContainer& container : checked(host_.allocator().remove_app(id))) {
    const Ask& ask = asks_[position_of(id, container.spec.ask)];
    stop(ask, host_.label_of(container.spec.node), now);
  }
  if (app.lacking_asks > 0) submissions_.set_asking(id, false);
  submissions_.finish(id);
  admission_eased_ = true;
  deadlines_.erase({app.deadline, id});
  app.state = state;
  app.finished = now;
  admit_freed();
}

void Applications::lose(const std::vector<RunningContainer>& containers, Millis now) {
  std::vector<ContainerId> timed;
  std::vector<std::uint32_t> wanting;
  for (const RunningContainer& container : containers) {
    const std::uint32_t position = position_of(container.spec.app, container.spec.ask);
    Ask& ask = asks_[position];
    --ask.running;
    stop(ask, host_.label_of(container.spec.node), now);
    if (ask.duration) timed.push_back(container.id);
    if (!ask.made) continue;
    want(ask, 1, now);
    wanting.push_back(position);
  }
  agenda_.cancel(timed);
  std::ranges::sort(wanting);
  wanting.erase(std::unique(wanting.begin(), wanting.end()), wanting.end());
  for (const std::uint32_t position : wanting) tell_ask(asks_[position]);
}

}  // namespace capsched::sim
