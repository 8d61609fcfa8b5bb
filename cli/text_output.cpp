#include "cli/text_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "config/codes.hpp"
#include "core/text.hpp"
#include "engine/capacity_checks.hpp"
#include "engine/codes.hpp"

namespace capsched::cli {
namespace {

constexpr std::size_t kShownOfRun = 3;

/// East Asian characters take two cells.
std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const char32_t c = take_character(text).value_or(0);
    width += (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) ? 2 : 1;
  }
  return width;
}

bool is_shown(const Diagnostic& diagnostic, const Options& options) {
  return diagnostic.severity != Severity::kNote || options.notes || diagnostic.code == code::kNodesLeftOut ||
         diagnostic.code == code::kModeOffClassPath || diagnostic.code == code::kOtherRelease ||
         diagnostic.code == code::kEnvironmentAssumed;
}

/// Hadoop gives these for each queue, so one cause can make hundreds.
bool comes_in_runs(const Diagnostic& diagnostic) {
  return diagnostic.code.starts_with("BRANCH_") || diagnostic.code == code::kQueueZeroResource ||
         diagnostic.code == code::kQueueOverutilized || diagnostic.code == code::kQueueExceedsMaxResource ||
         diagnostic.code == code::kQueueMaxResourceExceedsParent ||
         diagnostic.code == code::kQueueWithoutCapacity;
}

/// Of each code that comes in runs, the queues of the diagnostics that are shown.
std::map<std::string_view, std::vector<std::string>> find_runs(const Diagnostics& diagnostics,
                                                               const Options& options) {
  std::map<std::string_view, std::vector<std::string>> runs;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!options.notes && is_shown(diagnostic, options) && comes_in_runs(diagnostic))
      runs[diagnostic.code].push_back(diagnostic.queue + on_label(diagnostic.label));
  }
  std::erase_if(runs, [](const auto& run) { return run.second.size() <= kShownOfRun + 1; });
  return runs;
}

}  // namespace

std::string_view name_of(Severity severity) {
  return severity == Severity::kError ? "error" : severity == Severity::kWarning ? "warning" : "note";
}

void print_line(std::string_view text, std::FILE* to) {
  const std::string line = printable(text) + '\n';
  std::fwrite(line.data(), 1, line.size(), to);
}

void print_diagnostic(const Diagnostic& diagnostic, std::FILE* to) {
  const SourceLocation& where = diagnostic.where;
  std::string place = where.file.empty() ? "capsched" : where.file;
  if (where.line > 0) place += fmt::format(":{}", where.line);
  print_line(fmt::format("{}: {}: {} [{}]", place, name_of(diagnostic.severity), diagnostic.message,
                         diagnostic.code),
             to);
  if (!where.key.empty()) print_line("  key: " + where.key, to);
  if (!diagnostic.fix.empty()) print_line("  fix: " + diagnostic.fix, to);
}

void print_diagnostics(const Diagnostics& diagnostics, const Options& options) {
  const auto runs = find_runs(diagnostics, options);
  std::map<std::string_view, std::size_t> seen;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!is_shown(diagnostic, options)) continue;
    const auto run = runs.find(diagnostic.code);
    const std::size_t position = run == runs.end() ? 0 : ++seen[diagnostic.code];
    if (position > kShownOfRun) continue;
    print_diagnostic(diagnostic);
    if (position == kShownOfRun) {
      const std::span<const std::string> rest = std::span(run->second).subspan(kShownOfRun);
      print_line(fmt::format("  {} more of this code, which --notes shows: {}", rest.size(), list_of(rest)));
    }
    print_line();
  }
}

std::string count_diagnostics(const Diagnostics& diagnostics, const Options& options) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
    const auto count = std::ranges::count(diagnostics, severity, &Diagnostic::severity);
    if (count > 0) counts.push_back(count_of(count, name_of(severity)));
  }
  const bool all_shown = std::ranges::all_of(
      diagnostics, [&](const Diagnostic& diagnostic) { return is_shown(diagnostic, options); });
  return counts.empty() ? "no problems"
                        : fmt::format("{}{}", fmt::join(counts, ", "), all_shown ? "" : " (see --notes)");
}

void print_verdict(const Diagnostics& diagnostics, const Options& options) {
  const bool rejected = has_errors(diagnostics);
  print_line(fmt::format("{}: Hadoop {} {} with this configuration; {}.", rejected ? "Rejected" : "Accepted",
                         name_of(options.version()), rejected ? "will not start" : "starts",
                         count_diagnostics(diagnostics, options)));
}

void Table::add_column(std::string_view heading, Align align) {
  rows_.front().push_back(printable(heading));
  aligns_.push_back(align);
}

void Table::add_row(std::vector<std::string> cells) {
  cells.resize(aligns_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

void Table::print() const {
  // One very long cell overflows its own row rather than widening all.
  constexpr std::size_t kWidest = 80;
  std::vector<std::size_t> widths(aligns_.size());
  for (const std::vector<std::string>& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], std::min(kWidest, width_of(row[column])));
  }
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - std::min(widths[column], width_of(row[column])), ' ');
      line += aligns_[column] == Align::kLeft ? row[column] + padding : padding + row[column];
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    print_line(line);
  }
}

}  // namespace capsched::cli
