#include "simulator/saturation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plan/scheduler/submission_checks.hpp"
#include "simulator/checked.hpp"
#include "simulator/simulation.hpp"

namespace capsched::sim {
namespace {

constexpr NodeId kPool{0};
constexpr std::int64_t kFirstBundles = 2048;
/// From one size of bundle to the next.
constexpr std::int64_t kRefinement = 8;
constexpr std::size_t kBundlesAtOnce = 250'000;

QueueTree open_to_all(QueueTree tree) {
  tree.placement.rules.clear();
  tree.placement.acls_enabled = false;
  return tree;
}

Resources multiple_of(Resources size, std::int64_t count) {
  for (std::size_t type = 0; type < size.size(); ++type) size.set(type, size[type] * count);
  return size;
}

/// What one container takes of a node.
Resources counted_minimum(const SchedulerSettings& settings) {
  return settings.calculator.counted_part(settings.min_allocation);
}

std::int64_t room_on(const Cluster& cluster, LabelId label, const Resources& size) {
  std::int64_t room = 0;
  for (const Node& node : cluster.nodes) {
    if (node.label != label || !takes_containers(node.state) || size[kMemory] <= 0) continue;
    Amount fit = kUnlimited;
    for (std::size_t type = 0; type < size.size(); ++type) {
      if (size[type] > 0) fit = std::min(fit, node.resources[type] / size[type]);
    }
    room += fit;
  }
  return room;
}

/// The totals stay as they are: all but `usable` is on silent nodes.
Cluster pooled(const Cluster& cluster, LabelId label, const Resources& usable) {
  Cluster made{.resource_types = cluster.resource_types, .labels = cluster.labels};
  made.nodes.push_back({.name = "pool", .label = label, .resources = usable});
  for (std::size_t at = 0; at < made.labels.size(); ++at) {
    made.labels[at].exclusive = true;
    made.nodes.push_back(
        {.name = fmt::format("rest{}", at), .label = id_at<LabelId>(at), .state = NodeState::kSilent});
  }
  for (const Node& node : cluster.nodes) {
    if (adds_all_to_total(node.state)) made.nodes[1 + index_of(node.label)].resources += node.resources;
  }
  made.nodes[1 + index_of(label)].resources -= usable;
  return made;
}

}  // namespace

Saturation::Saturation(QueueTree tree, const Cluster& cluster, LabelId label)
    : tree_(std::make_shared<QueueTree>(open_to_all(std::move(tree)))),
      label_(label),
      room_(room_on(cluster, label, counted_minimum(tree_->settings))),
      pooled_(pooled(cluster, label, multiple_of(counted_minimum(tree_->settings), room_))),
      host_(checked(or_error<scheduling::HostedCluster>(
          [this] { return scheduling::HostedCluster(tree_, pooled_, {.predicts_hadoop = true}); }))) {}

/// Users take turns over the leaves, so that the cluster's limit on applications favours none of them.
std::vector<Saturation::Asker> Saturation::admitted(std::span<const QueueId> leaves, int users) const {
  const Request request{.size = tree_->settings.min_allocation, .label = host_.name_of(label_)};
  Workload workload;
  for (int user = 0; user < users; ++user) {
    for (const QueueId leaf : leaves)
      workload.apps.push_back(
          {.user = fmt::format("user{}", user), .queue = (*tree_)[leaf].path, .requests = {request}});
  }
  const Outcome outcome = simulate(*tree_, pooled_, workload, {.until = 0});
  std::vector<Asker> askers;
  for (std::size_t at = 0; at < workload.apps.size(); ++at) {
    if (!outcome.apps[at].admitted) continue;
    const std::size_t leaf = at % leaves.size();
    const Result<AskSpec> ask =
        scheduling::normalize_request({.size = request.size}, request.label, (*tree_)[leaves[leaf]], host_);
    if (ask) askers.push_back({leaf, {.queue = leaves[leaf], .user = workload.apps[at].user}, ask->size});
  }
  return askers;
}

/// Adds bundles to what the askers hold. Returns whether more may fit.
bool Saturation::serve(std::vector<Asker>& askers, std::int64_t bundle) {
  Allocator& allocator = host_.allocator();
  for (std::size_t at = 0; at < askers.size(); ++at) {
    const Asker& asker = askers[at];
    const auto id = id_at<AppId>(at);
    checked(allocator.set_app(id, asker.app));
    if (asker.containers > 0)
      checked(allocator.adopt({id, {}, kPool, multiple_of(asker.size, asker.containers)}));
    checked(allocator.set_ask(id, {},
                              {multiple_of(asker.size, bundle), label_, AllocatorSettings::kMaxContainers}));
  }
  const std::span<const Proposal> proposals = allocator.decide(0, kBundlesAtOnce);
  for (const Proposal& proposal : proposals) {
    checked(allocator.confirm(proposal.id));
    askers[index_of(proposal.app)].containers += bundle;
  }
  const bool more = proposals.size() == kBundlesAtOnce;
  for (std::size_t at = 0; at < askers.size(); ++at) checked(allocator.remove_app(id_at<AppId>(at)));
  return more;
}

/// Large bundles overshoot, so each asker gives `margin` of them back before smaller ones are served. Fails
/// if a leaf then gains nothing, since it may still have more than its due.
bool Saturation::settle(std::vector<Asker>& askers, std::size_t leaves, std::int64_t margin) {
  const auto by_leaf = [&] {
    std::vector<std::int64_t> sums(leaves);
    for (const Asker& asker : askers) sums[asker.leaf] += asker.containers;
    return sums;
  };
  std::int64_t bundle = 1;
  while (room_ / bundle > kFirstBundles) bundle *= kRefinement;
  for (Asker& asker : askers) asker.containers = 0;
  for (; bundle > 0; bundle /= kRefinement) {
    const std::vector<std::int64_t> before = by_leaf();
    for (bool more = true; more;) more = serve(askers, bundle);
    const std::vector<std::int64_t> after = by_leaf();
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
      if (before[leaf] > 0 && after[leaf] == before[leaf]) return false;
    }
    if (bundle == 1) break;
    for (Asker& asker : askers)
      asker.containers = std::max<std::int64_t>(0, asker.containers / bundle - margin) * bundle;
  }
  return true;
}

std::vector<Resources> Saturation::fill(std::span<const QueueId> leaves, int users) {
  std::vector<Asker> askers = admitted(leaves, users);
  for (std::int64_t margin = 2; !settle(askers, leaves.size(), margin);) margin *= kRefinement;
  std::vector<Resources> held(leaves.size(), Resources::filled(tree_->settings.types.size()));
  for (const Asker& asker : askers) held[asker.leaf] += multiple_of(asker.size, asker.containers);
  return held;
}

}  // namespace capsched::sim
