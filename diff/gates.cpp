#include "diff/gates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "config/java_values.hpp"
#include "config/keys.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/capacity_checks.hpp"

namespace capsched::diff {
namespace {

/// Hadoop's floats and its rounding down to whole MB must not tip a loss of exactly the limit over it.
bool loses_more(const Movement& movement, double most) {
  const auto before = static_cast<double>(movement.before.value);
  const double slack = before * 1e-6 + (movement.resource == "memory-mb" ? 1 : 0);
  return before - static_cast<double>(movement.after.value) > before * most + slack;
}

SourceLocation locate_capacity(const QueueTree& tree, const std::string& path, const std::string& label) {
  const auto found = tree.by_path.find(path);
  if (found == tree.by_path.end()) return {tree.configuration->scheduler_file};
  return tree.locate(tree[found->second], name_of(Key::kCapacity), label);
}

}  // namespace

double parse_loss(std::string_view text) {
  std::string_view number = trim(text);
  if (number.ends_with('%')) number.remove_suffix(1);
  const bool plain = number.find_first_not_of("0123456789.") == std::string_view::npos;
  const std::optional<double> percent = plain ? java::parse_double(number) : std::nullopt;
  if (!percent || *percent > 100) {
    throw InputError(code::kBadInput, {},
                     fmt::format("--max-loss {} is not a percentage from 0 to 100", quote(text)),
                     "write it like 10%");
  }
  return *percent / 100;
}

Diagnostics excessive_losses(std::span<const Change> changes, double most, const QueueTree& after) {
  Diagnostics found;
  for (const Change& change : changes) {
    if (change.kind != ChangeKind::kGuarantee) continue;
    const std::string label = change.label.value_or("");
    double worst = 0;
    for (const Movement& movement : change.movements) {
      if (!movement.counted) continue;
      if (!movement.comparable()) {
        throw InputError(code::kBadInput, {},
                         fmt::format("--max-loss needs a cluster here: what {} loses{} depends on its size",
                                     change.queue, on_label(label)),
                         "add --cluster FILE or --nodes 40x256Gi/64");
      }
      if (loses_more(movement, most)) worst = std::max(worst, -movement.relative().value_or(0));
    }
    if (worst == 0) continue;
    found.push_back(
        {Severity::kWarning, std::string(code::kGuaranteeLoss),
         fmt::format("{} loses {}% of its guarantee{}, more than --max-loss {}%: from {} to {}", change.queue,
                     decimal(worst * 100), on_label(label), decimal(most * 100), change.before, change.after),
         fmt::format("if that is meant, add --ignore {}:{}", code::kGuaranteeLoss, change.queue),
         locate_capacity(after, change.queue, label), change.queue, label, true});
  }
  return found;
}

void demote_known_warnings(Diagnostics& diagnostics, const Diagnostics& earlier) {
  // Not the message or the line: figures and places move while the mistake stays the same.
  const auto identity = [](const Diagnostic& d) { return std::tuple(d.code, d.queue, d.label, d.where.key); };
  std::multiset<std::tuple<std::string, std::string, std::string, std::string>> known;
  for (const Diagnostic& diagnostic : earlier) {
    if (diagnostic.severity == Severity::kWarning) known.insert(identity(diagnostic));
  }
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::kWarning || known.extract(identity(diagnostic)).empty()) continue;
    diagnostic.severity = Severity::kNote;
    diagnostic.message += " (a warning before this change too)";
  }
}

}  // namespace capsched::diff
