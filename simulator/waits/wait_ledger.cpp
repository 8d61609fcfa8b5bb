// When an application lacks containers is known exactly. Why it does is found by a look, which holds until
// the next instant. A small run looks at every instant. A large one leaves gaps between two looks at an
// application, which grow with the time that it has waited, and splits a gap between the causes at its ends.
#include "simulator/waits/wait_ledger.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "plan/scheduler/state.hpp"
#include "simulator/waits/cause_finder.hpp"
#include "simulator/waits/holdings.hpp"
#include "simulator/waits/sums.hpp"

namespace capsched::sim {
namespace {

/// A workload of up to so many applications and requests gets so many looks without gaps.
constexpr std::int64_t kSmallWorkload = 1'000;
constexpr std::int64_t kLooksWithoutGaps = 200'000;
/// After a wait of w, a gap is at most (w + kFirstGap) * min(1, applications and requests / kLargeWorkload).
/// So the looks of a whole run grow only with the logarithm of the waits, and with the workload past that
/// size.
constexpr Millis kFirstGap = 4'000;
constexpr std::int64_t kLargeWorkload = 40'000;

std::int64_t size_of(const Workload& workload) {
  std::int64_t size = 0;
  for (const Application& app : workload.apps) size += 1 + std::ssize(app.requests);
  return size;
}

}  // namespace

struct Account {
  std::size_t position = 0;              ///< in the workload
  const scheduling::App* app = nullptr;  ///< the scheduler's record, which lasts while it can lack anything
  bool is_lacking = false;
  std::uint32_t turn = 0;        ///< looks that were planned in another are void
  Millis since = 0;              ///< it has been lacking, and in its present stage
  std::optional<CauseId> cause;  ///< at the last look since then
  bool awaits_turn = false;      ///< at that look
  std::uint32_t starts = 0;      ///< Holdings::starts() then
  Millis cause_since = 0;
  Millis known_until = 0;  ///< that look held until then
  std::optional<Millis> activated;
  std::vector<WaitSpell> spells;
  std::vector<Loss> losses;

  void add_spell(Millis to, CauseId of) {
    if (to <= cause_since) return;
    if (!spells.empty() && spells.back().to == cause_since && spells.back().cause == of) {
      spells.back().to = to;
    } else {
      spells.push_back({cause_since, to, of});
    }
    cause_since = to;
  }
};

struct PlannedLook {
  Millis at = 0;
  AppId app{};
  std::uint32_t turn = 0;
  bool operator>(const PlannedLook& other) const { return std::tie(at, app) > std::tie(other.at, other.app); }
};

struct WaitLedger::State {
  State(Scheduler& watched, const Cluster& cluster, const Workload& workload, const RunOptions& options,
        SizeOf ask_size)
      : scheduler(watched),
        finder(watched, cluster, holdings, std::move(ask_size)),
        gap_share(options.causes == Causes::kRough
                      ? 1
                      : std::min(1.0, static_cast<double>(size_of(workload)) / kLargeWorkload)),
        looks_without_gaps(options.causes == Causes::kExact ? kUnlimited
                           : options.causes == Causes::kUsual && size_of(workload) <= kSmallWorkload
                               ? kLooksWithoutGaps
                               : 0),
        followed_app(options.followed_app) {
    accounts.reserve(workload.apps.size());
  }

  [[nodiscard]] Millis gap_at(Millis time, const Account& account) const {
    if (looks_without_gaps > 0 || account.position == followed_app) return 0;
    return static_cast<Millis>(static_cast<double>(time - account.since + kFirstGap) * gap_share);
  }

  void open(AppId app, Millis now) {
    Account& account = accounts[index_of(app)];
    account.is_lacking = true;
    account.since = account.cause_since = account.known_until = now;
    account.cause.reset();
    account.awaits_turn = false;
    opened.push_back({now, app, ++account.turn});
  }

  void close(Account& account, Millis now) {
    account.is_lacking = false;
    ++account.turn;
    is_exact &= account.known_until >= now;
    if (now > account.cause_since)
      account.add_spell(now, account.cause ? *account.cause : finder.heartbeats());
  }

  void look(const PlannedLook& planned, Millis now, Millis next) {
    Account& account = accounts[index_of(planned.app)];
    if (account.turn != planned.turn) return;
    holdings.catch_up();
    const auto [cause, awaits_turn] = finder.cause_for(planned.app, *account.app, now - account.since,
                                                       {now, now - gap_at(now, account), has_notices});
    is_exact &= account.known_until >= now;
    const std::uint32_t starts = holdings.starts(planned.app);
    const bool was_served = std::exchange(account.starts, starts) != starts;
    // Room that went to others was never its own, so the time counts for what it waits for next.
    const bool is_passed_over = account.awaits_turn && !was_served;
    if (account.cause && !is_passed_over && (account.cause != cause || awaits_turn))
      account.add_spell(std::midpoint(std::min(account.known_until, now), now), *account.cause);
    account.cause = cause;
    account.awaits_turn = awaits_turn;
    account.known_until = next;
    --looks_without_gaps;
    if (next <= kEndOfTime) looks.push({next + gap_at(next, account), planned.app, planned.turn});
  }

  [[nodiscard]] bool has_look_before(Millis time) const { return !looks.empty() && looks.top().at < time; }

  [[gnu::noinline]] void take_looks(Millis now, Millis next) {
    for (const auto& [app, stage] : advanced) {
      Account& account = accounts[index_of(app)];
      if (stage == AppStage::kActive) account.activated = now;
      if (!account.is_lacking || account.since == now) continue;
      close(account, now);
      open(app, now);
    }
    advanced.clear();
    for (const PlannedLook& planned : opened) look(planned, now, next);
    opened.clear();
    while (has_look_before(next)) {
      const PlannedLook planned = looks.top();
      looks.pop();
      look(planned, now, next);
    }
  }

  Scheduler& scheduler;
  Holdings holdings;
  CauseFinder finder;
  double gap_share;
  std::int64_t looks_without_gaps;  ///< that are left
  std::optional<std::size_t> followed_app;
  bool is_exact = true;
  Millis last_instant = 0;
  bool has_notices = false;

  std::vector<Account> accounts;  ///< by AppId
  std::priority_queue<PlannedLook, std::vector<PlannedLook>, std::greater<>> looks;
  // In this instant.
  std::vector<PlannedLook> opened;
  std::vector<std::pair<AppId, AppStage>> advanced;

  LostWork preempted_work;
};

WaitLedger::WaitLedger(Scheduler& scheduler, const Cluster& cluster, const Workload& workload,
                       const RunOptions& options, SizeOf size_of)
    : state_(std::make_unique<State>(scheduler, cluster, workload, options, std::move(size_of))) {
  scheduler.watch_stages(
      [state = state_.get()](AppId app, AppStage stage) { state->advanced.emplace_back(app, stage); });
}

WaitLedger::~WaitLedger() { state_->scheduler.watch_stages({}); }

void WaitLedger::accept(AppId app, std::size_t position) {
  const scheduling::State& scheduler = state_->scheduler.state();
  const AppSpec& spec = scheduler.apps.at(app).spec;
  state_->holdings.accept(app, scheduler.host.tree()[spec.queue].path, spec.user, spec.priority);
  state_->accounts.resize(index_of(app) + 1);
  state_->accounts.back().position = position;
  state_->accounts.back().app = &scheduler.apps.at(app);
}

void WaitLedger::set_lacking(AppId app, bool lacking, Millis now) {
  Account& account = state_->accounts[index_of(app)];
  if (lacking != account.is_lacking) lacking ? state_->open(app, now) : state_->close(account, now);
}

void WaitLedger::note_held(AppId app, Amount memory) { state_->holdings.add(app, memory); }

void WaitLedger::note_loss(const ContainerSpec& container, bool preempted, Millis work, Millis now) {
  std::vector<Loss>& losses = state_->accounts[index_of(container.app)].losses;
  if (losses.empty() || losses.back().at != now || losses.back().preempted != preempted)
    losses.push_back({now, preempted});
  const auto lost = static_cast<double>(work);
  losses.back().has_am |= container.ask == kMasterKey;
  ++losses.back().containers;
  losses.back().work += lost;
  if (!preempted) return;
  LostWork& total = state_->preempted_work;
  total.container_ms += lost;
  total.memory_mb_ms += lost * static_cast<double>(container.size[kMemory]);
  total.vcore_ms += lost * static_cast<double>(container.size[kVcores]);
}

void WaitLedger::note_round(const PreemptionRound& round) { state_->has_notices = round.next.has_value(); }

void WaitLedger::end_instant(Millis now, Millis next) {
  state_->last_instant = now;
  if (!state_->advanced.empty() || !state_->opened.empty() || state_->has_look_before(next))
    state_->take_looks(now, next);
}

std::vector<Reason> WaitLedger::why_waiting(AppId app) {
  state_->holdings.catch_up();
  const Millis after_all = state_->last_instant + 1;
  return state_->finder.reasons_for(app, {after_all, after_all, state_->has_notices});
}

void WaitLedger::write_to(Outcome& outcome) {
  State& state = *state_;
  for (Account& account : state.accounts) {
    if (account.is_lacking) state.close(account, outcome.end);
    // Heartbeats and rounds of preemption that change nothing may come after the end of the run.
    std::erase_if(account.spells, [&](const WaitSpell& spell) { return spell.from >= outcome.end; });
    if (!account.spells.empty()) account.spells.back().to = std::min(account.spells.back().to, outcome.end);
    AppOutcome& app = outcome.apps[account.position];
    app.activated = account.activated;
    app.spells = std::move(account.spells);
    app.losses = std::move(account.losses);
  }
  outcome.causes = state.finder.take_causes();
  outcome.causes_are_exact = state.is_exact;
  outcome.preempted_work = state.preempted_work;
  add_up_waiting(outcome, state.scheduler.state().host.tree());
}

}  // namespace capsched::sim
