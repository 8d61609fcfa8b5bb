// Makes a history's nodes, refreshes and restarts of the facts.
#pragma once

#include <utility>
#include <vector>

#include "simulator/logs/clock.hpp"

namespace capsched::sim::logs {

class NodeHistory {
 public:
  /// Fills in the history's nodes, refreshes and restarts. It needs its start.
  NodeHistory(const LogFacts& facts, const Clock& clock, ClusterHistory& history);

  // Each takes a position in LogFacts::nodes.
  [[nodiscard]] HistoryIndex position_of(HistoryIndex id) const { return ids_[id].position; }
  [[nodiscard]] HistoryIndex label_at(HistoryIndex id, Millis time) const;
  /// Whether the scheduler dropped it then, with its containers.
  [[nodiscard]] bool was_dropped_at(HistoryIndex id, Millis time) const;

  /// One "host:port".
  struct Id {
    const NodeFacts* facts = nullptr;
    std::vector<std::pair<Millis, NodeEvent>> events;     ///< by time
    std::vector<std::pair<Millis, HistoryIndex>> labels;  ///< its own and its host's, by time
    std::vector<Millis> drops;
    Millis first_use = kUnlimited;  ///< by a container
    Millis last_use = kNotLogged;
    std::pair<Millis, HistoryIndex> containers_label{kNotLogged, 0};  ///< of the last that has one logged
    HistoryIndex position = kNoIndex;

    [[nodiscard]] Millis first_seen() const;
  };

 private:
  void note_uses(const LogFacts& facts, const Clock& clock);

  std::vector<Id> ids_;
};

}  // namespace capsched::sim::logs
