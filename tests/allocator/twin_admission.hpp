// The twin's admission of gangs, and its placement of their AMs.
#pragma once

#include "tests/allocator/twin.hpp"

namespace capsched::test {

/// Admits the applications that can be.
void twin_admit(World& world);
/// Call it before the application is removed.
void follow_departure(World& world, const World::App& app);

/// Whether it is the AM of an application whose gangs have yet to start, and could.
bool is_am_of_waiting_gang(const World& world, const Contender& who);
/// Whether such an AM on that node would leave no domain for a gang that had one.
bool is_in_the_way(const World& world, const Contender& who, NodeId node);

}  // namespace capsched::test
