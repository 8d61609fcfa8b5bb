// Recounts the books from the containers and asks, and checks the indexes against them.
#pragma once

#include <string>
#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// One line per fault. The books must have been refreshed, and unblocked work woken.
std::vector<std::string> find_faults(const Books& books);

}  // namespace capsched::alloc
