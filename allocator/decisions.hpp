// Making proposals, and settling them.
#pragma once

#include <cstddef>
#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// The proposals of one call, and the storage that their spans point into.
struct Batch {
  std::vector<Proposal> proposals;
  std::vector<ProposedContainer> containers;
};

/// Refills `batch`. Returns false once nothing more fits.
bool decide(Books& books, std::size_t most, Batch& batch);

/// A proposal is known by the slot of its first container; kNoSlot if it is not open.
Slot find_proposal(const Books& books, ProposalId id);
/// Returns whether that lets the rest of a gang compete.
bool confirm(Books& books, Slot proposal);
void reject(Books& books, Slot proposal);
/// Undoes a proposal without holding it against its ask.
void withdraw(Books& books, Slot proposal);

}  // namespace capsched::alloc
