// Placements that preemption is clearing room for, and the room that is held for them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "core/amounts.hpp"

namespace capsched::alloc {

struct Ask;
struct Books;
struct Node;

/// What justifies a claim's evictions.
enum class Ground : std::uint8_t { kGuarantee, kLeafOrder };

/// The nodes for one proposal. It holds only ids, so it can outlive what it names: see wanting_ask().
struct Claim {
  enum class Stage : std::uint8_t {
    kEvicting,  ///< it has victims that still run
    kWaiting,   ///< it has none, but may count on those of an earlier claim
    kCleared,   ///< its room is free, and its limits have been checked
  };

  AppId app{};
  AskKey ask;
  std::vector<NodeId> nodes;  ///< one for each container
  Ground ground = Ground::kGuarantee;
  Stage stage = Stage::kEvicting;
  std::vector<ContainerId> victims;  ///< that still ran after the last round
  Millis due = 0;                    ///< the earliest that it can be cleared
  Amounts held;                      ///< on each of `nodes`; of size 0 if nothing is

  // What the choice of a gang's nodes rests on.
  std::optional<GangSpec> gang;
  std::vector<NodeId> anchors;  ///< of its running containers
  std::uint64_t topology = 0;
};

struct Claims {
  std::vector<Claim> open;                ///< the oldest first
  std::map<ProposalId, Claim> proposed;   ///< kept in case the host rejects them
  std::map<ContainerId, Millis> notices;  ///< when each may be killed
  std::vector<NodeId> holding;            ///< the nodes with room held
  std::uint64_t topology = 0;             ///< counts the changes of the domains
  bool ready = false;                     ///< whether the next decision should try the open ones
};

Claim make_claim(const Books& books, const Ask& ask, Ground ground, const std::vector<Node*>& nodes);
/// The claim's ask, if its next proposal could still be these nodes, given room; else null.
Ask* wanting_ask(const Books& books, const Claim& claim);
/// The claim must have a wanting_ask().
std::vector<Node*> nodes_of(const Books& books, const Claim& claim);
/// Whether the nodes have room for one of the ask's containers each time that they are listed.
bool all_fit(const Books& books, const Ask& ask, const std::vector<Node*>& nodes);

/// Keeps the room of all open claims from other asks. Nothing may be held yet.
void hold_room(Books& books);
void free_held_room(Books& books);
/// Holds the room again if the proposal, which has been undone, was a claim's.
void reopen_claim(Books& books, ProposalId proposal);
/// Recounts the held room from the claims, and returns the nodes where it is wrong.
std::vector<const Node*> nodes_wrongly_held(const Books& books);

}  // namespace capsched::alloc
