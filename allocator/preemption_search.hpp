// Finds the nodes where evictions make an ask's next proposal fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "allocator/preemption_trial.hpp"

namespace capsched::alloc {

struct Eviction {
  std::vector<Node*> nodes;  ///< one for each container
  std::vector<Slot> victims;
};

/// One serves a whole round, and does not try again where a like ask has failed.
class VictimSearch {
 public:
  VictimSearch(Books& books, Trial& trial) : books_(books), trial_(trial) {}

  /// What it finds stays applied in the trial.
  std::optional<Eviction> find(Ask& ask);

 private:
  /// Sibling leaves have the same victims to choose from.
  using Likeness = std::pair<const QueueLane*, std::vector<std::int64_t>>;

  static Likeness likeness_of(const Ask& ask);
  const std::vector<Node*>& nodes_with_victims(const Ask& ask);
  std::optional<Eviction> settle_on(std::vector<Node*> nodes, Harm harm);
  std::optional<Eviction> find_one(const Ask& ask, std::size_t& tried);
  std::optional<Eviction> find_gang(const Ask& ask);
  std::vector<Node*> gang_nodes_among(const Ask& ask, const std::vector<Node*>& nodes, Harm harm);

  Books& books_;
  Trial& trial_;
  std::map<Likeness, std::vector<Node*>> nodes_;
  std::map<Likeness, std::size_t> tried_;
};

}  // namespace capsched::alloc
