// What the workbench's fields and sliders stand for, so that the page needs to know no key or syntax.
#pragma once

#include "analysis/check.hpp"
#include "render/html/page_writer.hpp"

namespace capsched::workbench {

/// The fields `capacityKey`, which follows a queue's path, and `capacities`, by queue.
void write_capacity_controls(render::PageWriter& out, const Checked& checked, const std::string& label);

/// The field `settings`: the keys that are most often set on such a queue.
void write_settings(render::PageWriter& out, const QueueTree& tree, const Queue& queue,
                    const std::string& label);

}  // namespace capsched::workbench
