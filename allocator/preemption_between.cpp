#include "allocator/preemption_between.hpp"

#include <algorithm>

#include "allocator/rules.hpp"

namespace capsched::alloc {

bool within_guarantee(const Books& books, const QueueLane& lane, const Ask& ask) {
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (ask.size[type] > 0 && times(ask.size[type], ask.batch()) > guarantee_of(lane, type) - lane.used[type])
      return false;
  }
  return true;
}

QueueDonors::QueueDonors(const Books& books, const PreemptionSettings& settings)
    : books_(books),
      dead_zone_(settings.dead_zone),
      protected_(books.queues.size()),
      verdicts_(books.queues.size()) {
  for (const QueueId leaf : settings.protected_leaves) protected_[index_of(leaf)] = true;
  for (const Queue& queue : books.queues) {
    for (const QueueLane* lane : queue.lanes) {
      if (queue.leaf && has_excess(*lane)) excess_.push_back(lane);
    }
  }
}

// Whether the leaf is unprotected, and over its guarantee by more than the dead zone.
bool QueueDonors::has_excess(const QueueLane& leaf) const {
  if (protected_[index_of(leaf.queue->id)]) return false;
  for (std::size_t type = 0; type < books_.shares.counted(); ++type) {
    const Amount guarantee = guarantee_of(leaf, type);
    if (static_cast<double>(leaf.used[type] - guarantee) > static_cast<double>(guarantee) * dead_zone_)
      return true;
  }
  return false;
}

bool QueueDonors::entitles(const Ask& ask) {
  const QueueLane& leaf = *ask.lane->user->leaf;
  if (!within_guarantee(books_, leaf, ask)) return false;
  const std::optional<QueueRefusal> refusal = queue_refusal(ask, ask.batch());
  return !(refusal && refusal->lane == &leaf) && !user_refusal(books_, ask, ask.batch());
}

// A parent that the placement takes over its guarantee has to find the room among its own children.
void QueueDonors::begin(const Ask& ask) {
  ++claims_;
  reach_ = claimant_ = ask.lane->user->leaf;
  while (reach_->parent != nullptr && within_guarantee(books_, *reach_, ask)) reach_ = reach_->parent;
}

bool QueueDonors::gives(const QueueLane& leaf) {
  if (leaf.partition != claimant_->partition) return has_excess(leaf);
  Verdict& verdict = verdicts_[index_of(leaf.queue->id)];
  if (verdict.claim != claims_)
    verdict = {claims_, &leaf != claimant_ && lies_in(&leaf, reach_) && has_excess(leaf)};
  return verdict.gives;
}

std::vector<const App*> QueueDonors::apps() {
  Amounts least(books_.shares.types());
  for (std::size_t type = 0; type < least.size(); ++type) least[type] = 1;
  std::vector<const QueueLane*> leaves;
  for (const QueueLane* leaf : excess_) {
    if (leaf->partition == claimant_->partition && gives(*leaf) && keeps_guarantees(*leaf, least))
      leaves.push_back(leaf);
  }
  std::sort(leaves.begin(), leaves.end(),
            [](const QueueLane* a, const QueueLane* b) { return b->rank < a->rank; });
  std::vector<const App*> giving;
  for (const QueueLane* leaf : leaves) {
    const std::ptrdiff_t first = std::ssize(giving);
    for (const auto& [id, app] : leaf->queue->apps) giving.push_back(app);
    std::sort(giving.begin() + first, giving.end(), [](const App* a, const App* b) {
      return std::pair(a->priority, b->id) < std::pair(b->priority, a->id);
    });
  }
  return giving;
}

// Each queue that loses by the move must still have its guarantee of some resource that it gives.
bool QueueDonors::keeps_guarantees(const QueueLane& leaf, const Amounts& taken) const {
  for (const QueueLane* lane = &leaf; lane->parent != nullptr && !lies_in(claimant_, lane);
       lane = lane->parent) {
    bool keeps = false;
    for (std::size_t type = 0; type < books_.shares.counted(); ++type)
      keeps |= taken[type] > 0 && lane->used[type] - taken[type] >= guarantee_of(*lane, type);
    if (!keeps) return false;
  }
  return true;
}

}  // namespace capsched::alloc
