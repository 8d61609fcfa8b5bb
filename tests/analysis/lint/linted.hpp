// Lints a configuration in one step, on a cluster or without one.
#pragma once

#include <gmock/gmock.h>

#include "analysis/lint/lint.hpp"
#include "core/diagnostic_list.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/support/trees.hpp"

namespace capsched::test {

/// Lines 2 to 4; it gives no warning.
inline const Keys kTwoLeaves{{"root.queues", "a,b"}, {"root.a.capacity", "40"}, {"root.b.capacity", "60"}};

struct Linted {
  Diagnostics all;

  explicit Linted(StartUp started, const Cluster* cluster = nullptr,
                  const std::vector<std::string>& ignore = {})
      : all(std::move(started.diagnostics)) {
    lint::Subject subject{started.tree, cluster};
    std::optional<Resolution> resolution;
    std::optional<Shares> shares;
    if (started.resolvable && cluster != nullptr) {
      subject.figures = &resolution.emplace(resolve(started.tree, label_totals(*cluster)));
      append(all, capacity_warnings(started.tree, *resolution));
    } else if (started.resolvable) {
      subject.shares = &shares.emplace(started.tree);
      subject.figures = &shares->resolution();
      append(all, capacity_warnings(started.tree, *shares));
    }
    lint::add_findings(subject, lint::IgnoreList(ignore), all);
  }
  /// kTwoLeaves with these changes.
  explicit Linted(const Keys& changes, const Cluster* cluster = nullptr)
      : Linted(start(with(kTwoLeaves, changes)), cluster) {}

  [[nodiscard]] std::vector<std::string> warnings() const { return summaries(all, Severity::kWarning); }
  /// Each warning as "CODE: message; fix", without the scheduler's prefix.
  [[nodiscard]] std::vector<std::string> said() const {
    std::vector<std::string> texts;
    for (const Diagnostic& found : all) {
      if (found.severity == Severity::kWarning)
        texts.push_back(replace_all(found.code + ": " + found.message + "; " + found.fix,
                                    "yarn.scheduler.capacity.", "~"));
    }
    return texts;
  }
};

inline void expect_quiet(const Linted& linted) { EXPECT_EQ(linted.said(), std::vector<std::string>{}); }

inline void expect_one(const Linted& linted, const std::string& pattern) {
  const std::vector<std::string> said = linted.said();
  ASSERT_EQ(said.size(), 1) << pattern << " among " << list_of(said);
  EXPECT_THAT(said.front(), testing::ContainsRegex(pattern));
}

}  // namespace capsched::test
