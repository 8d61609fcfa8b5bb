// Node and rack preferences, and the delay before an ask settles for less.
//
// An ask that finds only nodes that it may not take yet leaves the demand index. It comes back when room is
// freed in one of its racks, or when its delay ends.
#pragma once

#include <optional>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// Whether its wait for a preferred node has begun. From then on it holds up nobody.
inline bool is_delayed(const Ask& ask) { return ask.preferred && ask.preferred->since; }

/// Which counts a container on the node would meet; nothing if `relax` rules the node out.
std::optional<Locality> match_of(const Preferences& prefer, const Node& node);
/// How long the ask waits before it takes such a node. It must have preferences.
Millis delay_before(Books& books, const Ask& ask, Locality locality);
/// Whether that time has passed, or as many containers as it stands for have been placed meanwhile.
bool has_waited_for(Books& books, const Ask& ask, Locality locality);
/// Whether the ask may take the node by now, as far as its preferences go.
bool delay_has_passed(Books& books, const Ask& ask, const Node& node);
/// Hadoop takes a node of a preferred rack as any other until the rack's own delay has passed.
bool is_local_in_hadoop(Books& books, const Ask& ask, const Node& node);
/// Since it first missed, or 0.
Millis time_waited(const Books& books, const Ask& ask);

/// The best node of that label with room, however long the ask would have to wait for it.
Node* best_match(Books& books, const Ask& ask, const Partition& partition);
/// The same if its delay has passed. If not, the wait begins or goes on.
Node* take_turn_at(Books& books, Ask& ask, const Partition& partition);
/// For an ask whose turn on its own label has found no node.
void park_until_delay_ends(Books& books, Ask& ask);

/// Lowers the counts that the proposal meets, until settle_match().
Locality use_match(Books& books, Ask& ask, Slot proposal);
void settle_match(Ask& ask, Slot proposal, bool confirmed);

/// Replaces the counts. A wait that has begun goes on.
void set_preferences(Books& books, Ask& ask, const std::optional<Preferences>& prefer);
/// As the host would state them now.
std::optional<Preferences> preferences_of(const Ask& ask);
/// Call it when an ask with preferences starts or stops having something pending.
void follow_pending(Books& books, Ask& ask);

/// Brings back the asks whose delay has ended.
void end_delays(Books& books);

}  // namespace capsched::alloc
