// The queue tree as one table for each label.
#pragma once

#include "analysis/check.hpp"
#include "render/text/printer.hpp"

namespace capsched::render {

/// Shows `focus` with its ancestors and descendants: amounts if there is a cluster, shares if not.
void print_queue_tables(Printer& out, const Checked& checked, QueueId focus);

}  // namespace capsched::render
