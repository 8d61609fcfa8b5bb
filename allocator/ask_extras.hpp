// The parts of an ask that most asks do without.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "allocator/containers.hpp"
#include "allocator/ranking.hpp"
#include "capsched/allocator_types.hpp"

namespace capsched::alloc {

/// The counts that a proposal has met. A node may change its name or rack before that is settled.
struct Match {
  Locality locality = Locality::kAnywhere;
  std::string node;
  std::string rack;
};

struct Preferred {
  Preferences left;             ///< the host's counts less the open proposals, so some may be negative
  std::map<Slot, Match> open;   ///< by unsettled proposal
  std::optional<Millis> since;  ///< when it first missed
  std::int64_t since_turn = 0;  ///< its label's `turns` at that time
  std::int64_t misses = 0;      ///< reports that it has been offered before that; see reporting.hpp
  std::int64_t run = 0;         ///< containers in its racks since any node would have done
  Seat timer;                   ///< in Books::delays
};

/// Of an ask that has been starved. It lasts while the ask has something pending.
struct Holding {
  std::vector<Node*> nodes;  ///< held for it, the oldest first
  std::int64_t width = 1;    ///< how many may be; each hold that works earns one more
  int lapses = 0;
  std::set<NodeId> lapsed;  ///< these are tried last
  Millis rest_until = std::numeric_limits<Millis>::min();
};

}  // namespace capsched::alloc
