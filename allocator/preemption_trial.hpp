// Tries evictions and placements out on the books, and takes them back. It knows who may be a victim.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "allocator/books.hpp"
#include "capsched/preemption.hpp"

namespace capsched::alloc {

/// What an eviction may break. Each includes those before it, and is a later resort.
enum class Harm : std::uint8_t { kContainer, kGang, kApplication };
inline constexpr std::array kHarms{Harm::kContainer, Harm::kGang, Harm::kApplication};

/// Whether the queue stays within its guarantee, in what the ask uses, with `count` more containers.
bool within_guarantee(const Books& books, const QueueLane& lane, const Ask& ask, std::int64_t count);

/// It moves the usage of nodes, users and queues, so that the usual rules see the result, and leaves the
/// containers and the node index alone. No room may be held meanwhile.
class Trial {
 public:
  using Mark = std::size_t;

  Trial(Books& books, const PreemptionSettings& settings);

  [[nodiscard]] Mark mark() const { return steps_.size(); }
  void undo(Mark mark);

  [[nodiscard]] bool any_excess() const { return !excess_.empty(); }
  /// Orders containers as victims: those with a notice, the most served queue's, the newest.
  void sort_victims(std::vector<Slot>& slots) const;

  /// Says whose `count` containers the next calls make room for.
  /// Returns whether any leaf may give to it.
  bool begin(Ask& ask, std::int64_t count);
  /// The containers of the leaves that may, best victim first.
  [[nodiscard]] std::vector<Slot> candidates() const;
  /// Evicts until that many of them fit on the node. If they cannot, it changes nothing.
  bool make_room(Node& node, std::int64_t count, Harm harm);
  /// Places them on `nodes`, and returns the victims that this takes. If it cannot, it changes nothing.
  std::optional<std::vector<Slot>> place(const std::vector<Node*>& nodes, Harm harm);

 private:
  struct Step {
    UserLane* payer;
    Node* node;
    const Amounts* size;
    Amount sign;
    Slot slot;  ///< kNoSlot for a placement
  };

  void apply(const Step& step, Amount direction);
  void record(const Step& step);
  void move(Slot slot, Amount sign);
  [[nodiscard]] std::int64_t left_of(const Ask& ask) const;
  [[nodiscard]] Harm harm_of(const Ask& ask) const;
  [[nodiscard]] std::vector<Slot> going_with(Slot slot) const;
  [[nodiscard]] bool has_excess(const QueueLane& leaf) const;
  [[nodiscard]] bool gives(const QueueLane& leaf) const;
  [[nodiscard]] bool may_give(const Container& container) const;
  [[nodiscard]] std::vector<Slot> candidates_on(const Node& node, std::int64_t count) const;
  [[nodiscard]] bool keeps_guarantees(const QueueLane& leaf, const Amounts& taken) const;
  bool evict(Slot slot, Harm harm);
  bool make_queue_room(Harm harm);
  [[nodiscard]] bool can_run_alone(const Ask& ask) const;
  std::vector<Slot> needed_victims(Mark since);

  Books& books_;
  const PreemptionSettings& settings_;
  std::vector<bool> protected_;           ///< by queue
  std::vector<const QueueLane*> excess_;  ///< the leaves that had one at the start
  std::vector<Step> steps_;
  std::unordered_set<Slot> evicted_;
  std::unordered_map<const Ask*, std::int64_t> evicted_of_;

  Ask* ask_ = nullptr;
  std::int64_t count_ = 0;
  /// By queue, on the ask's label, as of begin(): one placement may take a leaf into the dead zone.
  std::vector<bool> giving_;
};

}  // namespace capsched::alloc
