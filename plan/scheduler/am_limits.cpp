#include "plan/scheduler/am_limits.hpp"

#include <algorithm>

#include "plan/capped_ams.hpp"

namespace capsched::scheduling {

void AmLimits::change(User& user, int pending, int active, int asking) {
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

void AmLimits::set_asking(const std::string& user, bool asking) {
  change(users_[user], 0, 0, asking ? 1 : -1);
}

int AmLimits::applications_of(const std::string& user) const {
  const auto found = users_.find(user);
  return found == users_.end() ? 0 : found->second.pending + found->second.active;
}

Resources AmLimits::used(LabelId label) const {
  const auto found = budgets_.find(label);
  return found == budgets_.end() ? Resources() : found->second.used;
}

void AmLimits::add_pending(AppId id, const App& app) {
  const std::string& user = app.spec.user;
  const std::span<const Amount> amounts = app.am_size.amounts();
  Line& line = lines_[{user, app.am_label, {amounts.begin(), amounts.end()}, app.is_managed()}];
  if (line.user == nullptr) line = {user, &users_[user], app.am_label, app.am_size, app.is_managed()};
  const Turn turn{-std::int64_t{app.spec.priority}, id};
  if (!line.turns.empty()) fronts_.erase(*line.turns.begin());
  line.turns.insert(turn);
  fronts_.emplace(*line.turns.begin(), &line);
  members_.emplace(id, Member{&line, turn});
  change(*line.user, 1, 0, 0);

  Resources& smallest = budgets_.try_emplace(line.label, Budget{.smallest = line.am}).first->second.smallest;
  for (std::size_t type = 0; type < smallest.size(); ++type)
    smallest.set(type, std::min(smallest[type], line.am[type]));
}

bool AmLimits::leave_line(Line& line, Turn turn) {
  if (line.turns.erase(turn) == 0) return false;
  fronts_.erase(turn);
  if (!line.turns.empty()) fronts_.emplace(*line.turns.begin(), &line);
  change(*line.user, -1, 0, 0);
  return true;
}

void AmLimits::remove(AppId app) {
  const auto member = members_.extract(app);
  if (!member) return;
  Line& line = *member.mapped().line;
  if (leave_line(line, member.mapped().turn)) return;
  change(*line.user, 0, -1, 0);
  line.user->used[line.label] -= line.am;
  budgets_.at(line.label).used -= line.am;
  if (line.managed) budgets_.at(line.label).in_containers -= line.am;
}

std::vector<AppId> AmLimits::activate(const Resources& headroom) {
  if (fronts_.empty()) return {};
  for (auto& [label, budget] : budgets_) {
    budget.limit = queue_limit(label, headroom);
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
    line.user->used[line.label] += line.am;
    budgets_.at(line.label).used += line.am;
    if (line.managed) budgets_.at(line.label).in_containers += line.am;
    activated.push_back(turn.second);
    front = fronts_.upper_bound(turn);
  }
  return activated;
}

/// The first AM on a label always starts. Hadoop works out the user limit for the first application
/// that gets so far, and applies it to the other users too, whatever their weights.
bool AmLimits::admits(const Line& line) {
  Budget& budget = budgets_.at(line.label);
  const bool is_first = budget.used.is_zero();
  if (!is_first && excess(budget.used, line.am, budget.limit)) return false;
  if (!budget.user_limit) budget.user_limit = user_limit(line, budget.limit);
  return is_first || (!excess(line.user->used[line.label], line.am, *budget.user_limit) && !capped(line));
}

std::optional<Reason> AmLimits::capped(const Line& line) const {
  if (!line.managed) return std::nullopt;
  return capped_am({host_.tree()[leaf_].path, host_.name_of(line.label), share_on(line.label),
                    budgets_.at(line.label).in_containers, line.am},
                   host_.capabilities(), host_.tree().settings);
}

bool AmLimits::is_spent() const {
  return std::ranges::all_of(budgets_, [&](const auto& entry) {
    const Budget& budget = entry.second;
    return !budget.used.is_zero() && excess(budget.used, budget.smallest, budget.limit);
  });
}

/// The first counted resource in which one more AM would pass the limit.
std::optional<std::size_t> AmLimits::excess(const Resources& used, const Resources& am,
                                            const Resources& limit) const {
  return host_.tree().settings.calculator.excess_type(am, limit - used);
}

float AmLimits::share_on(LabelId label) const {
  const LabelSettings* settings = host_.tree()[leaf_].settings_for(host_.name_of(label));
  return settings == nullptr ? 0 : settings->am_share;
}

Resources AmLimits::queue_limit(LabelId label, const Resources& headroom) const {
  const SchedulerSettings& settings = host_.tree().settings;
  const Resources& min = host_.resolution().at(leaf_, label).min;
  const bool reaches_further = label == kNoLabel && settings.calculator.fits_in(min, headroom);
  return settings.calculator.multiply_and_round_up(reaches_further ? headroom : min, share_on(label));
}

Resources AmLimits::user_limit(const Line& line, const Resources& of_queue) const {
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

Reason AmLimits::why_pending(AppId app) const {
  const Line& line = *members_.at(app).line;
  const Budget& budget = budgets_.at(line.label);
  const Queue& leaf = host_.tree()[leaf_];
  const std::string& label = host_.name_of(line.label);
  const bool of_queue = excess(budget.used, line.am, budget.limit) || !budget.user_limit;
  const Resources& used = of_queue ? budget.used : line.user->used[line.label];
  const Resources& limit = of_queue ? budget.limit : *budget.user_limit;
  const std::optional<std::size_t> over = excess(used, line.am, limit);
  if (std::optional<Reason> reason = capped(line); reason && !over) return std::move(*reason);
  const std::size_t type = over.value_or(kMemory);
  const Partition& figures = host_.resolution().at(leaf_, line.label);
  return am_limit(
      {leaf, label, of_queue ? "" : line.name, type, used, line.am, limit, figures.min, figures.max},
      host_.tree());
}

}  // namespace capsched::scheduling
