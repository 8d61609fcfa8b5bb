#include "simulator/node_managers.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "plan/scheduler/state.hpp"
#include "simulator/checked.hpp"

namespace capsched::sim {

NodeManagers::NodeManagers(Scheduler& scheduler, Cluster cluster)
    : scheduler_(scheduler), cluster_(std::move(cluster)), finder_(cluster_) {}

std::vector<RunningContainer> NodeManagers::apply(const Event& event) {
  std::vector<RunningContainer> lost;
  for (const std::size_t position : finder_.find(event.nodes)) {
    Node& node = cluster_.nodes[position];
    if (node.taken_away || node.state == event.state) continue;
    node.state = event.state;
    std::ranges::move(checked(scheduler_.set_node(id_at<NodeId>(position), scheduling::spec_of(node))),
                      std::back_inserter(lost));
  }
  return lost;
}

Diagnostics NodeManagers::left_out() const {
  const scheduling::HostedCluster& host = scheduler_.state().host;
  std::vector<Resources> in_use(cluster_.nodes.size());
  for (std::size_t node = 0; node < in_use.size(); ++node) {
    if (cluster_.nodes[node].state == NodeState::kDecommissioning)
      in_use[node] = host.allocator().node_usage(id_at<NodeId>(node));
  }
  return describe_left_out(cluster_, host.tree().settings.types, in_use);
}

}  // namespace capsched::sim
