#include "engine/queues/installation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

constexpr std::array<std::string_view, 4> kSchedulers{
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler",
    "capsched.yarn.NativeScheduler",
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
