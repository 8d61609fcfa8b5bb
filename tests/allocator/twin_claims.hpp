// The twin's account of the room that preemption holds. It takes the placements from the allocator's rounds,
// which preemption_judge.hpp judges, and decides when each starts and what it keeps from others.
#pragma once

#include <optional>

#include "capsched/preemption.hpp"
#include "tests/allocator/twin.hpp"

namespace capsched::test {

/// `world` is without the containers that the round has killed.
void follow_round(const World& world, Memory& memory, const PreemptionRound& round);

/// The next claim that starts. With none left, the others keep their room again.
std::optional<Memory::Claim> next_claim(const World& world, Memory& memory);

/// The host has rejected the proposal that this claim became.
void reopen_claim(const World& world, Memory& memory, Memory::Claim claim);

}  // namespace capsched::test
