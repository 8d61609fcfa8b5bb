// One round of preemption.
#pragma once

#include "allocator/books.hpp"
#include "capsched/preemption.hpp"
#include "capsched/result.hpp"

namespace capsched::alloc {

Result<void> validate(const Books& books, const PreemptionSettings& settings);
PreemptionRound preempt(Books& books, Millis now, const PreemptionSettings& settings);

}  // namespace capsched::alloc
