#include "simulator/logs/messages.hpp"
#include "simulator/logs/sizes.hpp"

namespace capsched::sim::logs {
namespace {

ContainerEnd end_in(std::string_view state) {
  if (is_same(state, "COMPLETED")) return ContainerEnd::kCompleted;
  if (is_same(state, "RELEASED")) return ContainerEnd::kReleased;
  if (is_same(state, "KILLED")) return ContainerEnd::kKilled;
  return is_same(state, "EXPIRED") ? ContainerEnd::kExpired : ContainerEnd::kNotLogged;
}

/// ID Container Transitioned from NEW to ALLOCATED
void read_container_transition(Message& message, LogFacts& facts) {
  const ContainerKey key = message.container();
  if (message.ok() && !message.accept(" Container Transitioned from ")) return;
  const std::string_view from = message.state();
  message.expect(" to ");
  const std::string_view to = message.state();
  const ContainerEnd end = end_in(to);
  Stamp ContainerFacts::*const step = end != ContainerEnd::kNotLogged ? &ContainerFacts::ended
                                      : is_same(to, "ALLOCATED")      ? &ContainerFacts::allocated
                                      : is_same(to, "ACQUIRED")       ? &ContainerFacts::acquired
                                      : is_same(to, "RUNNING")        ? &ContainerFacts::running
                                      : is_same(to, "RESERVED")       ? &ContainerFacts::reserved
                                                                      : nullptr;
  if (step == nullptr) message.fail();
  const Stamp at = message.finish();
  if (!at) return;
  // After a restart, a container that a node reports goes from NEW straight to RUNNING or COMPLETED.
  const bool is_new = is_same(from, "NEW");
  if (is_new && is_same(to, "RUNNING")) return;
  ContainerFacts& container = facts.container(key);
  if (is_new && is_same(to, "ACQUIRED")) container.allocated.keep_earliest(at);  // an opportunistic one
  if (is_same(from, "RESERVED") || (is_new && is_same(to, "KILLED"))) container.reserved.keep_earliest(at);
  if (end != ContainerEnd::kNotLogged && (container.end == ContainerEnd::kNotLogged || !is_new))
    container.end = end;
  (container.*step).keep_earliest(at);
}

/// What a node has used and has free add up to its size.
void read_node_size(Scanner scan, Stamp at, NodeFacts& node, LogFacts& facts) {
  const auto& [source, since] = node.size_source;
  if (source > kUsedAndFree || (source == kUsedAndFree && at.local() < since + kHour)) return;
  scan.until(" containers, ");
  const std::optional<LoggedSize> used = parse_size(scan.size());
  scan.expect(" used and ");
  const std::optional<LoggedSize> free = parse_size(scan.size());
  // A node that is being drained is cut down to what it runs.
  if (!used || !free || (node.size != kNoIndex && free->memory_mb <= 0)) return;
  if (const std::optional<LoggedSize> size = combine(*used, *free, 1))
    node.offer_size(kUsedAndFree, at, facts.size(*size));
}

/// Assigned container ID of capacity SIZE on host NODE, which has 3 containers, SIZE used and SIZE available
void read_on_node(Message& message, Stamp ContainerFacts::*step, LogFacts& facts) {
  const ContainerKey key = message.container();
  if (message.ok() && !message.accept(" of capacity ")) return;
  const HistoryIndex size = facts.size(message.size());
  message.expect(" on host ");
  const std::string_view host = message.until(",");
  message.expect(" which ");
  if (size == kNoIndex) message.fail();
  const Stamp at = message.finish();
  if (!at) return;
  ContainerFacts& container = facts.container(key);
  (container.*step).keep_earliest(at);
  container.size = size;
  container.node = facts.node(host);
  if (container.node == kNoIndex) return;
  if (Scanner count = message; count.accept("has ")) {
    const auto containers = count.number<std::uint32_t>();
    if (count.accept(" containers")) container.on_its_node = containers;
  }
  read_node_size(message, at, facts.nodes[container.node], facts);
}

/// Container: [ContainerId: ID, ... NodeId: NODE, ... Resource: SIZE, Priority: 20, ...]
ContainerFacts* read_description(Message& message, LogFacts& facts) {
  if (message.ok() && !message.accept("Container: [ContainerId: ")) return nullptr;
  const ContainerKey key = message.container();
  message.until("NodeId: ");
  const std::string_view host = message.until(",");
  message.until("Resource: ");
  const HistoryIndex size = facts.size(message.size());
  message.expect(", Priority: ");
  const auto priority = message.number<std::int32_t>();
  message.expect(",");
  if (!message.finish()) return nullptr;
  ContainerFacts& container = facts.container(key);
  container.priority = priority;
  if (container.size == kNoIndex) container.size = size;
  if (container.node == kNoIndex) container.node = facts.node(host);
  return &container;
}

/// Non-AM container preempted, current appAttemptId=ATTEMPT, containerId=ID, resource=SIZE
void read_preemption(Message& message, LogFacts& facts) {
  message.until(", containerId=");
  const ContainerKey key = message.container();
  message.expect(",");
  const Stamp at = message.finish();
  if (!at) return;
  ContainerFacts& container = facts.container(key);
  container.is_preempted = true;
  container.ended.keep_earliest(at);
}

}  // namespace

bool read_container_message(Message& message, LogFacts& facts) {
  if (message.is_at("container_")) {
    read_container_transition(message, facts);
  } else if (message.accept("Assigned container ")) {
    read_on_node(message, &ContainerFacts::allocated, facts);
  } else if (message.accept("Released container ")) {
    read_on_node(message, &ContainerFacts::ended, facts);
  } else if (message.accept("assignedContainer application attempt=")) {
    message.until(" container=");
    read_description(message, facts);
  } else if (message.accept("completedContainer container=")) {
    read_description(message, facts);
  } else if (message.accept("Storing attempt: AppId: ")) {
    message.until(" MasterContainer: ");
    if (ContainerFacts* container = read_description(message, facts)) container->is_am = true;
  } else if (message.accept("Non-AM container preempted,") || message.accept("AM container preempted,")) {
    read_preemption(message, facts);
  } else {
    return false;
  }
  return true;
}

}  // namespace capsched::sim::logs
