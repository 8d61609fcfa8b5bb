// Puts limits and waits into words, with the key to change.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/reason.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// For a limit that several keys make. The message names those after the first.
[[nodiscard]] Reason with_keys(std::string_view code, std::string message,
                               const std::vector<std::string>& keys);

/// For a wait on the user limit: whether user-limit-factor sets that limit, rather than a share among users.
[[nodiscard]] bool factor_binds(const Wait& wait, std::string_view user, const QueueTree& tree,
                                const Resources& guarantee);

[[nodiscard]] Reason no_label_access(const QueueTree& tree, const Queue& queue, std::string_view label);

/// An AM that does not fit under its leaf's limit, or under its user's part of that.
struct AmExcess {
  const Queue& leaf;
  std::string label;
  std::string user;  ///< "" if the limit is the leaf's
  std::size_t resource;
  Resources held;
  Resources needed;
  Resources limit;
  Resources guarantee;  ///< the leaf's, on the label
  Resources maximum;
};
[[nodiscard]] Reason am_limit(const AmExcess& excess, const QueueTree& tree);

/// Puts the allocator's account of one ask into words. `guarantee` is that of its queue on its label, and
/// `apps` are the names of the wait's.
[[nodiscard]] Reason explain(const Wait& wait, const AskSpec& ask, std::string_view user,
                             const QueueTree& tree, const std::string& label, const Resources& guarantee,
                             const std::vector<std::string>& apps = {});

}  // namespace capsched
