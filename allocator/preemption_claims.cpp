#include "allocator/preemption_claims.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "allocator/books.hpp"
#include "allocator/gang.hpp"
#include "allocator/node_index.hpp"

namespace capsched::alloc {
namespace {

std::vector<NodeId> anchors_of(const Books& books, const Ask& ask) {
  std::vector<NodeId> anchors;
  for (const Slot slot : ask.containers.slots(books.containers))
    anchors.push_back(books.containers[slot].node->id);
  return anchors;
}

bool has_same_ground(const Books& books, const Claim& claim, const Ask& ask) {
  if (!follows_topology(ask)) return true;
  const auto shape = [](const GangSpec& gang) {
    return std::tie(gang.mode, gang.tier, gang.subgroup_size, gang.subgroup_tier);
  };
  return claim.gang && shape(*claim.gang) == shape(*ask.gang) && claim.topology == books.claims.topology &&
         claim.anchors == anchors_of(books, ask);
}

void hold_room_of(Books& books, Claim& claim) {
  const Ask* ask = wanting_ask(books, claim);
  claim.held = ask == nullptr ? Amounts() : ask->size;
  if (ask == nullptr) return;
  for (Node* node : nodes_of(books, claim)) {
    if (!node->held) {
      node->held = std::make_unique<Amounts>(books.shares.types());
      books.claims.holding.push_back(node->id);
    }
    node->held->add(ask->size);
    node->held->cap(kMaxAmount);
    seat_node(books, *node);
  }
}

}  // namespace

Claim make_claim(const Books& books, const Ask& ask, Ground ground, const std::vector<Node*>& nodes) {
  Claim claim{.app = ask.app->id,
              .ask = ask.key,
              .ground = ground,
              .gang = ask.gang,
              .topology = books.claims.topology};
  for (const Node* node : nodes) claim.nodes.push_back(node->id);
  if (follows_topology(ask)) claim.anchors = anchors_of(books, ask);
  return claim;
}

Ask* wanting_ask(const Books& books, const Claim& claim) {
  App* app = books.find(claim.app);
  if (app == nullptr || !app->runnable) return nullptr;
  const auto found = app->asks.find(claim.ask);
  if (found == app->asks.end()) return nullptr;
  Ask& ask = found->second;
  if (ask.pending() == 0 || ask.forming != kNoSlot || ask.batch() != std::ssize(claim.nodes)) return nullptr;
  for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent) {
    if (!lane->accessible) return nullptr;
  }
  const bool usable = std::all_of(claim.nodes.begin(), claim.nodes.end(), [&](NodeId id) {
    return books.find(id) != nullptr && is_usable(*books.find(id), ask);
  });
  return usable && has_same_ground(books, claim, ask) ? &ask : nullptr;
}

std::vector<Node*> nodes_of(const Books& books, const Claim& claim) {
  std::vector<Node*> nodes;
  nodes.reserve(claim.nodes.size());
  for (const NodeId id : claim.nodes) nodes.push_back(books.find(id));
  return nodes;
}

bool all_fit(const Books& books, const Ask& ask, const std::vector<Node*>& nodes) {
  std::map<const Node*, std::int64_t> listed;
  return std::all_of(nodes.begin(), nodes.end(), [&](const Node* node) {
    return ++listed[node] <= containers_that_fit(books, *node, ask);
  });
}

void hold_room(Books& books) {
  for (Claim& claim : books.claims.open) hold_room_of(books, claim);
}

void free_held_room(Books& books) {
  for (const NodeId id : std::exchange(books.claims.holding, {})) {
    Node* node = books.find(id);
    if (node == nullptr) continue;
    node->held.reset();
    node->partition->room_grew = true;
    seat_node(books, *node);
  }
}

void reopen_claim(Books& books, ProposalId proposal) {
  auto entry = books.claims.proposed.extract(proposal);
  if (entry.empty()) return;
  hold_room_of(books, entry.mapped());
  books.claims.open.insert(books.claims.open.begin(), std::move(entry.mapped()));
  books.claims.ready = true;
}

std::vector<const Node*> nodes_wrongly_held(const Books& books) {
  std::map<NodeId, Amounts> recounted;
  for (const Claim& claim : books.claims.open) {
    if (claim.held.size() == 0) continue;
    for (const NodeId id : claim.nodes) {
      Amounts& sum = recounted.try_emplace(id, books.shares.types()).first->second;
      sum.add(claim.held);
      sum.cap(kMaxAmount);
    }
  }
  std::map<NodeId, int> listed;
  for (const NodeId id : books.claims.holding) ++listed[id];
  std::vector<const Node*> wrong;
  for (const auto& node : books.nodes) {
    if (!node) continue;
    // A node that was removed and has come back is listed once too often, and holds less until the next
    // round.
    const int spare_listings = listed[node->id] - (node->held ? 1 : 0);
    const bool agrees = (node->held ? *node->held : Amounts()) == recounted[node->id];
    if (spare_listings < 0 || (spare_listings == 0 && !agrees)) wrong.push_back(node.get());
  }
  return wrong;
}

}  // namespace capsched::alloc
