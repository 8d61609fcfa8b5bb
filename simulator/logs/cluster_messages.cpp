#include <algorithm>
#include <array>
#include <utility>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/messages.hpp"
#include "simulator/logs/sizes.hpp"

namespace capsched::sim::logs {
namespace {

/// Ends the reading of a message about a node.
std::pair<HistoryIndex, Stamp> finish_on_node(Message& message, std::string_view id, LogFacts& facts) {
  const HistoryIndex node = message.ok() ? facts.node(id) : kNoIndex;
  if (node == kNoIndex) message.fail();
  return {node, message.finish()};
}

/// NODE Node Transitioned from RUNNING to LOST
void read_node_transition(Message& message, LogFacts& facts) {
  using State = std::pair<std::string_view, NodeEvent>;
  constexpr std::array kStates{State{"RUNNING", NodeEvent::kUp},
                               State{"UNHEALTHY", NodeEvent::kUnhealthy},
                               State{"DECOMMISSIONING", NodeEvent::kDecommissioning},
                               State{"DECOMMISSIONED", NodeEvent::kDecommissioned},
                               State{"LOST", NodeEvent::kLost},
                               State{"SHUTDOWN", NodeEvent::kLost},
                               State{"REBOOTED", NodeEvent::kLost}};
  const std::string_view id = message.until(" Node Transitioned from ");
  const std::string_view from = message.state();
  message.expect(" to ");
  const auto to = std::ranges::find(kStates, message.state(), &State::first);
  if (to == kStates.end()) return message.fail();
  // The hosts of the include and exclude files are listed as inactive at each start, though they never ran.
  if (from == "NEW" && to->second != NodeEvent::kUp && to->second != NodeEvent::kUnhealthy) return;
  if (const auto [node, at] = finish_on_node(message, id, facts); at) facts.add_event(node, to->second, at);
}

void note_total(const std::optional<LoggedSize>& size, LogFacts& facts) {
  if (size) facts.largest_cluster = std::max(facts.largest_cluster, *size);
}

/// Added node NODE clusterResource: SIZE
void read_scheduler_node(Message& message, NodeEvent event, ClusterTotal& total, LogFacts& facts) {
  const std::string_view id = message.until(" ");
  if (!message.accept("clusterResource: ")) message.expect("cluster capacity: ");
  const std::optional<LoggedSize> size = parse_size(message.size());
  const auto [node, at] = finish_on_node(message, id, facts);
  const std::optional<LoggedSize> before = std::exchange(total.size, size);
  if (!at) return;
  facts.add_event(node, event, at);
  note_total(size, facts);
  const std::optional<LoggedSize> own = !size || !before             ? std::nullopt
                                        : event == NodeEvent::kAdded ? combine(*size, *before, -1)
                                                                     : combine(*before, *size, -1);
  if (own && own->memory_mb > 0) facts.nodes[node].offer_size(kClusterGrowth, at, facts.size(*own));
}

/// NodeManager from node HOST(cmPort: ...) registered with capability: SIZE, assigned nodeId NODE, node
/// labels { x }
void read_registration(Message& message, LogFacts& facts) {
  if (message.rest().find("registered with capability: ") == std::string_view::npos) return;
  message.until("registered with capability: ");
  const HistoryIndex size = facts.size(message.size());
  message.expect(", assigned nodeId ");
  const auto [node, at] = finish_on_node(message, trim(message.until_or_end(",")), facts);
  if (!at) return;
  facts.add_event(node, NodeEvent::kAdded, at);
  facts.nodes[node].offer_size(kStated, at, size);
  if (!message.accept(" node labels { ")) return;
  const HistoryIndex label = facts.label(trim(message.until("}")));
  if (message.ok() && label != kNoIndex) facts.set_label(node, label, at);
}

/// NM=NODE, labels=[x]
void read_node_labels(Message& message, LogFacts& facts) {
  const std::string_view id = message.until(", labels=[");
  const HistoryIndex label = facts.label(message.until("]"));
  if (const auto [node, at] = finish_on_node(message, id, facts); at && label != kNoIndex)
    facts.set_label(node, label, at);
}

/// Resolved HOST to /RACK. It is not stamped, as other programs log it too.
void read_rack(Message& message, LogFacts& facts) {
  const std::string_view host = message.until(" to ");
  const std::string_view rack = trim(message.until_or_end(" "));
  if (!is_fit_name(host, limits::kNameBytes) || !is_fit_name(rack, limits::kNameBytes) ||
      !rack.starts_with('/'))
    return;
  if (const std::optional<Millis> local = message.local_time()) facts.set_rack(host, rack, *local);
}

/// assignedContainer queue=root usedCapacity=... cluster=SIZE
void read_cluster_total(const Message& message, ClusterTotal& total, LogFacts& facts) {
  if (!total.last_seen.empty() && message.rest().ends_with(total.last_seen)) return;
  Scanner scan = message;
  scan.until(" cluster=");
  const std::string_view text = scan.size();
  total.last_seen = text;
  note_total(parse_size(text), facts);
}

bool is_node_transition(std::string_view text) {
  return text.substr(std::min(text.find(' '), text.size())).starts_with(" Node Transitioned from ");
}

}  // namespace

bool read_cluster_message(Message& message, ClusterTotal& total, LogFacts& facts) {
  if (message.accept("assignedContainer queue=")) {
    read_cluster_total(message, total, facts);
  } else if (message.accept("Added node ")) {
    read_scheduler_node(message, NodeEvent::kAdded, total, facts);
  } else if (message.accept("Removed node ")) {
    read_scheduler_node(message, NodeEvent::kRemoved, total, facts);
  } else if (message.accept("NodeManager from node ")) {
    read_registration(message, facts);
  } else if (message.accept("NM=")) {
    read_node_labels(message, facts);
  } else if (message.accept("Resolved ")) {
    read_rack(message, facts);
  } else if (message.accept("Update resource on node: ")) {
    total.size.reset();
  } else if (message.accept("Re-initializing queues...")) {
    if (const Stamp at = message.finish()) facts.add_event(ManagerEvent::kRefresh, at);
  } else if (message.accept("Transitioning to active state")) {
    total.size = LoggedSize();
  } else if (message.accept("Transitioned to active state")) {
    if (const Stamp at = message.finish()) facts.add_event(ManagerEvent::kActive, at);
  } else if (is_node_transition(message.rest())) {
    read_node_transition(message, facts);
  } else {
    return false;
  }
  return true;
}

}  // namespace capsched::sim::logs
