// A page's queues, and their figures on each label.
#pragma once

#include "commands/report.hpp"
#include "render/derivation.hpp"
#include "render/html/page_writer.hpp"

namespace capsched::render {

/// Those that have figures or, in a rejected tree, keys.
[[nodiscard]] std::vector<std::string> labels_of(const commands::ReportResult& report);

/// The fields `labels`, `tree` and, for a change, `before`. A rejected tree may be incomplete.
void write_trees(PageWriter& out, const commands::ReportResult& report);

enum class Derivations : std::uint8_t { kNone, kOfAllQueues };

/// A Sheet. Of a rejected tree it has only the capacities as typed.
void write_sheet(PageWriter& out, const commands::ReportResult& report, const std::string& label,
                 Derivations derivations);

/// An array, with the explanations of each queue's limits.
void write_limits(PageWriter& out, const Checked& checked);

/// An array of Explanation.
void write_explanations(PageWriter& out, const std::vector<Explanation>& explanations);

/// Of an accepted configuration, if its cluster has that label.
[[nodiscard]] std::optional<LabelId> label_in(const Checked& checked, std::string_view name);

}  // namespace capsched::render
