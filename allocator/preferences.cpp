#include "allocator/preferences.hpp"

#include <algorithm>
#include <utility>

#include "allocator/demand_index.hpp"
#include "allocator/node_index.hpp"
#include "allocator/rack_watch.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

const RackDirectory& directory_of(Books& books) {
  if (books.racks) return *books.racks;
  RackDirectory& directory = books.racks.emplace();
  for (const auto& node : books.nodes) {
    if (!node || !keeps_containers(node->state)) continue;
    directory.nodes[node->rack].push_back(node.get());
    ++directory.size;
  }
  return directory;
}

std::int64_t places_named(const Preferences& prefer) {
  return std::ranges::count_if(prefer.nodes, [](const auto& node) { return node.second > 0; }) +
         std::ranges::count_if(prefer.racks, [](const auto& rack) { return rack.second.count > 0; });
}

// The heartbeats, of any node, that Hadoop lets the ask miss before any node will do.
std::int64_t misses_before_anywhere(const LocalityDelay& delay, const Ask& ask, std::int64_t nodes) {
  const std::int64_t places = places_named(ask.preferred->left);
  if (places == 0) return 0;
  if (delay.rack_additional >= 0) return std::int64_t{delay.node} + delay.rack_additional;
  return times(ask.pending(), std::min(places, nodes)) / nodes;
}

std::int64_t node_count(Books& books) { return std::max<std::int64_t>(1, directory_of(books).size); }

std::int64_t misses_before(Books& books, const Ask& ask, Locality locality) {
  if (locality == Locality::kNode) return 0;
  const LocalityDelay& delay = books.locality_delay;
  const std::int64_t nodes = node_count(books);
  std::int64_t misses = ask.preferred->left.relax ? misses_before_anywhere(delay, ask, nodes) : kUnlimited;
  // Once any node will do, so will one in a preferred rack.
  if (locality == Locality::kRack) misses = std::min<std::int64_t>(misses, delay.node);
  return std::clamp<std::int64_t>(misses, 0, nodes);
}

// The nodes whose heartbeats reach the application in Hadoop, which counts no miss in a blacklisted rack.
std::int64_t nodes_heard(Books& books, const App& app) {
  std::int64_t nodes = node_count(books);
  if (!books.settings.predicts_hadoop) return nodes;
  const auto& racks = directory_of(books).nodes;
  for (const std::string& place : app.blacklist) {
    if (const auto rack = racks.find(place); rack != racks.end()) nodes -= std::ssize(rack->second);
  }
  return std::max<std::int64_t>(1, nodes);
}

Millis time_for(Books& books, const Ask& ask, std::int64_t misses) {
  const std::int64_t nodes = nodes_heard(books, *ask.app);
  return after(times(misses, books.locality_delay.heartbeat), nodes - 1) / nodes;
}

bool has_missed(Books& books, const Ask& ask, std::int64_t misses) {
  const Preferred& preferred = *ask.preferred;
  const std::int64_t passed =
      preferred.since ? ask.lane->partition->turns - preferred.since_turn : preferred.misses;
  return passed >= misses || time_waited(books, ask) >= time_for(books, ask, misses);
}

// The nearest kind of node that the ask must still wait for.
std::optional<Locality> next_step(Books& books, const Ask& ask) {
  if (!has_waited_for(books, ask, Locality::kRack)) return Locality::kRack;
  const bool goes_on = ask.preferred->left.relax && !has_waited_for(books, ask, Locality::kAnywhere);
  return goes_on ? std::optional(Locality::kAnywhere) : std::nullopt;
}

void set_timer(Books& books, Ask& ask, std::optional<Millis> at) {
  books.delays.place(ask, ask.preferred->timer, at ? Seat{{ordinal(*at), ask.serial}, kAnySize} : Seat{});
}

void end_wait(Books& books, Ask& ask) {
  ask.preferred->since.reset();
  ask.preferred->run = ask.preferred->misses = 0;
  set_timer(books, ask, std::nullopt);
}

void go_on_waiting(Books& books, Ask& ask) {
  Preferred& preferred = *ask.preferred;
  if (!preferred.since) preferred.since_turn = ask.lane->partition->turns - preferred.misses;
  const Millis since = preferred.since.value_or(books.now);
  preferred.since = since;
  const std::optional<Locality> step = next_step(books, ask);
  set_timer(books, ask, step ? std::optional(after(since, delay_before(books, ask, *step))) : std::nullopt);
}

// Once any node will do, Hadoop's ask takes those that report, and only so many of them are in the rack.
bool rack_restarts_wait(Books& books, Ask& ask, const Node& node) {
  if (!books.locality_delay.rack_resets) return false;
  if (books.settings.predicts_hadoop) return is_local_in_hadoop(books, ask, node);
  if (!ask.preferred->left.relax || !has_waited_for(books, ask, Locality::kAnywhere)) return true;
  return ++ask.preferred->run * std::ssize(directory_of(books).nodes.at(node.rack)) >= node_count(books);
}

void add_to_counts(Preferences& prefer, const Match& match, std::int64_t change) {
  if (match.locality == Locality::kNode) prefer.nodes[match.node] += change;
  if (match.locality != Locality::kAnywhere) prefer.racks[match.rack].count += change;
}

}  // namespace

std::optional<Locality> match_of(const Preferences& prefer, const Node& node) {
  const auto rack = prefer.racks.find(node.rack);
  if (rack == prefer.racks.end() || rack->second.count <= 0)
    return prefer.relax ? std::optional(Locality::kAnywhere) : std::nullopt;
  const auto named = prefer.nodes.find(node.name);
  if (named != prefer.nodes.end() && named->second > 0) return Locality::kNode;
  return rack->second.relax ? std::optional(Locality::kRack) : std::nullopt;
}

Millis delay_before(Books& books, const Ask& ask, Locality locality) {
  return time_for(books, ask, misses_before(books, ask, locality));
}

bool has_waited_for(Books& books, const Ask& ask, Locality locality) {
  return has_missed(books, ask, misses_before(books, ask, locality));
}

bool is_local_in_hadoop(Books& books, const Ask& ask, const Node& node) {
  const std::optional<Locality> match = match_of(ask.preferred->left, node);
  return match == Locality::kNode ||
         (match == Locality::kRack &&
          has_missed(books, ask, std::clamp<std::int64_t>(books.locality_delay.node, 0, node_count(books))));
}

bool delay_has_passed(Books& books, const Ask& ask, const Node& node) {
  const std::optional<Locality> match = match_of(ask.preferred->left, node);
  return match && has_waited_for(books, ask, *match);
}

Millis time_waited(const Books& books, const Ask& ask) {
  const WideSum waited = WideSum{books.now} - ask.preferred->since.value_or(books.now);
  return static_cast<Millis>(std::clamp<WideSum>(waited, 0, kUnlimited));
}

Node* best_match(Books& books, const Ask& ask, const Partition& partition) {
  const Preferences& prefer = ask.preferred->left;
  const RackDirectory& directory = directory_of(books);
  Node* best = nullptr;
  std::pair<Locality, Rank> best_key;
  for (const auto& [rack, wanted] : prefer.racks) {
    const auto found = wanted.count > 0 ? directory.nodes.find(rack) : directory.nodes.end();
    if (found == directory.nodes.end()) continue;
    for (Node* node : found->second) {
      const Seat& seat = seat_for(*node, ask);
      if (node->partition != &partition || (seat.mask & ask.size_class) == 0) continue;
      if (best != nullptr && best_key < std::pair(Locality::kNode, seat.rank)) continue;
      const std::optional<Locality> match = match_of(prefer, *node);
      if (!match || !has_room(books, *node, ask.size) || is_blacklisted(*node, *ask.app)) continue;
      if (best != nullptr && best_key < std::pair(*match, seat.rank)) continue;
      best = node;
      best_key = {*match, seat.rank};
    }
  }
  if (best != nullptr || !prefer.relax) return best;
  return first_node(books, ask, partition,
                    [&](const Node& node) { return match_of(prefer, node).has_value(); });
}

Node* take_turn_at(Books& books, Ask& ask, const Partition& partition) {
  Node* node = best_match(books, ask, partition);
  if (node != nullptr && delay_has_passed(books, ask, *node)) return node;
  go_on_waiting(books, ask);
  return nullptr;
}

void park_until_delay_ends(Books& books, Ask& ask) {
  const std::optional<Locality> step = next_step(books, ask);
  park(ask, ask.lane->partition->delayed,
       ordinal(step ? ask.preferred->since_turn + misses_before(books, ask, *step) : kUnlimited));
}

Locality use_match(Books& books, Ask& ask, Slot proposal) {
  Preferred& preferred = *ask.preferred;
  const Node& node = *books.containers[proposal].node;
  const Locality locality = match_of(preferred.left, node).value_or(Locality::kAnywhere);
  const bool restarts =
      locality == Locality::kNode || (locality == Locality::kRack && rack_restarts_wait(books, ask, node));
  add_to_counts(preferred.left, preferred.open[proposal] = {locality, node.name, node.rack}, -1);
  preferred.misses += books.settings.predicts_hadoop ? 1 : 0;
  if (restarts) end_wait(books, ask);
  return locality;
}

void settle_match(Ask& ask, Slot proposal, bool confirmed) {
  const auto entry = ask.preferred->open.extract(proposal);
  if (entry && !confirmed) add_to_counts(ask.preferred->left, entry.mapped(), 1);
}

void set_preferences(Books& books, Ask& ask, const std::optional<Preferences>& prefer) {
  if (ask.preferred) watch_racks(books, ask, false);
  if (!prefer) {
    if (ask.preferred) end_wait(books, ask);
    return ask.preferred.reset();
  }
  if (!ask.preferred) ask.preferred = std::make_unique<Preferred>();
  ask.preferred->left = *prefer;
  for (const auto& [slot, match] : ask.preferred->open) add_to_counts(ask.preferred->left, match, -1);
  if (ask.pending() > 0) watch_racks(books, ask, true);
}

std::optional<Preferences> preferences_of(const Ask& ask) {
  if (!ask.preferred) return std::nullopt;
  Preferences prefer = ask.preferred->left;
  for (const auto& [slot, match] : ask.preferred->open) add_to_counts(prefer, match, 1);
  std::erase_if(prefer.nodes, [](const auto& node) { return node.second <= 0; });
  std::erase_if(prefer.racks, [](const auto& rack) { return rack.second.count <= 0; });
  return prefer;
}

void follow_pending(Books& books, Ask& ask) {
  watch_racks(books, ask, ask.pending() > 0);
  if (ask.pending() == 0) end_wait(books, ask);
}

void end_delays(Books& books) {
  while (!books.delays.empty() && books.delays.front().rank.value <= ordinal(books.now)) {
    Ask& ask = *books.delays.front().item;
    set_timer(books, ask, std::nullopt);
    reconsider(books, ask);
  }
}

}  // namespace capsched::alloc
