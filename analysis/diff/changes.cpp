#include "analysis/diff/changes.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <unordered_set>

namespace capsched::diff {

bool Movement::comparable() const {
  return before.value == 0 || after.value == 0 ||
         (before.basis == after.basis && after.basis != Basis::kMixed);
}

std::optional<double> Movement::relative() const {
  if (!comparable() || before.value == 0) return std::nullopt;
  return static_cast<double>(after.value) / static_cast<double>(before.value) - 1;
}

std::vector<Change> find_changes(const Side& before, const Side& after) {
  std::vector<Change> changes = figure_changes(before, after);
  std::ranges::move(setting_changes(before.tree, after.tree), std::back_inserter(changes));
  std::ranges::move(access_changes(before, after), std::back_inserter(changes));
  if (before.tree.settings.version != after.tree.settings.version)
    std::ranges::move(landing_changes(before.tree, after.tree), std::back_inserter(changes));
  const std::vector<KeyChange> keys = changed_keys(before, after);
  std::ranges::move(untold_changes(before, after, keys, changes), std::back_inserter(changes));

  std::unordered_set<std::string> edited;
  for (const KeyChange& key : keys) edited.insert(key.queue);
  for (Change& change : changes) {
    change.indirect = before.tree.by_path.contains(change.queue) &&
                      after.tree.by_path.contains(change.queue) && !edited.contains(change.queue);
  }
  std::ranges::stable_sort(changes, {}, [](const Change& change) {
    return std::tuple(change.kind, -std::abs(change.size), change.size);
  });
  return changes;
}

}  // namespace capsched::diff
