// The indexed allocator, as a Model.
#pragma once

#include <memory>

#include "allocator/base/model.hpp"

namespace capsched::alloc {

[[nodiscard]] std::unique_ptr<Model> make_indexed_model(const AllocatorSettings& settings);

}  // namespace capsched::alloc
