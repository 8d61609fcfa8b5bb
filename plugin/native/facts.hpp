// What the ResourceManager says about its state, in Hadoop's terms.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/capacity_plan.hpp"

namespace capsched::yarn {

/// What Hadoop's leaf goes by. An auto-created one outlives the keys that made it, so these are not the
/// plan's.
struct LeafSettings {
  AppOrder order = AppOrder::kFifo;
  float minimum_user_limit_percent = 100;
  float user_limit_factor = 1;
  std::map<std::string, float> user_weights;
  bool preemption_disabled = false;
  bool inner_preemption_disabled = false;
  bool operator==(const LeafSettings&) const = default;
};

struct LiveQueue {
  std::string path;
  bool leaf = false;
  std::int32_t priority = 0;  ///< 0 unless its parent orders by priority
  std::optional<LeafSettings> settings;
  bool operator==(const LiveQueue&) const = default;
};

struct LiveLabel {
  std::string name;
  bool exclusive = true;
  Resources total;
  std::vector<Guarantee> guarantees;  ///< of each LiveQueue
  std::vector<float> am_shares;       ///< likewise: maximum-am-resource-percent
  bool operator==(const LiveLabel&) const = default;
};

struct LiveTree {
  std::vector<LiveQueue> queues;  ///< parents first
  std::vector<LiveLabel> labels;  ///< "" first
};

/// What a request says about one host or rack.
struct LivePlace {
  std::string name;  ///< a rack's starts with a slash
  std::int64_t count = 0;
  bool relax = true;
};

/// The requests of one priority and request id that still want containers.
struct LiveAsk {
  AskKey key;
  Resources size;
  std::string label;
  std::int64_t count = 0;
  bool relax = true;
  std::vector<LivePlace> places;
};

/// An application's tags and its AM's environment, as far as they start with capsched.
struct Declaration {
  std::vector<std::string> tags;
  std::map<std::string, std::string> environment;
};

struct LiveApp {
  std::int32_t attempt = 0;
  std::string queue;
  std::string user;
  std::int32_t priority = 0;
  bool activated = false;
  bool awaits_am = false;  ///< so that what it asks for is its AM
  Resources am_size;       ///< zero if the AM is unmanaged
  std::string am_label;
  std::string default_label;
  Declaration declaration;
  std::set<std::string> blacklist;
  std::vector<LiveAsk> asks;
};

/// Hadoop's name for a container, within its application.
struct ContainerName {
  std::int32_t attempt = 0;
  std::int64_t number = 0;
  // NOLINTNEXTLINE(modernize-use-nullptr): it means the 0 that the compiler compares with.
  auto operator<=>(const ContainerName&) const = default;
};

struct LiveContainer {
  ContainerName name;
  NodeId node{};
  AskKey key;
  bool am = false;
  Resources size;
};

/// The request id of the one ask that a gang's requests become.
inline constexpr std::int64_t kGangRequest = std::numeric_limits<std::int64_t>::min();

/// An error here is a fault of ours, so it ends the call.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::logic_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace capsched::yarn
