// Who may use a queue, once its ancestors' lists are counted.
#pragma once

#include <cstdint>
#include <vector>

#include "config/key_reader.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

enum class Right : std::uint8_t { kSubmit, kAdminister };

/// One list that gives a right. It points into the queue that has it.
struct Grant {
  const Queue* queue;
  Key key;  ///< kSubmitAcl or kAdministerAcl
  const Acl* acl;
};

/// The lists that are not empty, from the queue up to the root. Whoever may administer may also submit.
[[nodiscard]] std::vector<Grant> grants_of(const QueueTree& tree, QueueId queue, Right right);

/// The same for one queue's own lists.
[[nodiscard]] std::vector<Grant> own_grants(const Queue& queue, Right right);

/// All of grants_of in one list, whether or not ACLs are enabled.
[[nodiscard]] Acl effective_acl(const QueueTree& tree, QueueId queue, Right right);

/// `keys` stands at the queue, whose kind is set.
void read_queue_acls(Queue& queue, const KeyReader& keys, const SchedulerSettings& settings);

}  // namespace capsched
