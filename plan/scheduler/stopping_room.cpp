#include "plan/scheduler/stopping_room.hpp"

#include <algorithm>
#include <limits>

#include "plan/errors.hpp"

namespace capsched::scheduling {
namespace {

constexpr AppId kHolder{std::numeric_limits<std::uint64_t>::max()};

}  // namespace

void StoppingRoom::open(Allocator& allocator, QueueId spare) {
  or_throw(allocator.set_app(kHolder, {.queue = spare, .runnable = false}));
}

void StoppingRoom::close(Allocator& allocator) {
  or_throw(allocator.remove_app(kHolder));
  booked_.clear();
}

void StoppingRoom::set_released(Allocator& allocator, NodeId node, const Resources& room) {
  if (const auto before = booked_.extract(node)) or_throw(allocator.release(before.mapped()));
  if (!room.is_zero()) booked_[node] = or_throw(allocator.adopt({kHolder, {}, node, room}));
}

void StoppingRoom::set_preempted(NodeId node, const Resources& room, const Resources& capacity) {
  unblocked_.erase(node);
  if (!room.is_zero()) unblocked_[node] = capacity - room;
}

void StoppingRoom::forget(NodeId node, std::vector<RunningContainer>& lost) {
  booked_.erase(node);
  unblocked_.erase(node);
  std::erase_if(lost, [](const RunningContainer& container) { return container.spec.app == kHolder; });
}

std::vector<bool> StoppingRoom::too_early(const Allocator& allocator, std::span<const Proposal> proposals,
                                          std::span<const Resources> sizes,
                                          const ResourceCalculator& calculator) const {
  std::map<NodeId, Resources> used;  // Without the proposals that are yet to be taken.
  const auto count = [&](std::size_t at, bool taken) {
    for (const auto& [container, node] : proposals[at].containers) {
      if (!unblocked_.contains(node)) continue;
      Resources& on_node = used.try_emplace(node, allocator.node_usage(node)).first->second;
      taken ? on_node += sizes[at] : on_node -= sizes[at];
    }
  };
  const auto is_overfull = [&](const ProposedContainer& container) {
    const auto found = used.find(container.node);
    return found != used.end() && !calculator.fits_in(found->second, unblocked_.at(container.node));
  };
  for (std::size_t at = 0; at < proposals.size(); ++at) count(at, false);

  std::vector<bool> early(proposals.size());
  for (std::size_t at = 0; at < proposals.size(); ++at) {
    count(at, true);
    early[at] = std::ranges::any_of(proposals[at].containers, is_overfull);
    if (early[at]) count(at, false);
  }
  return early;
}

}  // namespace capsched::scheduling
