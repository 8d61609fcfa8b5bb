// Tries evictions and placements out on the books, and takes them back.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "allocator/books.hpp"
#include "allocator/preemption_donors.hpp"

namespace capsched::alloc {

/// It moves the usage of nodes, applications, users and queues, so that the usual rules see the result, and
/// leaves the containers and the node index alone. No room may be held meanwhile.
class Trial {
 public:
  using Mark = std::size_t;

  explicit Trial(Books& books);

  [[nodiscard]] Mark mark() const { return steps_.size(); }
  void undo(Mark mark);

  /// A kill can change what its application asks for, so none both gives and claims in one trial.
  [[nodiscard]] bool has_given(const App& app) const { return balance_of(app) < 0; }

  /// Says whose next proposal the calls below make room for, and at whose cost.
  void begin(Ask& ask, Donors& donors);
  /// Those where the containers of `apps` might make room for one of the ask's, by their best victim.
  std::vector<Node*> nodes_with_victims(std::span<const App* const> apps);
  // In these two, the best victim is the last.
  [[nodiscard]] std::vector<Slot> noticed_containers() const;
  std::vector<Slot> oldest_first(const App& app);
  /// Null unless the container could go for the ask, and alone.
  [[nodiscard]] Node* node_of_victim(Slot slot) const;
  /// Evicts until that many of them fit on the node. If they cannot, it changes nothing.
  bool make_room(Node& node, std::int64_t count, Harm harm, std::span<const Slot> likely = {});
  /// Places them on `nodes`, and returns the victims that this takes. If it cannot, it changes nothing.
  /// If the `likely` victims are enough, no others are looked at.
  std::optional<std::vector<Slot>> place(const std::vector<Node*>& nodes, Harm harm,
                                         std::span<const Slot> likely = {});

 private:
  struct Step {
    App* app;
    UserLane* payer;
    Node* node;
    const Amounts* size;
    Amount sign;
    Slot slot;  ///< kNoSlot for a placement
  };
  /// The higher goes first: the oldest notice, then a borrower, then the donors' order, then the newest.
  using VictimRank = std::array<std::uint64_t, 6>;
  static constexpr std::size_t kSome = 32;
  using SomeSlots = boost::container::small_vector<Slot, kSome>;
  using Listing = std::map<const Node*, std::int64_t>;

  /// T{} for a slot that was never set.
  template <class T>
  class BySlot {
   public:
    T operator[](Slot slot) const { return slot < values_.size() ? values_[slot] : T{}; }
    void set(Slot slot, T value) {
      if (slot >= values_.size()) values_.resize(std::size_t{slot} * 2 + 1);
      values_[slot] = value;
    }

   private:
    std::vector<T> values_;
  };

  void apply(const Step& step, Amount direction);
  void record(const Step& step);
  void move(Slot slot, Amount sign);
  [[nodiscard]] std::int64_t balance_of(const App& app) const;
  [[nodiscard]] std::int64_t left_of(const Ask& ask) const;
  [[nodiscard]] Harm harm_of(const Ask& ask) const;
  [[nodiscard]] std::vector<Slot> going_with(Slot slot) const;
  [[nodiscard]] VictimRank rank_of(Slot slot, const Donors::Order& order) const;
  void sort_victims(std::span<Slot> slots) const;
  const std::vector<Slot>& containers_of(const App& app);
  std::vector<Slot> candidates(std::span<const App* const> apps);
  [[nodiscard]] SomeSlots candidates_on(const Node& node, std::int64_t count) const;
  [[nodiscard]] bool could_fit(const Node& node, const Amounts& freed, std::int64_t count) const;
  bool evict(Slot slot, Harm harm);
  template <class Slots, class Helps, class Done>
  bool evict_until(const Slots& slots, Harm harm, Helps helps, Done done);
  [[nodiscard]] bool user_has_room() const;
  bool make_room_under_limits(Harm harm);
  [[nodiscard]] bool can_run_alone(const Ask& ask) const;
  std::vector<Slot> needed_victims(Mark since, const Listing& listed);

  Books& books_;
  BySlot<bool> noticed_;
  std::vector<std::pair<Millis, Slot>> by_notice_;  ///< the same, the latest first
  std::unordered_map<const App*, std::vector<Slot>> containers_;
  std::map<Donors::Kind, std::deque<Slot>> ranked_;  ///< candidates on any node, the best first

  std::vector<Step> steps_;
  BySlot<bool> evicted_;
  std::unordered_map<const Ask*, std::int64_t> evicted_of_;  ///< gangs and masters only
  std::unordered_map<const App*, std::int64_t> balance_;     ///< containers placed, less those evicted

  Ask* ask_ = nullptr;
  std::int64_t count_ = 0;
  Donors* donors_ = nullptr;
  Amounts user_had_;  ///< the claimant's, at begin()
};

}  // namespace capsched::alloc
