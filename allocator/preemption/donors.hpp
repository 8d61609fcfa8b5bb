// Who may give containers to a claim. Each ground for preemption has its own answer.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "allocator/preemption/claims.hpp"

namespace capsched::alloc {

/// What an eviction may break. Each includes those before it, and is a later resort.
enum class Harm : std::uint8_t { kContainer, kGang, kApplication };
inline constexpr std::array kHarms{Harm::kContainer, Harm::kGang, Harm::kApplication};

/// One serves a whole round, and sees the usage as the round's trial has left them.
class Donors {
 public:
  /// The higher gives first.
  using Order = std::array<std::uint64_t, 3>;
  /// Equal for claimants that have the same victims to choose from.
  using Kind = std::pair<const void*, std::int64_t>;

  Donors() = default;
  Donors(const Donors&) = delete;
  Donors& operator=(const Donors&) = delete;
  virtual ~Donors() = default;

  [[nodiscard]] virtual Ground ground() const = 0;
  [[nodiscard]] virtual Harm worst_harm() const = 0;
  /// Whether this ground could justify evictions for the ask's next proposal.
  virtual bool entitles(const Ask& ask) = 0;

  /// Says whose next proposal the calls below are about.
  virtual void begin(const Ask& ask) = 0;
  [[nodiscard]] virtual Kind kind() const = 0;
  /// Those that may give on the claimant's label.
  virtual std::vector<const PartitionQueue*> leaves() = 0;
  /// Appends those that may give in one of them. Within a leaf, that is in the order of giving.
  virtual void add_apps(const PartitionQueue& leaf, std::vector<const App*>& apps) = 0;
  /// Whether one of those still may, after the claims since.
  virtual bool still_gives(const App& /*app*/) { return true; }
  virtual bool gives(const Container& container) = 0;
  /// False only if no claimant of the round is given the container.
  [[nodiscard]] virtual bool may_ever_give(const Container& /*container*/) const { return true; }
  /// Whether the container's application may lose `taken`, which that container's user holds.
  [[nodiscard]] virtual bool can_spare(const Container& container, const Amounts& taken) const = 0;
  /// The same for all of an application's containers on one label.
  [[nodiscard]] virtual Order order(const Container& container) const = 0;
};

/// The applications that may give to one kind of claimant. Mostly the first few will
/// do, so they are listed leaf by leaf as they are needed.
class Givers {
 public:
  explicit Givers(Donors& donors) : donors_(&donors), leaves_(donors.leaves()) {}

  /// Null past the last.
  const App* at(std::size_t position) {
    while (position >= apps_.size() && listed_ < leaves_.size())
      donors_->add_apps(*leaves_[listed_++], apps_);
    return position < apps_.size() ? apps_[position] : nullptr;
  }

  const std::vector<const App*>& all() {
    at(SIZE_MAX);
    return apps_;
  }

 private:
  Donors* donors_;
  std::vector<const PartitionQueue*> leaves_;
  std::size_t listed_ = 0;
  std::vector<const App*> apps_;
};

/// The higher the priority, the lower this is. It has 32 bits.
inline std::uint64_t lowliness(const App& app) {
  return static_cast<std::uint64_t>(std::int64_t{INT32_MAX} - app.priority);
}

}  // namespace capsched::alloc
