#include "simulator/inference/spare_room.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <tuple>

namespace capsched::sim {
namespace {

/// Fewer could be chance.
constexpr int kRefillsOfACeiling = 3;
/// A request that was waiting is served at a node's next heartbeat. One that follows the end takes the AM's
/// too.
constexpr Millis kRefillTime = kLoggedHeartbeat * 3 / 2;
/// No AM asks as quickly as this after an end. One such refill is proof.
constexpr Millis kSameHeartbeat = 50;

/// Free room is scattered over the nodes, so the last tenth of it may be of no use.
constexpr Amount nearly_all(Amount most) { return most - most / 10; }

/// No real container or node is as large, and no sum of these overflows.
constexpr Amount summable(Amount amount) { return std::clamp<Amount>(amount, 0, Amount{1} << 32); }

}  // namespace

SpareRoom::SpareRoom(const ClusterHistory& history) {
  open_accounts(history);
  add_usage(history);
  add_totals(history);
  for (const Pool& pool : pools_) count_refills(pool);
}

void SpareRoom::open_accounts(const ClusterHistory& history) {
  std::map<std::tuple<HistoryIndex, std::string_view, bool>, std::size_t> limit_ids;
  std::map<std::pair<std::size_t, std::string_view>, std::uint32_t> pool_ids;
  const auto pool_of = [&](HistoryIndex label, std::string_view queue, const std::string* user) {
    const std::size_t limit =
        limit_ids.try_emplace({label, queue, user != nullptr}, limit_ids.size()).first->second;
    const auto [entry, is_new] = pool_ids.try_emplace({limit, user != nullptr ? *user : std::string_view()},
                                                      static_cast<std::uint32_t>(pools_.size()));
    if (is_new) pools_.push_back({.limit = limit});
    return entry->second;
  };
  for (const LoggedApplication& app : history.apps) {
    std::vector<Account>& accounts = accounts_.emplace_back();
    const std::string_view queue = app.queue;
    for (const LoggedContainer& container : app.containers) {
      const HistoryIndex label = container.label;
      if (std::ranges::find(accounts, label, &Account::label) != accounts.end()) continue;
      Account account{
          label,
          {pool_of(label, "", nullptr), pool_of(label, queue, nullptr), pool_of(label, queue, &app.user)}};
      if (const std::size_t dot = queue.rfind('.'); dot != std::string_view::npos && dot > queue.find('.'))
        account.pools.push_back(pool_of(label, queue.substr(0, dot), nullptr));
      accounts.push_back(std::move(account));
    }
  }
  limits_.resize(limit_ids.size());
}

void SpareRoom::add_usage(const ClusterHistory& history) {
  struct Change {
    Millis at;
    const Account* account;
    HistoryIndex size;
    std::int16_t sign;
    bool is_am;
  };
  std::vector<Change> changes;
  std::size_t containers = 0;
  for (const LoggedApplication& app : history.apps) containers += app.containers.size();
  changes.reserve(2 * containers);
  std::vector<std::size_t> steps_of(pools_.size());
  for (std::size_t app = 0; app < history.apps.size(); ++app) {
    for (const LoggedContainer& one : history.apps[app].containers) {
      const Account* account = &account_of(app, one.label);
      const Millis end = end_of(one, history.apps[app], history);
      if (end <= wanted_by(one)) continue;
      changes.push_back({wanted_by(one), account, one.size, 1, one.is_am});
      changes.push_back({end, account, one.size, -1, one.is_am});
      for (const std::uint32_t id : account->pools) steps_of[id] += 2;
    }
  }
  for (std::size_t id = 0; id < pools_.size(); ++id) pools_[id].steps.reserve(steps_of[id]);
  std::ranges::stable_sort(changes, {},
                           [](const Change& one) { return 2 * one.at + (one.sign > 0 ? 1 : 0); });
  for (const Change& change : changes) {
    const LoggedSize& logged = history.sizes[change.size];
    const Level size{summable(logged.memory_mb), summable(logged.vcores)};
    for (const std::uint32_t id : change.account->pools) {
      Steps& steps = pools_[id].steps;
      Limit& limit = limits_[pools_[id].limit];
      Step step{change.at, steps.empty() ? Level{} : steps.back().level};
      for (std::size_t type = 0; type < size.size(); ++type) {
        step.level[type] += change.sign * size[type];
        limit.highest[type] = std::max(limit.highest[type], step.level[type]);
        if (!change.is_am) limit.largest_worker[type] = std::max(limit.largest_worker[type], size[type]);
      }
      steps.push_back(step);
    }
  }
}

void SpareRoom::add_totals(const ClusterHistory& history) {
  totals_.resize(history.labels.size());
  if (std::ranges::count(history.nodes, kNoIndex, &LoggedNode::size) > 0) return;
  for (const LoggedNode& node : history.nodes) {
    const Amount memory = summable(history.sizes[node.size].memory_mb);
    bool is_up = false;
    const auto turn = [&](Millis time, bool up) {
      if (up != is_up) totals_[node.label].push_back({time, {up ? memory : -memory, 0}});
      is_up = up;
    };
    turn(history.start, node.was_up_from_before());
    for (const NodeChange& change : node.changes) turn(change.at, change.kind == NodeChange::Kind::kUp);
  }
  for (Steps& steps : totals_) {
    std::ranges::stable_sort(steps, {}, &Step::at);
    for (std::size_t at = 1; at < steps.size(); ++at)
      steps[at].level[kMemory] += steps[at - 1].level[kMemory];
  }
}

bool SpareRoom::Limit::is_real(std::size_t type) const { return refills[type] >= kRefillsOfACeiling; }

/// Hadoop lets a user pass its limit by one container.
bool SpareRoom::Limit::is_near(const Level& level, std::size_t type) const {
  return level[type] >= std::min(nearly_all(highest[type]), highest[type] - largest_worker[type]);
}

/// A refill begins with a fall from near the highest level, and goes on without a pause until it is back
/// there.
void SpareRoom::count_refills(const Pool& pool) {
  Limit& limit = limits_[pool.limit];
  for (const std::size_t type : {kMemory, kVcores}) {
    bool is_refilling = false;
    bool was_waiting = false;
    for (std::size_t at = 1; at < pool.steps.size() && !limit.is_real(type); ++at) {
      const Step& before = pool.steps[at - 1];
      const Step& step = pool.steps[at];
      if (step.at - before.at > kRefillTime) is_refilling = was_waiting = false;
      if (step.level[type] < before.level[type]) {
        is_refilling |= limit.is_near(before.level, type);
      } else if (is_refilling) {
        was_waiting |=
            step.at - before.at <= kSameHeartbeat && before.level[type] < pool.steps[at - 2].level[type];
        if (!limit.is_near(step.level, type)) continue;
        limit.refills[type] += was_waiting ? kRefillsOfACeiling : 1;
        is_refilling = was_waiting = false;
      }
    }
  }
}

const SpareRoom::Account& SpareRoom::account_of(std::size_t app, HistoryIndex label) const {
  return *std::ranges::find(accounts_[app], label, &Account::label);
}

SpareRoom::Level SpareRoom::level_at(const Steps& steps, Millis time) {
  const auto next = std::ranges::upper_bound(steps, time, {}, &Step::at);
  return next == steps.begin() ? Level{} : std::prev(next)->level;
}

bool SpareRoom::at(Millis time, std::size_t app, HistoryIndex label) const {
  const std::vector<std::uint32_t>& pools = account_of(app, label).pools;
  if (!totals_[label].empty() && level_at(pools_[pools.front()].steps, time)[kMemory] >=
                                     nearly_all(level_at(totals_[label], time)[kMemory]))
    return false;
  return std::ranges::none_of(pools, [&](std::uint32_t id) {
    const Limit& limit = limits_[pools_[id].limit];
    const Level level = level_at(pools_[id].steps, time);
    const auto is_full = [&](std::size_t type) { return limit.is_real(type) && limit.is_near(level, type); };
    return is_full(kMemory) || is_full(kVcores);
  });
}

bool SpareRoom::is_at_ceiling(Millis time, std::size_t app, HistoryIndex label,
                              const LoggedSize& size) const {
  const Level more{summable(size.memory_mb), summable(size.vcores)};
  return std::ranges::any_of(std::span(account_of(app, label).pools).subspan(1), [&](std::uint32_t id) {
    const Limit& limit = limits_[pools_[id].limit];
    const Level level = level_at(pools_[id].steps, time);
    const auto stops = [&](std::size_t type) {
      return limit.is_real(type) && level[type] + more[type] > limit.highest[type];
    };
    return stops(kMemory) || stops(kVcores);
  });
}

}  // namespace capsched::sim
