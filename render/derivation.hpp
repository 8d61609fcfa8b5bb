// Each of a queue's figures in words, from the record that the resolution keeps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/check.hpp"
#include "engine/capacity/exact_shares.hpp"

namespace capsched::render {

struct Explanation {
  std::optional<std::string> label;  ///< none for a figure of the whole queue
  std::string figure;
  std::string value;
  std::vector<std::string> steps;
};

// All of these are for an accepted configuration.

/// Explains the figures of any number of queues on one label.
class LabelExplainer {
 public:
  /// `checked` must outlive it.
  LabelExplainer(const Checked& checked, LabelId label);

  [[nodiscard]] std::vector<Explanation> explain(QueueId queue);

 private:
  const Checked& checked_;
  LabelId label_;
  std::vector<ExactShares> exact_;  ///< by resource type
};

/// The figures that hold on every label: the largest container, and the counts of applications.
[[nodiscard]] std::vector<Explanation> explain_limits(const Checked& checked, QueueId queue);

/// Those of each label, then the limits.
[[nodiscard]] std::vector<Explanation> explain_queue(const Checked& checked, QueueId queue);

}  // namespace capsched::render
