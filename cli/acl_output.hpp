// Who may submit to and administer each queue, for show --acls.
#pragma once

#include "core/json_writer.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::cli {

/// Both cover `focus` and the queues below it.
void print_acls(const QueueTree& tree, QueueId focus);
/// The fields `aclsEnabled`, unless that is unknown, and `acls`.
void write_acls(JsonWriter& json, const QueueTree& tree, QueueId focus);

}  // namespace capsched::cli
