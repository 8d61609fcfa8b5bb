// The wording that several formats share.
#pragma once

#include <string>
#include <string_view>

#include "commands/report.hpp"
#include "engine/placement/submission.hpp"
#include "render/style.hpp"

namespace capsched::render {

inline constexpr std::string_view kAboutShares =
    "Percentages are shares of the label's nodes, and ? depends on their size. For amounts, add --cluster "
    "FILE or --nodes 40x256Gi/64.";

[[nodiscard]] std::string_view name_of(Severity severity);
/// "FILE:LINE", or the file alone.
[[nodiscard]] std::string describe_place(const SourceLocation& where);
/// With one note for each cause, however many queues it shows in.
[[nodiscard]] Diagnostics for_reading(const Diagnostics& diagnostics);
/// Notes are left out unless the style asks for them; those that qualify the figures always show.
[[nodiscard]] bool is_shown(const Diagnostic& diagnostic, const Style& style);

/// The last line of a command: whether Hadoop starts, and the counts.
[[nodiscard]] std::string verdict_line(const commands::Verdict& verdict, const Style& style);
/// The same for a refresh.
[[nodiscard]] std::string verdict_line(const commands::Verdict& verdict,
                                       const commands::Comparison& comparison, const Style& style);
[[nodiscard]] std::string verdict_line(const commands::ReportResult& report, const Style& style);
/// What goes in front of a verdict that holds only under a scheduler that the site does not run.
[[nodiscard]] std::string proviso(const Diagnostics& diagnostics);

[[nodiscard]] std::string typed_capacity(const Queue& queue, std::string_view label);
/// Of the queue's guarantee, or of its maximum.
[[nodiscard]] Basis basis_of(const Checked& checked, QueueId queue, LabelId label, std::size_t type,
                             bool of_max);
/// An amount or, without a cluster, a percentage or "?".
[[nodiscard]] std::string figure_text(const Checked& checked, QueueId queue, LabelId label, std::size_t type,
                                      bool of_max);
/// Whether the label is known to be non-exclusive.
[[nodiscard]] bool is_non_exclusive(const Checked& checked, LabelId label);

[[nodiscard]] std::string_view heading_of(const diff::Change& change);
[[nodiscard]] std::string subject_of(const diff::Change& change);
/// That of the resource that moves most, among those that the calculator counts; then the remark.
[[nodiscard]] std::string relative_change(const diff::Change& change);
/// "-25%" for -0.25, and "" for 0.
[[nodiscard]] std::string describe_ratio(double relative);

/// Such as "running" or "waiting".
[[nodiscard]] std::string_view state_of(const sim::AppOutcome& app);
[[nodiscard]] std::string_view stage_of(const Step& step);

}  // namespace capsched::render
