// The allocator's rules, written plainly: no index, no running sum, everything recounted each time.
#pragma once

#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched::test {

/// The twin's whole state. Nodes and labels stand at the position of their id, applications in its order.
using World = AllocatorSnapshot;
using AskName = std::tuple<AppId, std::int32_t, std::int64_t>;

inline AskName name_of(AppId app, AskKey key) { return {app, key.priority, key.request}; }

struct Decision {
  AppId app{};
  AskKey ask;
  std::vector<NodeId> nodes;
};

/// Admits the applications that can be.
void twin_admit(World& world);
bool twin_admitted(const AppSpec& app);

/// The next proposal, passing over the asks in `resting`.
std::optional<Decision> twin_decide(const World& world, const std::set<AskName>& resting);

Resources twin_total(const World& world, LabelId label);
Resources twin_usage(const World& world, QueueId queue, LabelId label);
Resources twin_usage(const World& world, NodeId node);
/// Whether the node has the ask's label and takes containers.
bool twin_usable(const NodeSpec& node, const AskSpec& ask);

}  // namespace capsched::test
