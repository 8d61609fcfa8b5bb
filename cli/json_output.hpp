// The parts that the commands' JSON results share.
#pragma once

#include "cli/context.hpp"
#include "core/json_writer.hpp"

namespace capsched::cli {

/// Opens the result, with `hadoop`, `verdict` and `diagnostics`. The caller adds its fields and closes it.
void begin_result(JsonWriter& json, HadoopVersion version, const Diagnostics& diagnostics);

void write_diagnostics(JsonWriter& json, const Diagnostics& diagnostics);

/// An object with every resource type.
void write_resources(JsonWriter& json, const ResourceTypes& types, const Resources& resources);

/// The field `queues`.
void write_queues(JsonWriter& json, const QueueTree& tree, const Resolution& resolution);
void write_queues(JsonWriter& json, const QueueTree& tree, const Shares& shares);

}  // namespace capsched::cli
