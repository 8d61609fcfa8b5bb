// The queue tree as one table for each label.
#pragma once

#include "cli/context.hpp"

namespace capsched::cli {

// The cells that the report shares.
[[nodiscard]] std::string typed_capacity(const Queue& queue, std::string_view label);
/// An amount or, without a cluster, a percentage or "?".
[[nodiscard]] std::string figure_text(const Context& context, QueueId queue, LabelId label, std::size_t type,
                                      bool of_max);

/// Shows `focus` with its ancestors and descendants: amounts if there is a cluster, shares if not.
void print_queue_tables(const Context& context, QueueId focus);

/// Whether the label is known to be non-exclusive.
[[nodiscard]] bool is_lent(const Context& context, LabelId label);

}  // namespace capsched::cli
