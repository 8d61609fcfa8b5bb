// Finds what an application waits for. Only a cause that is new is put into words.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "capsched/scheduler.hpp"
#include "simulator/outcome.hpp"
#include "simulator/waits/cause_words.hpp"
#include "simulator/waits/preemption_outlook.hpp"

namespace capsched::sim {

/// Of an ask's containers. The host's record of it is in the cache, where the scheduler's is not.
using SizeOf = std::function<Resources(AppId, AskKey)>;

class CauseFinder {
 public:
  /// The first three must outlive this.
  CauseFinder(const Scheduler& scheduler, const Cluster& cluster, const Holdings& holdings, SizeOf size_of);

  struct Finding {
    CauseId cause{};
    bool awaits_turn = false;  ///< there is room for it, unless others take that first
  };
  /// That of the first of its requests that lacks containers, as it has for the time `waited`.
  [[nodiscard]] Finding cause_for(AppId id, const scheduling::App& app, Millis waited, const Moment& moment);
  /// What Scheduler::waiting() says, and why preemption does not help.
  [[nodiscard]] std::vector<Reason> reasons_for(AppId id, const Moment& moment);
  [[nodiscard]] CauseId heartbeats();

  [[nodiscard]] std::vector<WaitingCause> take_causes() { return std::move(causes_); }

 private:
  /// All that the words for a cause depend on, in one tree.
  struct Sighting {
    std::string_view hold;  ///< the code, for an application that is not active
    WaitCause cause = WaitCause::kNotRunnable;
    QueueId queue{};
    LabelId label{};
    std::int64_t detail = 0;  ///< what else chooses among keys
    std::string user;         ///< if the key is that user's own
    Outlook outlook;
    bool operator==(const Sighting&) const = default;
  };
  struct SightingHash {
    std::size_t operator()(const Sighting& sighting) const;
  };

  void follow_tree();
  [[nodiscard]] CauseId hold_on(AppId id, const scheduling::App& app);
  [[nodiscard]] std::int64_t detail_of(const Wait& wait, const scheduling::App& app) const;
  /// The label whose nodes it would borrow, if it has none of its own.
  [[nodiscard]] std::optional<LabelId> only_lender(const Wait& wait) const;
  [[nodiscard]] bool is_room_scarce(LabelId label, const Resources& size) const;
  template <class InWords>
  [[nodiscard]] CauseId cause_at(Sighting sighting, const InWords& in_words);
  [[nodiscard]] CauseId id_of(WaitingCause cause);

  const Scheduler& scheduler_;
  const scheduling::HostedCluster& host_;
  const Cluster& cluster_;
  const Holdings& holdings_;
  SizeOf size_of_;
  std::vector<Amount> nodes_;  ///< by LabelId, how many there are

  std::int64_t tree_ = -1;  ///< HostedCluster::trees() when the next three were made
  bool masters_borrow_ = false;
  std::optional<PreemptionOutlook> outlook_;
  std::unordered_map<Sighting, CauseId, SightingHash> seen_;

  std::vector<WaitingCause> causes_;
  std::map<std::tuple<std::string_view, std::string, std::string, std::string, std::string>, CauseId> ids_;
  std::optional<CauseId> heartbeats_;
};

}  // namespace capsched::sim
