#include "analysis/diff/gates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "config/java_values.hpp"
#include "config/keys.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/capacity/exact_shares.hpp"
#include "engine/queues/codes.hpp"

namespace capsched::diff {
namespace {

/// What doubles can add to a loss of exactly the limit.
constexpr double kLossNoise = 1e-12;

/// One side's guarantees before rounding. A unit of a scarce resource can be a large part of a guarantee, so
/// no allowance on Hadoop's figures could tell rounding from a loss.
class UnroundedGuarantees {
 public:
  explicit UnroundedGuarantees(const Side& side) : side_(side) {}

  /// 0 if the queue, the label or the resource is missing.
  double of(const std::string& path, const std::string& label, const std::string& resource) {
    const std::optional<QueueId> queue = side_.queue(path);
    const std::optional<LabelId> on = side_.label(label);
    const std::optional<std::size_t> type = side_.tree.settings.types.find(resource);
    if (!queue || !on || !type) return 0;
    const auto [column, is_new] = columns_.try_emplace({*on, *type});
    if (is_new) column->second = unrounded_minimums(side_.tree, side_.figures, *on, *type);
    return column->second[index_of(*queue)];
  }

 private:
  const Side& side_;
  std::map<std::pair<LabelId, std::size_t>, std::vector<double>> columns_;  ///< by label and type
};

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

Diagnostics excessive_losses(std::span<const Change> changes, double most, const Side& before,
                             const Side& after) {
  UnroundedGuarantees old_guarantees(before);
  UnroundedGuarantees new_guarantees(after);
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
      if (movement.after.value >= movement.before.value) continue;
      const double had = old_guarantees.of(change.queue, label, movement.resource);
      const double has = new_guarantees.of(change.queue, label, movement.resource);
      if (had > 0) worst = std::max(worst, 1 - has / had);
    }
    if (worst <= most + kLossNoise) continue;
    int decimals = 2;
    while (decimals < 10 && decimal(worst * 100, decimals) == decimal(most * 100, decimals)) ++decimals;
    found.push_back({Severity::kWarning, std::string(code::kGuaranteeLoss),
                     fmt::format("{} loses {}% of its guarantee{}, more than --max-loss {}%: from {} to {}",
                                 change.queue, decimal(worst * 100, decimals), on_label(label),
                                 decimal(most * 100, 6), change.before, change.after),
                     fmt::format("if that is meant, add --ignore {}:{}", code::kGuaranteeLoss, change.queue),
                     locate_capacity(after.tree, change.queue, label), change.queue, label, true});
  }
  return found;
}

void demote_known_warnings(Diagnostics& diagnostics, const Diagnostics& earlier) {
  // Not the message or the line: figures and places move while the mistake stays the same.
  const auto identity = [](const Diagnostic& d) { return std::tuple(d.code, d.queue, d.label, d.where.key); };
  std::multimap<std::tuple<std::string, std::string, std::string, std::string>, std::set<std::string>> known;
  for (const Diagnostic& diagnostic : earlier) {
    // That the files are not in use at all bears on every change.
    if (diagnostic.severity == Severity::kWarning && diagnostic.code != code::kOtherScheduler)
      known.emplace(identity(diagnostic), std::set(diagnostic.covers.begin(), diagnostic.covers.end()));
  }
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::kWarning) continue;
    // A warning that has spread to another queue or key is news.
    const auto [first, last] = known.equal_range(identity(diagnostic));
    const auto same = std::find_if(first, last, [&](const auto& old) {
      return std::ranges::all_of(diagnostic.covers,
                                 [&](const std::string& one) { return old.second.contains(one); });
    });
    if (same == last) continue;
    known.erase(same);
    diagnostic.severity = Severity::kNote;
    add_aside(diagnostic, "a warning before this change too");
  }
}

}  // namespace capsched::diff
