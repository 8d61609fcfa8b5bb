// What must stay true of a cluster's queues, as a policy file says it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/diagnostic.hpp"

namespace capsched::code {
inline constexpr std::string_view kPolicyViolated = "POLICY_VIOLATED";
}  // namespace capsched::code

namespace capsched::policy {

/// A percentage of a label's total, or an amount.
struct Bound {
  bool is_least = true;  ///< at_least, or else at_most
  std::string resource;  ///< empty for a percentage of each
  std::optional<double> percent;
  std::string amount;  ///< as typed: its unit depends on the configuration's resource types
  int line = 0;
};

struct CapacityRule {
  bool of_maximum = false;  ///< or else of the guarantee
  std::string label;
  std::vector<Bound> bounds;
};

struct PreemptionRule {
  bool preemptable = false;
};

struct Who {
  std::string user;                 ///< empty for one whom the configuration does not name
  std::vector<std::string> groups;  ///< the primary one first
};

struct AccessRule {
  Who who;
  bool administers = false;  ///< or else submits
  bool is_allowed = false;
};

/// The rule's `queue` is the one that the submission asks for; empty for none.
struct LandingRule {
  Who who;
  std::optional<std::string> application;  ///< its name; left out for any
  std::string lands_in;
};

/// One thing that an entry of `rules` says. An entry may say several.
struct Rule {
  int line = 0;
  std::string queue;  ///< a pattern
  std::variant<CapacityRule, PreemptionRule, AccessRule, LandingRule> form;
};

enum class Measure : std::uint8_t { kWait, kTurnaround, kFinish };

/// The same for an entry of `goals`.
struct Goal {
  int line = 0;
  std::string queue;  ///< a pattern; empty for all
  std::string apps;   ///< a pattern of names; empty for all
  Measure measure = Measure::kTurnaround;
  std::optional<double> percentile;  ///< left out for the mean; 100 for a finish
  Millis limit = 0;                  ///< for a finish, the time of day

  /// "2 min" or "06:00".
  [[nodiscard]] std::string describe_limit() const;
};

struct FixedKeys {
  int line = 0;
  std::string pattern;
};

struct Policy {
  std::string file;
  std::vector<Rule> rules;
  std::vector<Goal> goals;
  std::vector<FixedKeys> fixed;
  std::string hadoop;  ///< the cluster's version; "" if it names none

  /// Throws InputError.
  [[noreturn]] void refuse(int line, const std::string& message, std::string fix = {}) const;
  /// Whether `fixed` has that full key.
  [[nodiscard]] bool fixes(std::string_view key) const;
};

/// Each * stands for any text, dots included.
[[nodiscard]] bool matches(std::string_view pattern, std::string_view text);
/// A pattern of keys may leave out yarn.scheduler.capacity.
[[nodiscard]] bool matches_key(std::string_view pattern, std::string_view key);

/// A name that no configuration has, for a user, group, application or queue that could be any other.
inline constexpr std::string_view kAnyOtherName = "ANY-OTHER";

}  // namespace capsched::policy
