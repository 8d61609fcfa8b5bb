#include <algorithm>
#include <span>

#include "render/text/text.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

using diff::Change;

constexpr std::size_t kRowsOfAKind = 15;

void print_changes(Printer& out, const commands::Comparison& result, bool takes_steps) {
  if (result.changes.empty()) return;
  if (takes_steps) out.paragraph("After the steps below:");
  for (auto first = result.changes.begin(); first != result.changes.end();) {
    const auto last = std::ranges::upper_bound(result.changes, first->kind, {}, &Change::kind);
    print_changes_of_a_kind(out, {first, last});
    first = last;
  }
  const bool indirect = std::ranges::any_of(result.changes, &Change::indirect);
  if (indirect) out.line("* Its own keys did not change.");
  if (result.before.shares) out.line(kAboutShares);
  if (indirect || result.before.shares) out.line();
}

}  // namespace

void print_changes_of_a_kind(Printer& out, std::span<const Change> changes) {
  Table table({std::string(heading_of(changes.front())), "BEFORE", "AFTER"}, {""});
  const std::size_t shown = out.style.all_changes ? changes.size() : std::min(changes.size(), kRowsOfAKind);
  for (const Change& change : changes.first(shown))
    table.add_row({subject_of(change), change.before, change.after, relative_change(change)});
  out.lines(table.lines());
  if (shown < changes.size()) out.line("and {} more (see --all)", changes.size() - shown);
  out.line();
}

void print_steps(Printer& out, const std::vector<diff::Step>& steps) {
  if (steps.empty()) return;
  out.line("Steps:");
  for (std::size_t index = 0; index < steps.size(); ++index) {
    out.line("  {}. {}", index + 1, steps[index].text);
    for (const auto& [key, value] : steps[index].settings) out.line("       {} = {}", key, value);
  }
  out.line();
}

void print(Printer& out, const commands::Verdict& verdict, const commands::Comparison& comparison) {
  print(out, verdict.diagnostics);
  print_steps(out, comparison.rollout.steps);
  out.line(verdict_line(verdict, comparison, out.style));
  print_policy(out, verdict);
}

void print(Printer& out, const commands::DiffResult& result) {
  print_changes(out, result.comparison, !result.verdict.is_accepted());
  print(out, result.verdict, result.comparison);
}

}  // namespace capsched::render
