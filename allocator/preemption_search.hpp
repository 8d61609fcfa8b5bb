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
  std::optional<Eviction> find(Ask& ask, Donors& donors);

 private:
  /// What is known for asks of one shape that have the same victims to choose from.
  struct Progress {
    bool hopeless = false;
    std::vector<const App*> apps;  ///< that may give

    // A single container first tries the nodes of these victims, from the last, and then those of the next
    // app.
    std::vector<Slot> victims;
    std::size_t next_app = 0;
    int misses_left = 100;  ///< about the cost of ranking all nodes; each hit earns another

    /// Then it tries all that are worth it, the best first.
    std::optional<std::vector<Node*>> nodes;
    std::size_t tried = 0;  ///< it counts through them at the least harm, then through them at the next
  };

  std::optional<Eviction> settle_on(std::vector<Node*> nodes, Harm harm, std::span<const Slot> likely = {});
  std::optional<Eviction> follow_best_victims(Donors& donors, Progress& progress);
  std::optional<Eviction> find_one(const Ask& ask, Donors& donors, Progress& progress);
  std::optional<Eviction> find_gang(const Ask& ask, Harm worst);
  std::vector<Node*> gang_nodes_among(const Ask& ask, const std::vector<Node*>& nodes, Harm harm);

  Books& books_;
  Trial& trial_;
  std::map<std::pair<Donors::Kind, std::vector<std::int64_t>>, Progress> progress_;
};

}  // namespace capsched::alloc
