// Writes down what the host has said and confirmed.
#pragma once

#include "allocator/books.hpp"

namespace capsched::alloc {

AllocatorSnapshot take_snapshot(const Books& books);

}  // namespace capsched::alloc
