// Who gains or loses what between two trees, each on its own cluster.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/diff/keys.hpp"
#include "analysis/diff/side.hpp"
#include "config/keys.hpp"

namespace capsched::diff {

/// In the order in which they are listed.
enum class ChangeKind : std::uint8_t {
  kGuarantee,
  kMaximum,
  kUserLimit,
  kAmLimit,
  kApplications,
  kQueue,
  kState,
  kLabelAccess,
  kAcl,
  kPlacement,
  kSetting,
};

/// On a cluster every figure is an amount. Without one, `value` is that on the made-up cluster of Shares.
struct Figure {
  Basis basis = Basis::kAmount;
  Amount value = 0;
};

/// One resource's part in a change.
struct Movement {
  std::string resource;
  Figure before;
  Figure after;
  bool counted = true;  ///< by the resource calculator

  /// Whether the two figures' ratio is the same on every cluster.
  [[nodiscard]] bool comparable() const;
  /// -0.25 for the loss of a quarter. Nothing if they are not comparable, or if it was 0.
  [[nodiscard]] std::optional<double> relative() const;
};

struct Change {
  ChangeKind kind;
  std::string queue;    ///< "" for the whole scheduler
  std::string subject;  ///< which setting, where the kind does not say
  std::string before;   ///< in words
  std::string after;
  std::optional<std::string> label;
  std::vector<Movement> movements;  ///< of the resources whose figures differ
  double size = 0;                  ///< how much moves, comparable within one kind; negative for a loss
  bool indirect = false;            ///< the queue's own keys are the same on both sides
  std::string remark;               ///< when or for whom it holds, if not at once and for all
};

/// In place of a value, on the side where the queue does not exist.
inline constexpr std::string_view kNoQueue = "no queue";

/// The sizes of settings. Those of a new queue have none, and so come last.
inline constexpr double kOfAllQueues = 2;
inline constexpr double kOfOneQueue = 1;

/// By kind, and within one the largest first.
[[nodiscard]] std::vector<Change> find_changes(const Side& before, const Side& after);

// The parts of that, in files of their own.
[[nodiscard]] std::vector<Change> figure_changes(const Side& before, const Side& after);
[[nodiscard]] std::vector<Change> setting_changes(const QueueTree& before, const QueueTree& after);
[[nodiscard]] std::vector<Change> access_changes(const Side& before, const Side& after);
/// Where a submission that a rule matches, or one to a full path, ends up elsewhere in another release.
[[nodiscard]] std::vector<Change> landing_changes(const QueueTree& before, const QueueTree& after);
/// A row for each of `keys` whose effect none of `told` shows.
[[nodiscard]] std::vector<Change> untold_changes(const Side& before, const Side& after,
                                                 const std::vector<KeyChange>& keys,
                                                 const std::vector<Change>& told);

/// The settings that a queue has from its parent, and would have otherwise from `new_parent`.
[[nodiscard]] std::vector<Change> inherited_changes(const QueueTree& tree, const Queue& queue,
                                                    const Queue& new_parent);

/// Whether setting_changes() compares what a queue's key comes to, so that its text does not matter.
[[nodiscard]] bool is_compared_in_force(Key key);
[[nodiscard]] bool same_people(const Acl& a, const Acl& b);

}  // namespace capsched::diff
