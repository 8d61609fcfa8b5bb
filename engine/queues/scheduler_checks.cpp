#include "engine/queues/scheduler_checks.hpp"

#include <fmt/core.h>

#include <array>
#include <tuple>

#include <algorithm>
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

/// Hadoop reads the settings of its scheduling threads only if it has them.
bool is_read(const KeyReader& scheduler, Key key) {
  if (std::ranges::any_of(kOptionalFeatures, [key](auto start) { return name_of(key).starts_with(start); }))
    return false;
  const bool of_threads = key == Key::kAsynchronousThreads || key == Key::kAsynchronousBacklog ||
                          (key == Key::kAsynchronousInterval && !scheduler.has(Trait::kIntervalAlwaysRead));
  return !of_threads || schedules_asynchronously(scheduler);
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

constexpr std::array<std::string_view, 4> kSchedulers{
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler", kPluginClass,
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler",
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler"};
constexpr std::size_t kFair = 2;

/// Returns whether the scheduler is one that reads the file.
bool check_scheduler_class(const KeyReader& site) {
  const Value scheduler = site.value(Key::kSchedulerClass);
  const std::size_t chosen =
      scheduler ? site.choose_class(scheduler, scheduler.text, kSchedulers).value_or(0) : 0;
  if (chosen < kFair) return true;
  site.report(Severity::kWarning, code::kOtherScheduler, scheduler.source->where(),
              fmt::format("the site runs the {} Scheduler, so capacity-scheduler.xml is not in use",
                          chosen == kFair ? "Fair" : "FIFO"),
              fmt::format("to use it, write {} and restart the ResourceManager", kSchedulers.front()));
  return false;
}

}  // namespace

bool schedules_asynchronously(const KeyReader& scheduler) { return scheduler.boolean(Key::kAsynchronous); }

void check_scheduler_keys(const KeyReader& all) {
  const KeyReader scheduler = all.at(kSchedulerPrefix);
  check_numbers(all, scheduler);
  check_node_orders(scheduler);
}

void check_node_order(const KeyReader& scheduler, const Value& policy) {
  if (!policy.text.empty()) check_policy_class(scheduler, policy, trim(policy.text), false);
}

void check_installation(const KeyReader& site) {
  if (!check_scheduler_class(site)) return;
  const Value store = site.value(Key::kConfigurationStore);
  if (!store || store.text == "file" || is_mutable_store(store.text)) return;
  site.reject(code::kBadSetting, store, "is not a configuration store",
              "write file, memory, leveldb, zk or fs, with no spaces around it");
}

bool reads_file_from_class_path(const KeyReader& site) {
  const Value provider = site.value(Key::kConfigurationProvider);
  return !is_mutable_store(site.value(Key::kConfigurationStore).text) &&
         (!provider || trim(provider.text) == spec_of(Key::kConfigurationProvider).fallback);
}

bool is_mutable_store(std::string_view store) {
  constexpr std::array<std::string_view, 4> kMutableStores{"memory", "leveldb", "zk", "fs"};
  return std::ranges::count(kMutableStores, store) > 0;
}

}  // namespace capsched
