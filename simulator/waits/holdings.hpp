// The memory that each application, each user in a leaf and each leaf holds, over all labels. It shows
// whether preemption within a leaf would have anyone to take from.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched::sim {

class Holdings {
 public:
  /// Ids count up from 0.
  void accept(AppId app, const std::string& leaf, const std::string& user, int priority);
  /// `memory` is negative for a container that ends.
  void add(AppId id, Amount memory) {
    changes_[uncounted_] = {id, memory};
    if (++uncounted_ == changes_.size()) catch_up();
  }
  /// Call it before the questions below. Changes are counted in batches, where their cache misses overlap.
  void catch_up();

  /// Whether another user of its leaf is above an equal share, of at least `least_share` (0 to 1) of the
  /// leaf, while the application's own user stays within that with `needed` more.
  [[nodiscard]] bool has_greater_user(AppId app, Amount needed, double least_share, Amount guarantee) const;
  /// Whether an application of lower priority holds something: of any user of its leaf, or of its own.
  [[nodiscard]] bool has_lower_priority(AppId id, bool of_own_user) const;
  /// Whether it stays within an equal part of what its user holds in the leaf, with `needed` more.
  [[nodiscard]] bool is_below_fair_share(AppId id, Amount needed) const;
  /// It changes with each container that the application gets.
  [[nodiscard]] std::uint32_t starts(AppId app) const { return apps_[index_of(app)].starts; }
  /// What the application's user holds in its leaf.
  [[nodiscard]] Amount of_user(AppId app) const { return apps_[index_of(app)].user->memory; }
  /// Of the containers that the leaf has ever had.
  [[nodiscard]] Amount largest_container(const std::string& leaf) const { return leaves_.at(leaf).largest; }

 private:
  struct Sum {
    Amount memory = 0;
    Amount largest = 0;          ///< of its containers so far; kept only for a leaf
    std::map<int, int> holders;  ///< by priority, how many applications hold something
    int applications = 0;        ///< the sum of those
  };
  struct User;
  struct Leaf : Sum {
    std::vector<User*> users;  ///< those that hold something
    std::unordered_map<std::string, User*> by_name;
  };
  struct User : Sum {
    Leaf* leaf = nullptr;
    std::size_t position = 0;  ///< in its leaf's `users`, while it is there
  };
  struct App {
    Amount memory = 0;
    User* user = nullptr;
    Leaf* leaf = nullptr;
    int priority = 0;
    std::uint32_t starts = 0;
  };

  void count(AppId id, Amount memory);
  static void count_holder(const App& app, int change);

  std::unordered_map<std::string, Leaf> leaves_;
  std::array<std::pair<AppId, Amount>, 256> changes_;
  std::size_t uncounted_ = 0;  ///< the first so many of those
  std::deque<User> users_;
  std::vector<App> apps_;  ///< by AppId
};

}  // namespace capsched::sim
