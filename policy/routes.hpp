// The submissions by which one user could reach a queue.
//
// A submitter chooses the queue to ask for, the application's name and its priority. There are endless
// choices, but Hadoop only compares them with the configuration's own words, or makes them part of a path. So
// those words, the parts of the path and one other name stand for all.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/placement/place.hpp"
#include "policy/queue_scope.hpp"

namespace capsched::policy {

struct Route {
  Submission submission;
  Placement placement;
};

class Routes {
 public:
  /// Both must outlive it. `figures` are the tree's.
  Routes(const QueueTree& tree, const Resolution& figures, const Who& who);

  /// What becomes of one submission on an idle cluster. Without a priority it gets the queue's default.
  [[nodiscard]] Route submit(const std::string& queue, const std::string& name,
                             std::optional<int> priority = std::nullopt) const;
  /// The names that could take an application to that leaf, or away from it. The first is YARN's default.
  [[nodiscard]] std::vector<std::string> names_for(const std::string& leaf) const;
  /// One that is accepted, and lands where `is_wanted` says. `leaf` is the one to aim at; it need not exist.
  [[nodiscard]] std::optional<Route> find(const std::string& leaf,
                                          const std::function<bool(const std::string&)>& is_wanted) const;

  [[nodiscard]] const Submission& plain() const { return plain_; }

 private:
  [[nodiscard]] std::vector<std::string> pieces_of(const std::string& leaf) const;

  const QueueTree& tree_;
  const Resolution& figures_;
  Submission plain_;
  std::vector<std::string> matched_names_;  ///< that rules compare an application's name with
  bool names_make_paths_ = false;
  bool cuts_words_ = false;  ///< a variable may be only a piece of a queue's name
};

}  // namespace capsched::policy
