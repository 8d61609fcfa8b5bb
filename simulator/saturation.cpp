#include "simulator/saturation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/placement/place.hpp"
#include "plan/scheduler/limit_feed.hpp"
#include "plan/scheduler/submission_checks.hpp"
#include "simulator/checked.hpp"

namespace capsched::sim {
namespace {

constexpr NodeId kPool{0};
constexpr std::int64_t kFirstBundles = 2048;
/// From one size of bundle to the next.
constexpr std::int64_t kRefinement = 8;
constexpr std::size_t kBundlesAtOnce = 250'000;
constexpr LocalityDelay kHeartbeats;
/// The pace of Hadoop's assignments has no bearing on where they end, so one heartbeat may make them all.
constexpr std::int32_t kAnyNumber = INT32_MAX;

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

Saturation::Saturation(QueueTree tree, const Cluster& cluster, LabelId label, SchedulerKind scheduler)
    : tree_(std::make_shared<QueueTree>(open_to_all(std::move(tree)))),
      label_(label),
      room_(room_on(cluster, label, counted_minimum(tree_->settings))),
      host_(checked(or_error<scheduling::HostedCluster>([&] {
        return scheduling::HostedCluster(
            tree_, pooled(cluster, label, multiple_of(counted_minimum(tree_->settings), room_)),
            {.predicts_hadoop = scheduler == SchedulerKind::kStock});
      }))) {
  scheduling::LimitFeed(host_).tell_all();
  checked(host_.allocator().set_locality_delay(kHeartbeats));
  checked(host_.allocator().set_stock_scheduling({.release = host_.stock_scheduling().release,
                                                  .assignments_per_heartbeat = kAnyNumber,
                                                  .off_switch_per_heartbeat = kAnyNumber}));
}

/// Users take turns over the leaves, so that the cluster's limit on applications favours none of them.
std::vector<Saturation::Asker> Saturation::admitted(std::span<const QueueId> leaves, int users) const {
  std::vector<Asker> open;
  for (std::size_t at = 0; at < leaves.size(); ++at) {
    const Queue& leaf = (*tree_)[leaves[at]];
    if (place(*tree_, {.user = "user", .queue = leaf.path}).refusal) continue;
    const Result<AskSpec> ask = scheduling::normalize_request({.size = tree_->settings.min_allocation},
                                                              host_.name_of(label_), leaf, host_);
    if (ask) open.push_back({at, {.queue = leaves[at]}, ask->size});
  }
  std::vector<Asker> askers;
  for (int user = 0; user < users; ++user) {
    const AppSubmission submission{.user = fmt::format("user{}", user)};
    // A leaf that refuses one user would refuse the later ones too.
    for (Asker& asker : std::exchange(open, {})) {
      if (!scheduling::accept(submission, asker.app.queue, 0, host_, {std::ssize(askers), user, 0})) continue;
      asker.app.user = submission.user;
      askers.push_back(asker);
      open.push_back(std::move(asker));
    }
  }
  return askers;
}

/// None once nothing more fits. Stock Hadoop decides only when the pool heartbeats.
std::span<const Proposal> Saturation::next_proposals() {
  const std::span<const Proposal> proposals = host_.allocator().decide(now_, kBundlesAtOnce);
  if (!proposals.empty() || !host_.predicts_hadoop()) return proposals;
  return host_.allocator().decide(now_ += kHeartbeats.heartbeat, kBundlesAtOnce);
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
  bool more = true;
  for (std::size_t served = 0; more && served < kBundlesAtOnce;) {
    const std::span<const Proposal> proposals = next_proposals();
    for (const Proposal& proposal : proposals) {
      checked(allocator.confirm(proposal.id));
      askers[index_of(proposal.app)].containers += bundle;
    }
    served += proposals.size();
    more = !proposals.empty();
  }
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
