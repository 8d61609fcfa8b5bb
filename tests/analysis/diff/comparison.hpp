// Two configurations side by side, and their changes as one line each.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/changes.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {

inline const Keys kSixtyForty{{"root.queues", "a,b"}, {"root.a.capacity", "60"}, {"root.b.capacity", "40"}};
inline const Resources kHundredGiB{102400, 100};

struct Comparison {
  Resolved before;
  Resolved after;
  std::vector<diff::Change> changes;

  Comparison(Resolved old_side, Resolved new_side)
      : before(std::move(old_side)),
        after(std::move(new_side)),
        changes(diff::find_changes(side(before), side(after))) {}
  Comparison(const Keys& old_keys, const Keys& new_keys)
      : Comparison(Resolved(old_keys, kHundredGiB), Resolved(new_keys, kHundredGiB)) {}

  static diff::Side side(const Resolved& resolved) { return {resolved.tree, resolved.resolution}; }

  /// "QUEUE SUBJECT: BEFORE -> AFTER" for each change of that kind. A * marks an indirect one.
  [[nodiscard]] std::vector<std::string> rows(diff::ChangeKind kind) const {
    std::vector<std::string> found;
    for (const diff::Change& change : changes) {
      if (change.kind != kind) continue;
      const std::string name = change.queue + (change.indirect ? "* " : " ") + change.subject;
      found.push_back(std::string(trim(name)) + ": " + change.before + " -> " + change.after);
    }
    return found;
  }
};

/// What setting those keys changes in kSixtyForty.
inline Comparison after_setting(const Keys& keys) { return {kSixtyForty, with(kSixtyForty, keys)}; }

}  // namespace capsched::test
