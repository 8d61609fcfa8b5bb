// Finds where a gang can start soonest, if the room that it needs there is held as it comes free.
//
// It ends the label's containers on paper, in the order in which they are expected to, until the gang fits.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "allocator/gang/am_placement.hpp"
#include "allocator/holds/lifetimes.hpp"
#include "allocator/state/limits.hpp"
#include "core/prefetch.hpp"

namespace capsched::alloc {

struct Clearing {
  NodeList nodes;              ///< one for each container
  Millis wait = 0;             ///< as expected
  std::vector<AppId> awaited;  ///< their AMs have to end for it
};

/// The nodes for the gang's next proposal, if it fits as the nodes stand. It does not read the node index.
inline std::optional<NodeList> nodes_for_gang(const SchedulerState& state, const GangPlanner& planner,
                                              const Ask& ask, const NodeList& first = {}) {
  if (follows_topology(ask)) return planner.plan(ask);
  const std::int64_t count = ask.batch();
  NodeList nodes;
  const auto add = [&](const Node& node) {
    nodes.insert(nodes.end(), std::min(count - std::ssize(nodes), containers_that_fit(state, node, ask)),
                 &node);
  };
  std::set<NodeId> taken;
  for (const Node* node : first) {
    if (taken.insert(node->id).second) add(*node);
  }
  for (auto node = state.nodes().begin(); node != state.nodes().end() && std::ssize(nodes) < count; ++node) {
    if (*node && !taken.contains((*node)->id)) add(**node);
  }
  return std::ssize(nodes) == count ? std::optional(std::move(nodes)) : std::nullopt;
}

/// Whether its queues have room for the gang's next proposal, and its user's limit could be high enough.
inline bool limits_could_allow(const SchedulerState& state, const Ask& ask) {
  return !queue_refusal(ask, ask.batch()) && !passes_user_ceiling(state, ask, ask.batch() - 1);
}

class ClearingSearch {
 public:
  ClearingSearch(const SchedulerState& state, const GangPlanner& planner, const AmPlacement& ams,
                 Trials trials, const Ask& ask)
      : state_(state), planner_(planner), ams_(ams), ask_(ask), trial_(trials.begin()) {}

  /// Nothing if the gang would have to wait for a container that is not expected to end.
  std::optional<Clearing> run(const Lifetimes::Forecast& forecast) && {
    list_containers(forecast);
    if (!end_until([&] { return nodes_for_gang(state_, planner_, ask_).has_value(); })) return std::nullopt;
    Clearing clearing{nodes_for_gang(state_, planner_, ask_).value_or(NodeList{})};
    const std::size_t for_nodes = trial_.mark();
    if (!end_until([&] { return limits_could_allow(state_, ask_); })) return std::nullopt;
    const bool limits_bind = trial_.mark() > for_nodes;
    const std::set<const Node*> chosen(clearing.nodes.begin(), clearing.nodes.end());
    for (const auto& [is_am, time_left, id] : std::span(ending_).first(trial_.mark())) {
      const Container& container = state_.containers()[ContainerTable::slot_of(id)];
      if (!limits_bind && !chosen.contains(container.node)) continue;
      clearing.wait = std::max(clearing.wait, time_left);
      if (is_am) clearing.awaited.push_back(container.ask->app->id);
    }
    std::ranges::sort(clearing.awaited);
    return clearing;
  }

 private:
  static constexpr std::size_t kSortedAtOnce = 128;

  // AMs come last, since each outlives its application's other containers. One that waits for a gang, like
  // the gang's own, does not end at all.
  void list_containers(const Lifetimes::Forecast& forecast) {
    std::vector<const Container*> on_label;
    on_label.reserve(state_.containers().size());
    state_.containers().for_each([&](const Container& container) {
      if (container.node->partition == &ask_.partition()) on_label.push_back(&container);
    });
    ending_.reserve(on_label.size());
    for (std::size_t at = 0; at < on_label.size(); ++at) {
      constexpr std::size_t kAhead = 16;
      const Ask* later = on_label[std::min(at + kAhead, on_label.size() - 1)]->ask;
      prefetch_until(later, &later->counts);
      const Container& container = *on_label[at];
      const Ask& of = *container.ask;
      if (&of == &ask_ || (of.is_am() && (of.app == ask_.app || ams_.concerns(of)))) continue;
      const Millis time_left = forecast.time_left(container);
      if (time_left != kUnlimited) ending_.emplace_back(of.is_am(), time_left, container.id);
    }
  }

  // Mostly the first few are enough.
  void sort_first(std::size_t count) {
    if (count <= sorted_) return;
    const std::span rest = std::span(ending_).subspan(sorted_);
    const std::span next = rest.first(std::min(std::max(4 * count, kSortedAtOnce), rest.size()));
    std::ranges::nth_element(rest, next.end());
    std::ranges::sort(next);
    sorted_ += next.size();
  }

  void end_first(std::size_t count) {
    sort_first(count);
    trial_.undo(count);
    while (trial_.mark() < count)
      trial_.evict(ContainerTable::slot_of(std::get<ContainerId>(ending_[trial_.mark()])));
  }

  // Ends as few more as make `holds` true. Each test looks at all nodes, so it doubles and then halves its
  // step.
  bool end_until(const auto& holds) {
    std::size_t too_few = trial_.mark();
    if (holds()) return true;
    std::size_t enough = too_few;
    for (std::size_t step = 1;; step *= 2) {
      if (enough == ending_.size()) return false;
      too_few = std::exchange(enough, std::min(enough + step, ending_.size()));
      end_first(enough);
      if (holds()) break;
    }
    while (enough - too_few > 1) {
      const std::size_t middle = too_few + (enough - too_few) / 2;
      end_first(middle);
      (holds() ? enough : too_few) = middle;
    }
    end_first(enough);
    return true;
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  const AmPlacement& ams_;
  const Ask& ask_;
  Trial trial_;
  std::vector<std::tuple<bool, Millis, ContainerId>> ending_;  // whether it is an AM, and its time left
  std::size_t sorted_ = 0;
};

}  // namespace capsched::alloc
