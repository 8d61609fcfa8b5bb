// What the engine has to say after a batch of messages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plugin/native/facts.hpp"

namespace capsched::yarn {

struct Slot {
  NodeId node{};
  std::size_t ask = 0;  ///< a position in the LiveApp::asks that were last sent
};

/// Containers to start together, or not at all.
struct Placement {
  ProposalId id{};
  AppId app{};
  Locality locality = Locality::kAnywhere;
  bool borrowed = false;
  bool passes_user_share = false;
  std::vector<Slot> slots;
};

struct Eviction {
  AppId app{};
  ContainerName container;
  NodeId node{};
  bool kill = false;  ///< or else give notice
};

struct Explanation {
  AppId app{};
  std::string text;  ///< empty if it no longer waits
};

/// What a queue's capability on one label says of one resource.
struct NamedCap {
  std::string queue;
  std::string label;
  std::string resource;
  Amount most = 0;
};

struct Report {
  std::vector<std::string> notes;           ///< for the log
  std::vector<std::string> warnings;        ///< for the log
  std::vector<std::string> refusals;        ///< why settings, or a gang, cannot be taken
  std::vector<std::string> errors;          ///< why capsched expects Hadoop to refuse a configuration
  std::vector<std::string> faults;          ///< where an audit found the two states unequal
  std::vector<std::string> resource_types;  ///< after a reset: the order of all amounts
  std::vector<Eviction> evictions;          ///< they come before the placements
  std::vector<Placement> placements;
  std::vector<Explanation> explanations;
  std::optional<std::vector<NamedCap>> caps;  ///< all of them, whenever they may have changed
  std::int64_t gang_timeouts = 0;
  std::int64_t limit_differences = 0;
};

}  // namespace capsched::yarn
