#include "config/gaps.hpp"
#include "render/text/text.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

void print_trace(Printer& out, const QueueTree& tree, const std::vector<Step>& steps) {
  if (tree.placement.rules.empty()) out.line("rules    there are none");
  for (const Step& step : steps) {
    out.line(step.rule ? fmt::format("rule {:<3} {}: {}", *step.rule + 1,
                                     tree.placement.rules[*step.rule].text, step.outcome)
                       : fmt::format("{:<8} {}", stage_of(step), step.outcome));
  }
  out.line();
}

}  // namespace

/// The file's other warnings are for `check`, unless --strict makes them count.
void print(Printer& out, const commands::PlaceResult& result) {
  if (!result.answer) return print(out, result.verdict);
  const Checked& checked = result.checked;
  const commands::PlaceAnswer& answer = *result.answer;
  const Placement& placement = answer.placement;
  print_trace(out, checked.tree, answer.steps);
  if (!answer.created.empty()) print_queue_tables(out, checked, placement.leaf);
  if (result.strict || out.style.notes) {
    print(out, result.verdict.diagnostics);
  } else if (placement.refusal) {
    print(out, Diagnostics{*placement.refusal});
  }
  for (const Diagnostic& found : result.verdict.diagnostics) {
    const bool is_caveat = found.code == code::kVendorBuild || found.code == code::kReleaseNotCovered;
    if (is_caveat && !result.strict && !out.style.notes) print(out, Diagnostics{found});
  }
  if (!checked.tree.placement.rules_complete)
    out.line("Some rules are in a class or a file that capsched cannot read, and were not tried.");
  if (lacks_site(*checked.tree.configuration))
    out.line(
        "The ResourceManager's site files are unknown, and so are any rules or highest priority in them.");
  const std::string hadoop =
      fmt::format("{}Hadoop {}", proviso(result.verdict.diagnostics), name_of(result.verdict.hadoop));
  if (placement.refusal) return out.line(hadoop + " rejects this submission.");
  out.line("{} accepts it into {}{}{}.", hadoop, placement.path,
           placement.rule ? fmt::format(", by rule {}", *placement.rule + 1) : "",
           answer.knows_priority && placement.priority != 0
               ? fmt::format(", at priority {}", placement.priority)
               : "");
}

}  // namespace capsched::render
