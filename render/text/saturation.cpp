#include <fmt/core.h>

#include "core/text.hpp"
#include "render/text/simulate_parts.hpp"
#include "render/words.hpp"

namespace capsched::render {

void print_saturation(Printer& out, const commands::Saturation& saturation) {
  const auto& [checked, leaves, scheduler] = saturation;
  const ResourceTypes& types = checked.tree.settings.types;
  for (auto held = leaves.begin(); held != leaves.end();) {
    const LabelId label = held->label;
    Table table({"QUEUE"}, {"ALONE", "ONE USER ALONE", "ALL BUSY", "ONE USER IN EACH"});
    for (; held != leaves.end() && held->label == label; ++held) {
      table.add_row({checked.tree[held->leaf].path, types.describe(held->alone),
                     types.describe(held->user_alone), types.describe(held->busy),
                     types.describe(held->user_busy)});
    }
    out.line("The most that each leaf gets{}, with {} users or with one",
             on_label(checked.figures().labels[index_of(label)].name), commands::SaturatedLeaf::kManyUsers);
    out.lines(table.lines());
    if (is_non_exclusive(checked, label))
      out.line("Requests without a label may get more: borrowing a non-exclusive label ignores its maximum.");
    out.line();
  }
}

}  // namespace capsched::render
