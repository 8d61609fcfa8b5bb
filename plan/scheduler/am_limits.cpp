#include "plan/scheduler/am_limits.hpp"

#include <algorithm>

#include "plan/capped_ams.hpp"

namespace capsched::scheduling {

void AmLimits::change(User& user, int pending, int active) {
  const auto tally = [&](int sign) {
    if (user.active == 0 && user.pending > 0) pending_users_ += sign;
  };
  tally(-1);
  user.pending += pending;
  user.active += active;
  active_ += active;
  tally(1);
}

bool AmLimits::set_asking(AppId app, const std::string& user, bool asking) {
  const auto found = users_.find(user);
  if (found == users_.end()) return false;
  std::set<AppId>& apps = found->second.asking;
  const bool was_active = !apps.empty();
  if (!asking) apps.erase(app);
  if (asking && found->second.active > 0) apps.insert(app);
  if (was_active != apps.empty()) return false;
  active_users_ += was_active ? -1 : 1;
  return true;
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
  change(*line.user, 1, 0);

  Resources& smallest = budgets_.try_emplace(line.label, Budget{.smallest = line.am}).first->second.smallest;
  for (std::size_t type = 0; type < smallest.size(); ++type)
    smallest.set(type, std::min(smallest[type], line.am[type]));
}

bool AmLimits::leave_line(Line& line, Turn turn) {
  if (line.turns.erase(turn) == 0) return false;
  fronts_.erase(turn);
  if (!line.turns.empty()) fronts_.emplace(*line.turns.begin(), &line);
  change(*line.user, -1, 0);
  return true;
}

void AmLimits::remove(AppId app) {
  const auto member = members_.extract(app);
  if (!member) return;
  Line& line = *member.mapped().line;
  if (leave_line(line, member.mapped().turn)) return;
  change(*line.user, 0, -1);
  line.user->used[line.label] -= line.am;
  budgets_.at(line.label).used -= line.am;
  if (line.managed) budgets_.at(line.label).in_containers -= line.am;
}

std::vector<AppId> AmLimits::activate(const Resources& headroom) {
  for (auto& [label, budget] : budgets_) {
    budget.limit = limit_on(label).of_queue(headroom, host_.total());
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
    change(*line.user, 0, 1);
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
  if (am_excess(calculator(), budget.used, line.am, budget.limit)) return false;
  if (!budget.user_limit) {
    budget.user_limit = limit_on(line.label)
                            .of_user(host_.tree()[leaf_].weight_of(line.name),
                                     active_users_ + pending_users_counted_, budget.limit, host_.total());
  }
  return budget.used.is_zero() ||
         (calculator().fits_in(line.user->used[line.label] + line.am, *budget.user_limit) && !capped(line));
}

std::optional<Reason> AmLimits::capped(const Line& line) const {
  if (!line.managed) return std::nullopt;
  return capped_am({host_.tree()[leaf_].path, host_.name_of(line.label), limit_on(line.label).share(),
                    budgets_.at(line.label).in_containers, line.am},
                   host_.capabilities(), host_.tree().settings);
}

bool AmLimits::is_spent() const {
  return std::ranges::all_of(budgets_, [&](const auto& entry) {
    const Budget& budget = entry.second;
    return am_excess(calculator(), budget.used, budget.smallest, budget.limit).has_value();
  });
}

AmLimit AmLimits::limit_on(LabelId label) const {
  return {host_.tree().settings, host_.tree()[leaf_], host_.name_of(label), host_.figures(leaf_, label).min};
}

Hold AmLimits::hold_on(AppId app) const {
  const Line& line = *members_.at(app).line;
  const Budget& budget = budgets_.at(line.label);
  if (!calculator().fits_in(budget.used + line.am, budget.limit)) return {reason::kAmLimit, leaf_};
  const bool of_user = budget.user_limit.has_value();
  if ((!of_user || calculator().fits_in(line.user->used[line.label] + line.am, *budget.user_limit)) &&
      capped(line))
    return {reason::kCapability, leaf_};
  return {of_user ? reason::kUserAmLimit : reason::kAmLimit, leaf_, of_user};
}

Reason AmLimits::why_pending(AppId app) const {
  const Line& line = *members_.at(app).line;
  const Hold hold = hold_on(app);
  if (hold.code == reason::kCapability) return capped(line).value();
  const Budget& budget = budgets_.at(line.label);
  const Queue& leaf = host_.tree()[leaf_];
  const std::string& label = host_.name_of(line.label);
  const bool of_queue = !hold.of_user;
  const Resources& used = of_queue ? budget.used : line.user->used[line.label];
  const Resources& limit = of_queue ? budget.limit : budget.user_limit.value();
  const std::size_t type = calculator().excess_type(used + line.am, limit).value_or(kMemory);
  const Partition& figures = host_.figures(leaf_, line.label);
  return am_limit(
      {leaf, label, of_queue ? "" : line.name, type, used, line.am, limit, figures.min, figures.max},
      host_.tree());
}

}  // namespace capsched::scheduling
