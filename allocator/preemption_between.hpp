// Preemption between queues: leaves over their guarantee give to those that stay within theirs.
#pragma once

#include <cstdint>
#include <vector>

#include "allocator/preemption_donors.hpp"
#include "capsched/preemption.hpp"

namespace capsched::alloc {

/// Whether the queue stays within its guarantee, in what the ask uses, with its next proposal.
bool within_guarantee(const Books& books, const QueueLane& lane, const Ask& ask);

class QueueDonors final : public Donors {
 public:
  QueueDonors(const Books& books, const PreemptionSettings& settings);

  [[nodiscard]] bool any_excess() const { return !excess_.empty(); }

  [[nodiscard]] Ground ground() const override { return Ground::kGuarantee; }
  [[nodiscard]] Harm worst_harm() const override { return Harm::kApplication; }
  bool entitles(const Ask& ask) override;
  void begin(const Ask& ask) override;
  [[nodiscard]] Kind kind() const override { return {claimant_->parent, index_of(reach_->queue->id)}; }
  std::vector<const App*> apps() override;
  bool still_gives(const App& app) override {
    return gives(*claimant_->partition->lanes[index_of(app.user->queue->id)]);
  }
  bool gives(const Container& container) override { return gives(*container.payer->leaf); }
  [[nodiscard]] bool can_spare(const Container& container, const Amounts& taken) const override {
    return keeps_guarantees(*container.payer->leaf, taken);
  }
  [[nodiscard]] Order order(const Container& container) const override {
    const App& app = *container.ask->app;
    return {container.payer->leaf->rank.value, lowliness(app), index_of(app.id)};
  }

 private:
  struct Verdict {
    std::uint64_t claim = 0;  ///< it holds while this is `claims_`
    bool gives = false;
  };

  [[nodiscard]] bool has_excess(const QueueLane& leaf) const;
  bool gives(const QueueLane& leaf);
  [[nodiscard]] bool keeps_guarantees(const QueueLane& leaf, const Amounts& taken) const;

  const Books& books_;
  float dead_zone_;
  std::vector<bool> protected_;           ///< by queue
  std::vector<const QueueLane*> excess_;  ///< the leaves that had one at the start

  std::uint64_t claims_ = 0;
  const QueueLane* claimant_ = nullptr;
  const QueueLane* reach_ = nullptr;  ///< victims come from inside it
  /// By queue, on the claimant's label. They are kept, since one claim may take a leaf into the dead zone.
  std::vector<Verdict> verdicts_;
};

}  // namespace capsched::alloc
