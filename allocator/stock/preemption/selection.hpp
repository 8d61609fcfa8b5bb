// The containers that a round has selected, and how much more it may select.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_set>
#include <vector>

#include "allocator/stock/preemption/scale.hpp"
#include "allocator/stock/state/state.hpp"

namespace capsched::stock::preemption {

/// A running container, or a reservation.
struct Candidate {
  const Ask* ask = nullptr;
  Node* node = nullptr;
  const Amounts* size = nullptr;
  std::uint64_t number = 0;
  Slot slot = kNoSlot;  ///< none for a reservation
  bool killable = false;

  [[nodiscard]] static Candidate running(const State& state, Slot slot) {
    const Container& container = state.containers()[slot];
    return {container.ask, container.node, &container.size, container.number, slot, container.killable};
  }
  [[nodiscard]] static Candidate reserved(Node& node) {
    return {node.reserved->ask, &node, &node.reserved->size, node.reserved->number};
  }

  [[nodiscard]] const App& app() const { return *ask->app; }
  [[nodiscard]] const Queue& leaf() const { return *ask->app->leaf; }
  [[nodiscard]] bool is_am() const { return ask->key == kMasterKey; }
};

// These two leave out unsettled proposals.
/// Those of its last ask first, and of an ask the newest. So its AM comes last.
[[nodiscard]] std::vector<Candidate> containers_of(const State& state, const App& app);
/// The oldest first.
[[nodiscard]] std::vector<Candidate> containers_on(const State& state, const Node& node);
/// Orders as Hadoop's container ids do, from the highest: by application, then by age.
void sort_newest_app_first(std::vector<Candidate>& candidates);

/// In the order of Hadoop's hash table of nodes.
void sort_as_hadoop_lists(const State& state, std::vector<Node*>& nodes);
/// In that order.
[[nodiscard]] std::vector<Node*> reserved_nodes(const State& state);

/// What is still to be taken from one leaf, by the position of the partition.
using Debts = std::map<std::size_t, Amounts>;

class Selection {
 public:
  struct Entry {
    Candidate candidate;
    Millis wait = 0;  ///< from its notice to its kill
  };

  Selection(const State& state, float share_per_round)
      : cluster_(state.calculator(), state.cluster_total()),
        allowance_(scaled(state.cluster_total(), share_per_round)) {}

  [[nodiscard]] const Scale& cluster() const { return cluster_; }
  [[nodiscard]] const Amounts& allowance() const { return allowance_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] bool has(const Candidate& candidate) const { return numbers_.contains(candidate.number); }
  /// The nodes whose reservations are to end, some perhaps twice.
  [[nodiscard]] const std::vector<Node*>& unreserved() const { return unreserved_; }

  /// For what is selected from here on.
  void set_wait(Millis wait) { wait_ = wait; }
  void spend(const Amounts& size) { allowance_.add(size, -1); }
  void add(const Candidate& candidate);
  void unreserve(Node& node) { unreserved_.push_back(&node); }
  /// Selects it, if the allowance has room and it lessens the debt on its node's label. A `conservative` debt
  /// counts only while it has some of every resource.
  bool take(const Candidate& candidate, Debts& debts, bool conservative);

  /// Lessens `due` by an earlier selection. Like Hadoop, it leaves alone what that would wipe out.
  static void deduct(const Scale& scale, const Amounts& size, Amounts& due) {
    if (scale.less(size, due)) due.add(size, -1);
  }

 private:
  Scale cluster_;
  Amounts allowance_;
  Millis wait_ = 0;
  std::vector<Entry> entries_;
  std::unordered_set<std::uint64_t> numbers_;
  std::vector<Node*> unreserved_;
};

}  // namespace capsched::stock::preemption
