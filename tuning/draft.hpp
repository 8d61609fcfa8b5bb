// Settings in the making. Each step keeps the file's capacity mode and leaves round values.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tuning/capacity_text.hpp"
#include "tuning/problem.hpp"

namespace capsched::tuning {

/// A step returns false if it would change nothing, or a key that tune may not. The draft is then of no use.
class Draft {
 public:
  /// `problem` must outlive it. Queues are those of its given tree.
  Draft(const Problem& problem, Settings settings) : problem_(&problem), settings_(std::move(settings)) {}

  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// In the draft, or else as typed.
  [[nodiscard]] std::optional<std::string> value(const std::string& key) const;

  bool set(const std::string& key, const std::string& to);
  /// Takes a number that many rungs up a ladder or, if negative, down. `unset` is its value without a key. A
  /// negative number is no limit.
  bool climb(const std::string& key, double unset, std::span<const double> ladder, int rungs);

  /// Raises the guarantee of `queue` by about that share of itself. It takes from `donor`, a sibling, if
  /// there is one. An amount is handed on down to `leaf`.
  bool grow(QueueId queue, QueueId leaf, const std::string& label, double share,
            std::optional<QueueId> donor);
  /// Multiplies a weight, or an amount, by less than 1.
  bool shrink(QueueId queue, const std::string& label, double factor);
  /// Multiplies a maximum, within the queue's guarantee and its parent's maximum.
  bool scale_maximum(QueueId queue, const std::string& label, double factor);
  /// The same for a template's key, of which there is only the text.
  bool scale_maximum(const std::string& key, double factor);
  /// Gives the key its given value again, and `sibling` the difference. Both are capacities.
  bool hand_back(const std::string& key, const std::string& sibling);

 private:
  using Part = CapacityText::Part;

  [[nodiscard]] const QueueTree& tree() const { return problem_->given.tree; }
  [[nodiscard]] std::optional<CapacityText> read(const std::string& key) const;
  [[nodiscard]] std::optional<CapacityText> capacity_of(QueueId queue, const std::string& label) const;
  bool add_to(QueueId queue, const std::string& label, const Part& kind, double change);
  bool take_below(QueueId parent, const std::string& label, const Part& kind, double amount);

  const Problem* problem_;
  Settings settings_;
};

}  // namespace capsched::tuning
