#include "simulator/master_limits.hpp"

#include <algorithm>

#include "core/hadoop_math.hpp"
#include "plan/capped_masters.hpp"

namespace capsched::sim {

void MasterLimits::change(User& user, int pending, int active, int asking) {
  const auto tally = [&](int sign) {
    if (user.active > 0 && user.asking > 0) active_users_ += sign;
    if (user.active == 0 && user.pending > 0) pending_users_ += sign;
  };
  tally(-1);
  user.pending += pending;
  user.active += active;
  user.asking += asking;
  tally(1);
}

void MasterLimits::set_asking(const std::string& user, bool asking) {
  change(users_[user], 0, 0, asking ? 1 : -1);
}

int MasterLimits::applications_of(const std::string& user) const {
  const auto found = users_.find(user);
  return found == users_.end() ? 0 : found->second.pending + found->second.active;
}

void MasterLimits::add_pending(AppId app, const std::string& user, int priority, const AskSpec& master,
                               bool managed) {
  const std::span<const Amount> amounts = master.size.amounts();
  Line& line = lines_[{user, master.label, {amounts.begin(), amounts.end()}, managed}];
  if (line.user == nullptr) line = {user, &users_[user], master.label, master.size, managed};
  const Turn turn{-std::int64_t{priority}, app};
  if (!line.turns.empty()) fronts_.erase(*line.turns.begin());
  line.turns.insert(turn);
  fronts_.emplace(*line.turns.begin(), &line);
  members_.emplace(app, Member{&line, turn});
  change(*line.user, 1, 0, 0);

  Resources& smallest =
      budgets_.try_emplace(master.label, Budget{.smallest = master.size}).first->second.smallest;
  for (std::size_t type = 0; type < smallest.size(); ++type)
    smallest.set(type, std::min(smallest[type], master.size[type]));
}

bool MasterLimits::leave_line(Line& line, Turn turn) {
  if (line.turns.erase(turn) == 0) return false;
  fronts_.erase(turn);
  if (!line.turns.empty()) fronts_.emplace(*line.turns.begin(), &line);
  change(*line.user, -1, 0, 0);
  return true;
}

void MasterLimits::remove(AppId app) {
  const auto member = members_.extract(app);
  if (!member) return;
  Line& line = *member.mapped().line;
  if (leave_line(line, member.mapped().turn)) return;
  change(*line.user, 0, -1, 0);
  line.user->held[line.label] -= line.master;
  budgets_.at(line.label).held -= line.master;
  if (line.managed) budgets_.at(line.label).in_containers -= line.master;
}

std::vector<AppId> MasterLimits::activate() {
  if (fronts_.empty()) return {};
  for (auto& [label, budget] : budgets_) {
    budget.limit = queue_limit(label);
    budget.user_limit.reset();
  }
  std::vector<AppId> activated;
  for (auto front = fronts_.begin(); front != fronts_.end() && !is_spent();) {
    const Turn turn = front->first;
    Line& line = *front->second;
    if (!admits(line)) {
      ++front;
      continue;
    }
    leave_line(line, turn);
    change(*line.user, 0, 1, 0);
    line.user->held[line.label] += line.master;
    budgets_.at(line.label).held += line.master;
    if (line.managed) budgets_.at(line.label).in_containers += line.master;
    activated.push_back(turn.second);
    front = fronts_.upper_bound(turn);
  }
  return activated;
}

/// The first master on a label always starts. Hadoop works out the user limit for the first application
/// that gets so far, and applies it to the other users too, whatever their weights.
bool MasterLimits::admits(const Line& line) {
  Budget& budget = budgets_.at(line.label);
  const bool is_first = budget.held.is_zero();
  if (!is_first && excess(budget.held, line.master, budget.limit)) return false;
  if (!budget.user_limit) budget.user_limit = user_limit(line, budget.limit);
  return is_first || (!excess(line.user->held[line.label], line.master, *budget.user_limit) && !capped(line));
}

std::optional<Reason> MasterLimits::capped(const Line& line) const {
  if (!line.managed) return std::nullopt;
  return capped_master({host_.tree()[leaf_].path, host_.cluster().labels[index_of(line.label)].name,
                        share_on(line.label), budgets_.at(line.label).in_containers, line.master},
                       host_.capabilities(), host_.tree().settings);
}

bool MasterLimits::is_spent() const {
  return std::ranges::all_of(budgets_, [&](const auto& entry) {
    const Budget& budget = entry.second;
    return !budget.held.is_zero() && excess(budget.held, budget.smallest, budget.limit);
  });
}

/// The first counted resource in which one more master would pass the limit.
std::optional<std::size_t> MasterLimits::excess(const Resources& held, const Resources& master,
                                                const Resources& limit) const {
  return host_.tree().settings.calculator.excess_type(master, limit - held);
}

float MasterLimits::share_on(LabelId label) const {
  const LabelSettings* settings =
      host_.tree()[leaf_].settings_for(host_.cluster().labels[index_of(label)].name);
  return settings == nullptr ? 0 : settings->am_share;
}

Resources MasterLimits::queue_limit(LabelId label) const {
  const SchedulerSettings& settings = host_.tree().settings;
  const Resources& min = host_.resolution().at(leaf_, label).min;
  const bool reaches_further = label == kNoLabel && settings.calculator.fits_in(min, reach_);
  return settings.calculator.multiply_and_round_up(reaches_further ? reach_ : min, share_on(label));
}

Resources MasterLimits::user_limit(const Line& line, const Resources& of_queue) const {
  const SchedulerSettings& settings = host_.tree().settings;
  const Queue& leaf = host_.tree()[leaf_];
  float share = share_on(line.label);
  if (leaf.user_limit_factor != -1) {
    const auto users = static_cast<float>(std::max(active_users_ + pending_users_counted_, 1));
    const float part = std::max(leaf.user_limit_percent / 100, 1 / users);
    share = share * std::min(part * leaf.weight_of(line.name), 1.0F) * leaf.user_limit_factor;
  }
  const Resources& min = host_.resolution().at(leaf_, line.label).min;
  return settings.calculator.lesser(settings.calculator.multiply_and_round_up(min, share), of_queue,
                                    host_.total());
}

Reason MasterLimits::why_held(AppId app) const {
  const Line& line = *members_.at(app).line;
  const Budget& budget = budgets_.at(line.label);
  const Queue& leaf = host_.tree()[leaf_];
  const std::string& label = host_.cluster().labels[index_of(line.label)].name;
  const bool of_queue = excess(budget.held, line.master, budget.limit) || !budget.user_limit;
  const Resources& held = of_queue ? budget.held : line.user->held[line.label];
  const Resources& limit = of_queue ? budget.limit : *budget.user_limit;
  const std::optional<std::size_t> over = excess(held, line.master, limit);
  if (std::optional<Reason> reason = capped(line); reason && !over) return std::move(*reason);
  const std::size_t type = over.value_or(kMemory);
  const Partition& figures = host_.resolution().at(leaf_, line.label);
  return am_limit(
      {leaf, label, of_queue ? "" : line.name, type, held, line.master, limit, figures.min, figures.max},
      host_.tree());
}

}  // namespace capsched::sim
