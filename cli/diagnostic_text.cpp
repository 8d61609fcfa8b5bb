#include "cli/diagnostic_text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "analysis/edit/carried_keys.hpp"
#include "cli/source_lines.hpp"
#include "cli/text_output.hpp"
#include "cli/typed_urls.hpp"
#include "config/codes.hpp"
#include "config/formats/forms.hpp"
#include "core/text.hpp"
#include "engine/capacity/capacity_checks.hpp"
#include "engine/queues/codes.hpp"
#include "labels/cluster.hpp"
#include "rest/codes.hpp"

namespace capsched::cli {
namespace {

constexpr std::size_t kShownOfRun = 3;

constexpr std::string_view kBold = "1";
/// By Severity.
constexpr std::array<std::string_view, 3> kColours{"1;31", "1;35", "1;36"};

bool takes_colour(std::FILE* to) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return isatty(fileno(to)) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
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

bool is_shown(const Diagnostic& diagnostic, const Options& options) {
  constexpr std::array kAlwaysShown{code::kNodesLeftOut,       code::kModeOffClassPath, code::kOtherRelease,
                                    code::kEnvironmentAssumed, code::kInputForm,        code::kLiveSettings,
                                    code::kKeysLeftOut};
  return diagnostic.severity != Severity::kNote || options.notes ||
         std::ranges::count(kAlwaysShown, diagnostic.code) > 0;
}

void print_diagnostic(const Diagnostic& found, std::FILE* to) {
  const Diagnostic diagnostic = without_typed_secrets(found);
  const auto paint = [in_colour = takes_colour(to)](std::string_view colour, const std::string& text) {
    return in_colour ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : text;
  };
  const std::string_view colour = kColours.at(static_cast<std::size_t>(diagnostic.severity));
  const SourceLocation& where = diagnostic.where;
  std::string place = where.file.empty() ? "capsched" : printable(where.file);
  if (where.line > 0) place += fmt::format(":{}", where.line);
  std::string text = fmt::format("{} {} {} [{}]\n", paint(kBold, place + ":"),
                                 paint(colour, fmt::format("{}:", name_of(diagnostic.severity))),
                                 printable(diagnostic.message), diagnostic.code);
  bool shows_key = where.key.empty();
  for (const SourceLine& line : excerpt_of(where)) {
    text += fmt::format("{:>5} | {}{}{}\n", line.number, line.before, line.marked, line.after);
    if (line.marked.empty()) continue;
    text += fmt::format("      | {}{}\n", std::string(width_of(line.before), ' '),
                        paint(colour, "^" + std::string(width_of(line.marked) - 1, '~')));
    shows_key = true;
  }
  if (!shows_key) text += "  key: " + printable(where.key) + "\n";
  if (!diagnostic.fix.empty())
    text += fmt::format("  {} {}\n", paint(kBold, "fix:"), printable(diagnostic.fix));
  std::fwrite(text.data(), 1, text.size(), to);
}

void print_diagnostics(const Diagnostics& diagnostics, const Options& options, std::FILE* to) {
  const auto runs = find_runs(diagnostics, options);
  std::map<std::string_view, std::size_t> seen;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!is_shown(diagnostic, options)) continue;
    const auto run = runs.find(diagnostic.code);
    const std::size_t position = run == runs.end() ? 0 : ++seen[diagnostic.code];
    if (position > kShownOfRun) continue;
    print_diagnostic(diagnostic, to);
    if (position == kShownOfRun) {
      const std::span<const std::string> rest = std::span(run->second).subspan(kShownOfRun);
      print_line(fmt::format("  {} more of this code, which --notes shows: {}", rest.size(), list_of(rest)),
                 to);
    }
    print_line("", to);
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

std::string verdict_line(const Diagnostics& diagnostics, const Options& options) {
  const bool rejected = has_errors(diagnostics);
  return fmt::format("{}{}: Hadoop {} {} with this configuration; {}.", proviso(diagnostics),
                     rejected ? "Rejected" : "Accepted", name_of(options.version()),
                     rejected ? "will not start" : "starts", count_diagnostics(diagnostics, options));
}

std::string proviso(const Diagnostics& diagnostics) {
  const auto other = std::ranges::find(diagnostics, code::kOtherScheduler, &Diagnostic::code);
  return other == diagnostics.end() ? "" : fmt::format("Note that {}. If it were: ", other->message);
}

}  // namespace capsched::cli
