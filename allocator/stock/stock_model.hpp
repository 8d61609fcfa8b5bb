// The model of Hadoop's own Capacity Scheduler, which AllocatorSettings::predicts_hadoop selects.
#pragma once

#include <memory>

#include "allocator/base/model.hpp"

namespace capsched::stock {

[[nodiscard]] std::unique_ptr<alloc::Model> make_stock_model(const AllocatorSettings& settings);

}  // namespace capsched::stock
