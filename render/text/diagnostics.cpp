#include <array>
#include <map>

#include "core/text.hpp"
#include "engine/queues/codes.hpp"
#include "render/goal_words.hpp"
#include "render/text/text.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

constexpr std::size_t kShownOfRun = 3;

constexpr std::string_view kBold = "1";
/// By Severity.
constexpr std::array<std::string_view, 3> kColours{"1;31", "1;35", "1;36"};

/// Hadoop gives these for each queue, so one cause can make hundreds.
bool comes_in_runs(const Diagnostic& diagnostic) {
  return diagnostic.code.starts_with("BRANCH_") || diagnostic.code == code::kQueueZeroResource ||
         diagnostic.code == code::kQueueOverutilized || diagnostic.code == code::kQueueExceedsMaxResource ||
         diagnostic.code == code::kQueueMaxResourceExceedsParent ||
         diagnostic.code == code::kQueueWithoutCapacity;
}

/// Of each code that comes in runs, the queues of the diagnostics that are shown.
std::map<std::string_view, std::vector<std::string>> find_runs(const Diagnostics& diagnostics,
                                                               const Style& style) {
  std::map<std::string_view, std::vector<std::string>> runs;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!style.notes && is_shown(diagnostic, style) && comes_in_runs(diagnostic))
      runs[diagnostic.code].push_back(diagnostic.queue + on_label(diagnostic.label));
  }
  std::erase_if(runs, [](const auto& run) { return run.second.size() <= kShownOfRun + 1; });
  return runs;
}

}  // namespace

void print(Printer& out, const Diagnostic& found) {
  const Diagnostic diagnostic = out.style.typed_urls.masked(found);
  const auto paint = [in_colour = out.style.colour](std::string_view colour, const std::string& text) {
    return in_colour ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : text;
  };
  const std::string_view colour = kColours.at(static_cast<std::size_t>(diagnostic.severity));
  const SourceLocation& where = diagnostic.where;
  std::string text =
      fmt::format("{} {} {} [{}]\n",
                  paint(kBold, (where.file.empty() ? "capsched" : printable(describe_place(where))) + ":"),
                  paint(colour, fmt::format("{}:", name_of(diagnostic.severity))),
                  printable(diagnostic.message), diagnostic.code);
  const auto add_excerpt = [&](const SourceLocation& place) {
    bool shows_key = place.key.empty();
    for (const SourceLine& line : out.excerpts.of(place)) {
      text += fmt::format("{:>5} | {}{}{}\n", line.number, line.before, line.marked, line.after);
      if (line.marked.empty()) continue;
      text += fmt::format("      | {}{}\n", std::string(width_of(line.before), ' '),
                          paint(colour, "^" + std::string(width_of(line.marked) - 1, '~')));
      shows_key = true;
    }
    if (!shows_key)
      text += "  key: " + printable(place.key) +
              (&place != &where && place.line == 0 ? ", which is not set\n" : "\n");
  };
  add_excerpt(where);
  if (diagnostic.cause.line > 0)
    text += fmt::format("  {} {}\n", paint(kBold, "at fault:"), printable(describe_place(diagnostic.cause)));
  add_excerpt(diagnostic.cause);
  if (!diagnostic.fix.empty())
    text += fmt::format("  {} {}\n", paint(kBold, "fix:"), printable(diagnostic.fix));
  out.unescaped(text);
}

void print(Printer& out, const Diagnostics& found) {
  const Diagnostics diagnostics = for_reading(found);
  const auto runs = find_runs(diagnostics, out.style);
  std::map<std::string_view, std::size_t> seen;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!is_shown(diagnostic, out.style)) continue;
    const auto run = runs.find(diagnostic.code);
    const std::size_t position = run == runs.end() ? 0 : ++seen[diagnostic.code];
    if (position > kShownOfRun) continue;
    print(out, diagnostic);
    if (position == kShownOfRun) {
      const std::span<const std::string> rest = std::span(run->second).subspan(kShownOfRun);
      out.line("  {} more of this code, which --notes shows: {}", rest.size(), list_of(rest));
    }
    out.line();
  }
}

void print(Printer& out, const commands::Verdict& verdict) {
  print(out, verdict.diagnostics);
  out.line(verdict_line(verdict, out.style));
  print_policy(out, verdict);
}

void print_policy(Printer& out, const commands::Verdict& verdict) {
  if (const std::string line = policy_line(verdict); !line.empty()) out.line(line);
}

}  // namespace capsched::render
