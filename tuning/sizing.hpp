// How many nodes it takes to meet the goals.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tuning/search.hpp"

namespace capsched::tuning {

/// No cluster is tried that has more than so many times the nodes.
inline constexpr std::size_t kMostGrowth = 8;

class Sizing {
 public:
  /// All must outlive it. A size must do on day 0, and on the schedule's unseen days.
  Sizing(const Problem& problem, const Subjects& subjects, const Schedule& schedule);

  /// Those of the given cluster that take containers.
  [[nodiscard]] std::size_t nodes() const { return order_.size(); }
  /// The given cluster with that many. Each kind of node, by label and size, keeps about its share.
  [[nodiscard]] Cluster cluster_of(std::size_t count) const;

  /// The fewest, from `least` on, with which the settings keep every rule and meet every goal. It halves the
  /// range, as if more nodes never did harm.
  [[nodiscard]] std::optional<std::size_t> fewest_for(const Settings& settings, std::size_t least = 0) const;
  /// Searches on ever smaller clusters, from the one that `settings` need. Returns the last that would do.
  [[nodiscard]] std::size_t shrink(Settings& settings, std::size_t fewest) const;
  [[nodiscard]] bool will_do(const Settings& settings, std::size_t count) const;

 private:
  [[nodiscard]] std::size_t narrow(const Settings& settings, std::size_t least, std::size_t enough) const;

  const Problem& problem_;
  const Subjects& subjects_;
  const Schedule& schedule_;
  Days days_;
  std::vector<std::size_t> order_;  ///< positions in the given cluster: a smaller one has the first so many
  std::size_t needed_ = 0;          ///< one of each kind, and those on which the workload starts
};

}  // namespace capsched::tuning
