#include "engine/limits/application_counts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/keys.hpp"
#include "core/hadoop_math.hpp"
#include "core/java_hash_order.hpp"
#include "engine/limits/leaf_user_limit.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {
namespace {

int share_of_count(int applications, float share) {
  return hadoop::to_int(static_cast<float>(applications) * share);
}

/// Older releases count an absolute leaf's applications anew for each of its parent's labels, so the last one
/// stands.
std::size_t last_label_of(const Queue& parent, const LabelTotals& labels) {
  std::vector<std::string_view> names;
  for (const LabelSettings& label : parent.labels) names.emplace_back(label.label);
  return std::ranges::find(labels, names[java::hash_order(names).back()], &LabelTotal::name) - labels.begin();
}

int queue_count_by_one_label(const QueueTree& tree, const Queue& leaf, const LabelTotals& labels,
                             std::span<const float> shares) {
  const Queue& parent = tree[leaf.parent];
  constexpr int kOfReservations = 10'000;  // whatever maximum-applications says
  if (parent.kind == QueueKind::kPlan) return share_of_count(kOfReservations, shares.front());
  const int global = tree.settings.global_queue_max_applications;
  if (has_flat_count(tree.settings, leaf)) return global;
  return share_of_count(global > 0 ? global : tree.settings.max_applications,
                        shares[leaf.is_absolute(true) ? last_label_of(parent, labels) : 0]);
}

int queue_count(const QueueTree& tree, const Queue& leaf, const LabelTotals& labels,
                std::span<const float> shares, bool has_nodes) {
  const SchedulerSettings& settings = tree.settings;
  if (settings.has(Trait::kAbsoluteShareDivided) && leaf.is_absolute(true))
    return share_of_count(settings.max_applications, shares.front());
  if (leaf.max_applications >= 0) return leaf.max_applications;
  if (!settings.has(Trait::kApplicationsByLargestLabel))
    return queue_count_by_one_label(tree, leaf, labels, shares);
  const int global = settings.global_queue_max_applications;
  const int base = global > 0 ? std::min(global, settings.max_applications) : settings.max_applications;
  if (has_flat_count(settings, leaf) || (!settings.legacy_mode && !has_nodes)) return base;
  int most = leaf.max_applications;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    const int count = share_of_count(base, shares[label]);
    if (count > most && leaf.settings_for(labels[label].name) != nullptr) most = count;
  }
  return most;
}

}  // namespace

ApplicationCounts count_applications(const QueueTree& tree, const Queue& leaf, const LabelTotals& labels,
                                     std::span<const float> shares, bool has_nodes) {
  const int most = queue_count(tree, leaf, labels, shares, has_nodes);
  if (!limits_users(tree.settings, leaf)) return {most, most};
  const float of_user = static_cast<float>(most) * (leaf.user_limit_percent / 100) * leaf.user_limit_factor;
  return {most, std::min(most, hadoop::to_int(of_user))};
}

bool has_flat_count(const SchedulerSettings& settings, const Queue& leaf) {
  return settings.global_queue_max_applications > 0 && !leaf.is_absolute(settings.legacy_mode);
}

std::optional<FullCount> full_count(const QueueTree& tree, const Queue& leaf, const ApplicationCounts& most,
                                    const ApplicationsPresent& present) {
  using Scope = FullCount::Scope;
  const int in_cluster = tree.settings.max_applications;
  if (present.in_cluster >= in_cluster) return FullCount{Scope::kCluster, present.in_cluster, in_cluster};
  const bool exempt = leaf.created_from && tree[leaf.parent].kind == QueueKind::kManagedParent &&
                      tree.settings.has(Trait::kManagedLeavesUncounted);
  if (exempt || !leaf.is_leaf()) return std::nullopt;
  if (present.in_queue >= most.per_queue) return FullCount{Scope::kQueue, present.in_queue, most.per_queue};
  if (present.of_user >= most.per_user) return FullCount{Scope::kUser, present.of_user, most.per_user};
  return std::nullopt;
}

int max_parallel_apps_of(const SchedulerSettings& settings, std::string_view user) {
  const auto own = settings.max_parallel_apps_by_user.find(user);
  return own == settings.max_parallel_apps_by_user.end() ? settings.max_parallel_apps_per_user : own->second;
}

std::string max_parallel_apps_key(std::string_view user) {
  return fmt::format("{}.user.{}.{}", kSchedulerPrefix, user, name_of(Key::kMaxParallelApps));
}

}  // namespace capsched
