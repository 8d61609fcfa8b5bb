// The allocator's rules, written plainly: no index, no running sum, everything recounted each time.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "tests/allocator/twin_limits.hpp"

namespace capsched::test {

using AskName = std::tuple<AppId, std::int32_t, std::int64_t>;

inline AskName name_of(AppId app, AskKey key) { return {app, key.priority, key.request}; }

struct Contender {
  const World::App* app = nullptr;
  const World::Ask* ask = nullptr;
  [[nodiscard]] AskName name() const { return name_of(app->id, ask->key); }
};

/// What a random world may bring about, besides waits.
enum class Feat : std::uint8_t {
  kAdmittedLate,
  kAmMoved,  ///< off the node that any other ask would have got
  kHoldPlannedAnew,
  kHeldGangStarted,
  kHeldAskStarted,
  kTurnBesideHold,
  kSharePassed,
  kBackfillWithAm,
  kBackfillInTime,
  kBackfillToTakeBack,
  kStallEnded,
};

/// What the twin remembers from one decision to the next; no snapshot has it.
struct Memory {
  struct Ask {
    void end_wait() {
      missed_at.reset();
      run = 0;
    }

    std::optional<Millis> missed_at;
    std::int64_t run = 0;
    std::int64_t missed_turn = 0;
    bool overtaken = false;
    std::vector<NodeId> nodes_reserved;
    std::int64_t width = 1;
    int lapses = 0;
    std::set<NodeId> lapsed;
    Millis rest_until = std::numeric_limits<Millis>::min();
  };
  struct Reservation {
    AskName ask;
    Millis until = 0;
    bool to_check = false;
  };

  struct Claim {
    AskName ask;
    std::vector<NodeId> nodes;
    bool evicting = false;  ///< it had victims that still ran after the last round
    bool cleared = false;   ///< neither it nor an earlier claim had
    std::vector<std::int64_t> ground;
  };

  /// For a call of decide() that may make `most` proposals. Without news, the claims stay as they are.
  void begin_decision(Millis time, std::size_t most, bool has_news);
  void end_reservation(NodeId node);
  /// The newest go first.
  void end_reservations(const AskName& ask, std::int64_t most = 0);
  void follow_count(const AskName& ask, std::int64_t count);
  void container_ended(NodeId node, LabelId label);

  Millis now = 0;
  std::set<AskName> resting;         ///< backing off
  bool reservations_served = false;  ///< in this decision
  std::map<AskName, Ask> asks;       ///< while they have a count
  std::map<NodeId, Reservation> reservations;
  std::size_t room_in_batch = 0;
  std::set<AskName> forming;  ///< gangs whose minimum is in this batch
  std::vector<Claim> claims;
  bool claims_ready = false;              ///< the next decision tries them
  std::optional<std::size_t> next_claim;  ///< while this one does
  std::map<NodeId, Resources> claimed;
  bool preempts = false;        ///< there has been a round
  std::size_t next_hold = 0;    ///< to try in this decision
  bool is_out_of_turn = false;  ///< this decision has no more turns
  std::map<ContainerId, Millis> started;
  std::map<AskName, Millis> last_lifetimes;
  std::set<Feat> feats;
  std::int64_t topologies = 0;  ///< counts the nodes that have come, gone or changed their rack
  std::map<LabelId, std::int64_t> turns;
  std::set<LabelId> churned;
  std::map<LabelId, Millis> next_review;
  std::map<LabelId, unsigned> winners_in_review;  ///< while it has found nobody
};

struct Decision {
  AppId app{};
  AskKey ask;
  std::vector<NodeId> nodes;
  Locality locality = Locality::kAnywhere;
  bool borrowed = false;
  bool passes_user_share = false;
  /// The asks that it overtakes, if starvation is to be reviewed once it is booked.
  std::optional<std::vector<Contender>> overtaken;
  std::optional<Memory::Claim> claim;  ///< that it serves
};

/// The next proposal.
std::optional<Decision> twin_decide(const World& world, Memory& memory);
/// For a container that the allocator proposes when there is no next one. Throws unless that is allowed.
Decision twin_allow(const World& world, Memory& memory, const Contender& who, NodeId node);
/// Call it after the last proposal of a call of decide().
void twin_end_decision(const World& world, Memory& memory);

std::optional<Contender> find_ask(const World& world, const AskName& name);
/// How many containers the ask's next proposal has.
std::int64_t batch_of(const World& world, const Contender& who);
/// Starts the ask's next containers one by one in a copy of the world; nothing if any is refused.
std::vector<NodeId> try_ask(const World& before, Memory& memory, const Contender& who);
/// Whether the ask has missed as many heartbeats as Hadoop wants before such a node, by the time or the
/// turns.
bool has_missed_enough(const World& world, Memory& memory, const Contender& who, Locality locality);
/// Whether it is a gang with a mode or with subgroups.
bool is_tiered(const AskSpec& ask);
/// Whether the ask may use the node, given room.
bool would_do(const World& seen, NodeId id, const AskSpec& ask);
bool wants_custom_resource(const AskSpec& ask);
/// Nothing if `relax` rules the node out.
std::optional<Locality> twin_match(const AskSpec& ask, const NodeSpec& node);
/// The world as the application sees it: nodes that are reserved or on its blacklist take no containers, and
/// claimed or held room is taken.
World seen_by(World world, const Memory& memory, const AppSpec& app);
/// The nodes of the ask's label with room for it, the best first, whatever it prefers.
std::vector<NodeId> nodes_with_room(const World& world, const AskSpec& ask);

}  // namespace capsched::test
