#include "simulator/waits/holdings.hpp"

#include <algorithm>
#include <span>

namespace capsched::sim {
namespace {

/// It bounds the cost of one question in a leaf with thousands of users.
constexpr std::size_t kUsersSearched = 100;

}  // namespace

void Holdings::accept(AppId app, const std::string& leaf, const std::string& user, int priority) {
  Leaf& queue = leaves_[leaf];
  User*& known = queue.by_name[user];
  if (known == nullptr) {
    known = &users_.emplace_back();
    known->leaf = &queue;
  }
  apps_.resize(index_of(app) + 1);
  apps_.back() = {.user = known, .leaf = &queue, .priority = priority};
}

[[gnu::noinline]] void Holdings::catch_up() {
  for (const auto& [id, memory] : std::span(changes_).first(std::exchange(uncounted_, 0))) count(id, memory);
}

void Holdings::count(AppId id, Amount memory) {
  App& app = apps_[index_of(id)];
  const bool held = app.memory > 0;
  app.memory += memory;
  app.starts += memory > 0 ? 1 : 0;
  app.user->memory += memory;
  Leaf& leaf = *app.leaf;
  leaf.memory += memory;
  leaf.largest = std::max(leaf.largest, memory);
  if (held != (app.memory > 0)) count_holder(app, held ? -1 : 1);
}

[[gnu::noinline]] void Holdings::count_holder(const App& app, int change) {
  User& user = *app.user;
  std::vector<User*>& users = user.leaf->users;
  if (user.applications == 0) {
    user.position = users.size();
    users.push_back(&user);
  }
  for (Sum* sum : {static_cast<Sum*>(&user), static_cast<Sum*>(user.leaf)}) {
    sum->applications += change;
    if ((sum->holders[app.priority] += change) == 0) sum->holders.erase(app.priority);
  }
  if (user.applications > 0) return;
  users.back()->position = user.position;
  users[user.position] = users.back();
  users.pop_back();
}

bool Holdings::has_greater_user(AppId app, Amount needed, double least_share, Amount guarantee) const {
  const User& user = *apps_[index_of(app)].user;
  const Leaf& leaf = *user.leaf;
  const auto users = static_cast<double>(leaf.users.size() + (user.applications == 0 ? 1 : 0));
  const double limit =
      static_cast<double>(std::max(leaf.memory, guarantee)) * std::max(1 / users, least_share);
  if (static_cast<double>(user.memory + needed) > limit) return false;
  // If the limit is the average, someone is above it.
  if (1 / users >= least_share && leaf.memory >= guarantee) return true;
  return std::ranges::any_of(std::span(leaf.users).first(std::min(leaf.users.size(), kUsersSearched)),
                             [&](const User* other) { return static_cast<double>(other->memory) > limit; });
}

bool Holdings::has_lower_priority(AppId id, bool of_own_user) const {
  const App& app = apps_[index_of(id)];
  const std::map<int, int>& holders = of_own_user ? app.user->holders : app.leaf->holders;
  return !holders.empty() && holders.begin()->first < app.priority;
}

bool Holdings::is_below_fair_share(AppId id, Amount needed) const {
  const App& app = apps_[index_of(id)];
  const int applications = app.user->applications + (app.memory == 0 ? 1 : 0);
  return app.memory + needed <= app.user->memory / applications;
}

}  // namespace capsched::sim
