// Where a submission lands, and whether it is let in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/capacity/resolution.hpp"
#include "engine/placement/submission.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

struct Placement {
  std::optional<Diagnostic> refusal;
  std::optional<std::size_t> rule;  ///< the one that decided: a position in PlacementSettings::rules
  std::string path;                 ///< of the leaf; empty if none was reached
  QueueId leaf = kRootQueue;        ///< its id, once `to_create` has been added
  std::vector<Queue> to_create;     ///< for with_queues
  int priority = 0;
  bool is_unknown_queue = false;  ///< it is refused for a name that is no queue's, or more than one's
};

/// Applies rules, auto-creation, ACLs and states, in a tree that Hadoop accepts. It costs the rules tried
/// and the leaf's depth, unless a queue is missing. Limits on counts are the caller's, who knows what runs.
[[nodiscard]] Placement place(const QueueTree& tree, const Submission& submission, Trace trace = {});

/// Why a leaf would refuse even the first application of an idle cluster, if it would.
[[nodiscard]] std::optional<Diagnostic> refusal_when_idle(const QueueTree& tree, const Resolution& resolution,
                                                          QueueId leaf);

}  // namespace capsched
