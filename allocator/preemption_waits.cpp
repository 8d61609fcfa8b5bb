#include "allocator/preemption_waits.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "allocator/gang.hpp"
#include "allocator/node_index.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

/// Hides the nodes' held room while it lives. The node index does not follow.
class ClaimsHidden {
 public:
  explicit ClaimsHidden(const Books& books) {
    for (const NodeId id : books.claims.holding) {
      Node* node = books.find(id);
      if (node != nullptr && node->held) holds.emplace_back(node, std::move(node->held));
    }
  }
  ClaimsHidden(const ClaimsHidden&) = delete;
  ClaimsHidden& operator=(const ClaimsHidden&) = delete;
  ~ClaimsHidden() {
    for (auto& [node, held] : holds) node->held = std::move(held);
  }

  std::vector<std::pair<Node*, std::unique_ptr<Amounts>>> holds;
};

bool fits_on_the_nodes(Books& books, const Ask& ask) {
  if (follows_topology(ask)) return fit_gang(books, ask, ask.batch()).containers >= ask.batch();
  std::int64_t fits = 0;
  return std::any_of(books.nodes.begin(), books.nodes.end(), [&](const auto& node) {
    return node && (fits += containers_that_fit(books, *node, ask)) >= ask.batch();
  });
}

// The leaf of the oldest claim on the node, or the root if its application has gone since the last round.
QueueId holder_of(const Books& books, const Node& node) {
  for (const Claim& claim : books.claims.open) {
    const App* app = books.find(claim.app);
    if (app != nullptr && std::count(claim.nodes.begin(), claim.nodes.end(), node.id) > 0)
      return app->user->queue->id;
  }
  return kRootQueue;
}

}  // namespace

std::optional<Wait> wait_for_victims(const Books& books, const Ask& ask) {
  std::optional<Wait> wait;
  for (const Claim& claim : books.claims.open) {
    if (claim.app != ask.app->id || wanting_ask(books, claim) != &ask) continue;
    if (!wait) wait = Wait{.cause = WaitCause::kPreempting, .limit = claim.due};
    wait->needed = std::min(wait->needed + std::ssize(claim.nodes), ask.pending());
    wait->used += std::ssize(claim.victims);
  }
  return wait;
}

std::optional<Wait> wait_for_held_room(Books& books, const Ask& ask) {
  const ClaimsHidden hidden(books);
  Wait wait{.cause = WaitCause::kRoomHeld,
            .resource = books.shares.dominant_type(ask.size, ask.lane->partition->total)};
  wait.needed = times(ask.size[wait.resource], ask.batch());
  const Node* first = nullptr;
  for (const auto& [node, held] : hidden.holds) {
    if (containers_that_fit(books, *node, ask) == 0) continue;
    if (first == nullptr) first = node;
    wait.used += std::min((*held)[wait.resource], free_on(*node, wait.resource));
  }
  if (first == nullptr || !fits_on_the_nodes(books, ask)) return std::nullopt;
  wait.queue = holder_of(books, *first);
  return wait;
}

}  // namespace capsched::alloc
