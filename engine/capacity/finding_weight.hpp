// Tells the findings that an admin should act on from those that are only noise or consequences.
#pragma once

#include <map>
#include <string_view>
#include <tuple>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

class FindingWeigher {
 public:
  /// By parent, label and resource.
  using Gaps = std::map<std::tuple<QueueId, LabelId, std::size_t>, double>;

  FindingWeigher(const QueueTree& tree, const Resolution& resolution)
      : tree_(tree), resolution_(resolution) {}

  /// Why a finding is only a note; empty if it deserves a warning.
  [[nodiscard]] std::string_view excuse_for(const Finding& finding);

 private:
  const QueueTree& tree_;
  const Resolution& resolution_;
  Gaps exact_gaps_;
};

/// Whether a finding with this excuse goes away by a change of its own queue's keys.
[[nodiscard]] bool has_own_remedy(std::string_view excuse);

}  // namespace capsched
