// Words the errors that the capacity checks find.
#pragma once

#include "config/keys.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// A queue's capacity on one label, or none.
struct Use {
  const Queue* queue = nullptr;
  const LabelSettings* settings = nullptr;

  explicit operator bool() const { return queue != nullptr; }
  [[nodiscard]] std::string describe() const;
};

class CapacityErrors {
 protected:
  explicit CapacityErrors(const QueueTree& tree) : tree_(tree) {}

  Diagnostic& error(std::string_view code, const Queue& queue, Key key, const std::string& label,
                    std::string message, std::string fix);
  void wrong_sum(const Queue& parent, const LabelSettings& label);
  void mixed_kinds(const Use& blamed, const Use& other, std::string_view rule);

  /// In the resources that the calculator counts.
  [[nodiscard]] std::string amounts(const Resources& resources) const;
  /// The end of a fix, where the release has another mode.
  [[nodiscard]] std::string_view or_leave_legacy_mode() const;

  const QueueTree& tree_;
  Diagnostics errors_;
};

}  // namespace capsched
