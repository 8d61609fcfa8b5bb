#include "engine/queues/scheduler_checks.hpp"

#include <fmt/core.h>

#include <array>
#include <tuple>

#include "config/java_values.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

constexpr std::array<std::string_view, 1> kNodeOrders{
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy"};

/// Hadoop reads the numbers under these only for a feature that is in use, so they are not judged.
constexpr std::array<std::string_view, 5> kOptionalFeatures{
    "yarn.resourcemanager.am-scheduling.", "yarn.resourcemanager.nm-container-queuing.",
    "yarn.resourcemanager.opportunistic", "yarn.resourcemanager.placement-constraints.",
    "yarn.resourcemanager.reservation-system."};

/// Hadoop reads the settings of its scheduling threads only if it has them; 3.3 always reads the interval.
bool is_read(const KeyReader& scheduler, Key key) {
  if (std::ranges::any_of(kOptionalFeatures, [key](auto start) { return name_of(key).starts_with(start); }))
    return false;
  const bool of_threads = key == Key::kAsynchronousThreads || key == Key::kAsynchronousBacklog ||
                          (key == Key::kAsynchronousInterval && scheduler.version() != HadoopVersion::k33);
  return !of_threads || java::parse_boolean(scheduler.value(Key::kAsynchronous).text)
                            .value_or(scheduler.version() == HadoopVersion::k35);
}

void check_numbers(const KeyReader& all, const KeyReader& scheduler) {
  for (const KeySpec& key : all_keys()) {
    if ((key.scope != KeyScope::kSite && key.scope != KeyScope::kScheduler) || key.read == KeyRead::kOnUse)
      continue;
    const KeyReader& reader = key.scope == KeyScope::kSite ? all : scheduler;
    if (reader.node().find(key.name) == nullptr || !is_read(scheduler, key.id)) continue;
    if (key.type == KeyType::kInt) std::ignore = reader.integer(reader.value(key.id), 0);
    if (key.type == KeyType::kLong) std::ignore = reader.long_integer(reader.value(key.id), 0);
    if (key.type == KeyType::kFloat) std::ignore = reader.real(reader.value(key.id), 0);
  }
}

Value policy_setting(const KeyReader& scheduler, std::string_view policy, std::string_view setting) {
  return scheduler.value(scheduler.node().at(name_of(Key::kDefaultMultiNodePolicy)).at(policy).find(setting));
}

void check_policy_class(const KeyReader& scheduler, const Value& naming, std::string_view policy,
                        bool has_default) {
  if (const Value type = policy_setting(scheduler, policy, "class")) {
    std::ignore = scheduler.choose_class(type, trim(type.text), kNodeOrders);
  } else if (!has_default) {
    scheduler.reject(code::kBadSetting, naming,
                     fmt::format("names the node order {}, which has no class", quote(policy)),
                     fmt::format("set {}.{}.{}.class to {}", kSchedulerPrefix,
                                 name_of(Key::kDefaultMultiNodePolicy), policy, kNodeOrders.front()));
  }
}

void check_node_orders(const KeyReader& scheduler) {
  const Value list = scheduler.value(Key::kMultiNodePolicies);
  for (const std::string_view policy : java::trimmed_strings(list.text)) {
    if (policy.empty()) continue;
    check_policy_class(scheduler, list, policy, policy == "default");
    const Value interval = policy_setting(scheduler, policy, "sorting-interval.ms");
    if (scheduler.long_integer(interval, 0) < 0)
      scheduler.reject(code::kBadSetting, interval, "is negative", "write 0 or more");
  }
}

}  // namespace

void check_scheduler_keys(const KeyReader& all) {
  const KeyReader scheduler = all.at(kSchedulerPrefix);
  check_numbers(all, scheduler);
  check_node_orders(scheduler);
}

void check_node_order(const KeyReader& scheduler, const Value& policy) {
  if (!policy.text.empty()) check_policy_class(scheduler, policy, trim(policy.text), false);
}

}  // namespace capsched
