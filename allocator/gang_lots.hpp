// Where gangs that cannot start wait, grouped so that one test speaks for many.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "allocator/containers.hpp"
#include "allocator/ranking.hpp"
#include "core/amounts.hpp"

namespace capsched::alloc {

/// What decides how many of a gang's containers fit where.
struct GangShape {
  [[nodiscard]] std::int64_t in_whole_parts(std::int64_t containers) const {
    return containers / part_size * part_size;
  }
  bool operator==(const GangShape&) const = default;

  Amounts size;
  std::int64_t part_size = 1;
  int part_tier = 0;
  std::set<std::string> blacklist;
};

/// How many containers of one shape fit where, and the gangs that wait for more, ranked by what they need.
struct GangWatch {
  GangShape shape;
  std::vector<std::int64_t> on_node;
  std::vector<std::int64_t> in_domain;  ///< above the parts' tier, only those in whole parts
  std::map<int, Ranking<Ask>> by_ceiling;
  std::map<std::size_t, Ranking<Ask>> by_domain;  ///< hard gangs that their running containers tie to one
};

/// They last no longer than the topology.
struct GangWatches {
  std::list<GangWatch> by_shape;
  std::vector<const Node*> changed;  ///< since the counts were updated
  std::vector<bool> listed;          ///< by node: whether it is in `changed`
};

/// Gangs of one user and container size that the user limit stops once `started` containers have.
struct UserLimitWatch {  // NOLINT(bugprone-exception-escape): see Ranking::Chunk.
  std::int64_t started = 0;
  Ranking<Ask> gangs;
};

}  // namespace capsched::alloc
