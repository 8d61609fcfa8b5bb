// Settings that change none of our figures, but that stop Hadoop if they are wrong.
#pragma once

#include "config/key_reader.hpp"

namespace capsched {

/// `all` stands at the top of the keys.
void check_scheduler_keys(const KeyReader& all);

/// A multi-node-sorting.policy must name a policy that has a class. `scheduler` stands at
/// yarn.scheduler.capacity.
void check_node_order(const KeyReader& scheduler, const Value& policy);

}  // namespace capsched
