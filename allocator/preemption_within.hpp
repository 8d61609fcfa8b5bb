// Preemption within a leaf: for user limits, for application priority and for the fair order.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "allocator/preemption_donors.hpp"
#include "capsched/preemption.hpp"

namespace capsched::alloc {

/// Each rule moves room one way only: to a higher priority, to a user who stays within the limit from one
/// who stays at or above it, or to an application that stays no larger than its victim.
class LeafDonors final : public Donors {
 public:
  /// The lower claims first.
  using Turn = std::tuple<std::uint64_t, std::uint64_t, AppId>;

  LeafDonors(const Books& books, const PreemptionSettings& settings);

  /// Whether it is on in the leaf, and some rule could apply there.
  bool is_contested(const QueueLane& leaf);
  /// Whether a round that has given these notices in the leaf may give another.
  [[nodiscard]] bool may_give_notice(const QueueLane& leaf, const Amounts& noticed) const;
  /// Whether the leaf holds more than before the round's claims within it.
  bool has_grown(const QueueLane& leaf);
  [[nodiscard]] Turn turn_of(const App& app) const;

  [[nodiscard]] Ground ground() const override { return Ground::kLeafOrder; }
  [[nodiscard]] Harm worst_harm() const override { return Harm::kGang; }
  bool entitles(const Ask& ask) override { return is_on(*ask.lane->user->leaf); }
  void begin(const Ask& ask) override;
  [[nodiscard]] Kind kind() const override;
  std::vector<const App*> apps() override;
  bool gives(const Container& container) override;
  [[nodiscard]] bool can_spare(const Container& container, const Amounts& taken) const override;
  [[nodiscard]] Order order(const Container& container) const override {
    return order_of(*container.ask->app);
  }

 private:
  enum class Rule : std::uint8_t { kNone, kPriority, kUserLimit, kFairness };

  /// A leaf as it stood before the round's claims within it.
  struct Survey {
    bool on = false;
    Amounts used;
    Amounts user_limit;  ///< shared among all users with a runnable application, asking or not
    std::map<const User*, double> levels;  ///< the memory of an application at its fair share
  };

  const Survey& survey(const QueueLane& leaf);
  bool is_on(const QueueLane& leaf) { return settings_ != nullptr && survey(leaf).on; }
  [[nodiscard]] bool priority_counts(const App& app) const;
  [[nodiscard]] Amounts limit_for(const Survey& survey, const User& user) const;
  [[nodiscard]] bool is_over(const Survey& survey, const UserLane& user) const;
  [[nodiscard]] Order order_of(const App& app) const;
  [[nodiscard]] Rule rule_against(const App& app) const;
  [[nodiscard]] bool gives(const App& app, const UserLane& user) const;

  const Books& books_;
  const LeafPreemption* settings_;  ///< null if it is off
  std::vector<bool> exempt_;        ///< by queue
  std::map<const QueueLane*, Survey> surveys_;

  const Ask* ask_ = nullptr;
  const Survey* survey_ = nullptr;
  bool within_limit_ = false;  ///< the claimant's user, with the claim
  double level_ = 0;           ///< of that user
  bool below_level_ = false;   ///< the claimant, without it
};

}  // namespace capsched::alloc
