// The kinds of value that cluster files and workload files share. Each reader throws InputError.
#pragma once

#include <string>
#include <string_view>

#include "capsched/node_state.hpp"
#include "capsched/resources.hpp"
#include "core/json_reader.hpp"
#include "core/limits.hpp"
#include "core/resource_types.hpp"

namespace capsched {

/// An object of amounts by resource name. Types that it leaves out are 0.
[[nodiscard]] Resources read_resources(const JsonValue& amounts, const ResourceTypes& types);

[[nodiscard]] NodeState read_node_state(const JsonValue& state);

[[nodiscard]] std::string_view read_name(const JsonValue& name, std::size_t most_bytes = limits::kNameBytes);

/// With one slash before each part. As in Hadoop, the first slash may be left out.
[[nodiscard]] std::string read_rack(const JsonValue& rack);

/// The end of a message about whatever adds one node or label too many.
[[nodiscard]] std::string past_limit(std::size_t limit, std::string_view what);

/// A fix for the name of a resource that the configuration does not declare.
[[nodiscard]] std::string suggest_resource(std::string_view name, const ResourceTypes& types);

}  // namespace capsched
