#include "engine/queues/queue_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "config/codes.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"
#include "engine/queues/scheduler_checks.hpp"

namespace capsched {
namespace {

constexpr std::array<std::string_view, 8> kLeafOrderings{
    "fifo",
    "fair",
    "fifo-with-partitions",
    "fifo-for-pending-apps",
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.FifoOrderingPolicy",
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.FairOrderingPolicy",
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy."
    "FifoOrderingPolicyWithExclusivePartitions",
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.FifoOrderingPolicyForPendingApps"};
constexpr std::size_t kLeafShortNames = 4;
constexpr std::array<std::string_view, 2> kParentOrderings{"utilization", "priority-utilization"};

void read_state(const QueueReading& reading) {
  const QueueState inherited = reading.parent != nullptr ? reading.parent->state : QueueState::kRunning;
  reading.queue.state = inherited;
  const Value value = reading.keys.value(Key::kState);
  if (!value) return;
  const std::string word = to_lower(value.text);
  if (word == "stopped") {
    reading.queue.state = QueueState::kStopped;
  } else if (word != "running") {
    const std::string plain(trim(to_plain_ascii(word)));
    if (plain == "running" || plain == "stopped") {
      return reading.keys.reject_slip(code::kBadState, value,
                                      "has spaces around it, which Hadoop does not trim here",
                                      plain == "running" ? "RUNNING" : "STOPPED");
    }
    reading.keys.reject(code::kBadState, value, "is not a state that can be configured",
                        "write RUNNING or STOPPED");
  } else if (inherited == QueueState::kStopped) {
    reading.keys.reject(code::kBadState, value,
                        fmt::format("is under {}, which is STOPPED", reading.parent->path),
                        "write STOPPED or remove this key, or start the parent");
  }
}

void read_ordering(const QueueReading& reading) {
  Queue& queue = reading.queue;
  const bool of_apps = queue.takes_applications();
  queue.ordering = of_apps                     ? Ordering::kFifo
                   : reading.parent != nullptr ? reading.parent->ordering
                                               : Ordering::kUtilization;
  const Value value = reading.keys.value(Key::kOrderingPolicy);
  if (!value) return;
  const std::string_view word = trim(value.text);
  const auto is_among = [word](std::span<const std::string_view> names) {
    return std::ranges::find(names, word) != names.end();
  };
  const bool is_newer = of_apps
                            ? is_among(std::array{kLeafOrderings[2], kLeafOrderings[3], kLeafOrderings[6]})
                            : word.find('.') != std::string_view::npos;
  if (is_newer && !reading.keys.has(Trait::kMoreOrderings)) {
    reading.keys.reject_in_release(
        code::kUnknownClass, value, Key::kOrderingPolicy, "is a policy",
        of_apps ? "write fifo or fair" : "write utilization or priority-utilization");
  } else if (of_apps && is_among(kParentOrderings)) {
    reading.keys.reject(code::kUnknownClass, value, "orders a parent's children, but this queue is a leaf",
                        "write fifo or fair, or move the key to the parent");
  } else if (!of_apps && is_among(kLeafOrderings)) {
    reading.keys.reject(code::kUnknownClass, value,
                        "orders a leaf's applications, but this queue is a parent",
                        "move the key to each of its leaves: they do not inherit it");
  } else if (of_apps) {
    // Only the short names are trimmed.
    const std::string_view name =
        is_among(std::span(kLeafOrderings).first(kLeafShortNames)) ? word : value.text;
    if (reading.keys.choose_class(value, name, kLeafOrderings).value_or(0) % kLeafShortNames == 1)
      queue.ordering = Ordering::kFair;
  } else {
    queue.ordering = reading.keys.choose_class(value, word, kParentOrderings) == 1
                         ? Ordering::kPriorityUtilization
                         : Ordering::kUtilization;
  }
}

void read_leaf_lifetimes(const QueueReading& reading) {
  Queue& queue = reading.queue;
  if (!queue.takes_applications()) return;
  queue.max_lifetime_s = reading.keys.long_integer(Key::kMaxLifetime);
  const std::int64_t own_default = reading.keys.long_integer(Key::kDefaultLifetime);
  queue.default_lifetime_s = own_default > 0 ? own_default : queue.max_lifetime_s;
  if (own_default <= queue.max_lifetime_s) return;
  const Value typed = reading.keys.value(Key::kDefaultLifetime);
  const std::string rule = fmt::format(
      "Hadoop {} wants a {} of at least the {}, even where it is -1 or unset",
      name_of(reading.settings.version), name_of(Key::kMaxLifetime), name_of(Key::kDefaultLifetime));
  reading.keys
      .reject(code::kBadLifetime, typed ? typed : reading.keys.value(Key::kMaxLifetime),
              "is refused: " + rule,
              fmt::format("set {} to {} or more", queue.key(name_of(Key::kMaxLifetime)), own_default))
      .gist = "has too short a maximum lifetime: " + rule;
}

void read_lifetimes(const QueueReading& reading) {
  if (!reading.settings.has(Trait::kInheritedLifetimes)) return read_leaf_lifetimes(reading);
  Queue& queue = reading.queue;
  const std::int64_t own_max = reading.keys.long_integer(Key::kMaxLifetime);
  const std::int64_t own_default = reading.keys.long_integer(Key::kDefaultLifetime);
  queue.max_lifetime_s = own_max;
  queue.default_lifetime_s = own_default;
  queue.default_lifetime_is_set = own_default >= 0;
  if (reading.parent == nullptr && !reading.settings.has(Trait::kRootLifetimesChecked)) return;

  if (own_max < 0 && reading.parent != nullptr) queue.max_lifetime_s = reading.parent->max_lifetime_s;
  if (own_default < 0 && reading.parent != nullptr && reading.parent->default_lifetime_is_set) {
    queue.default_lifetime_is_set = true;
    queue.default_lifetime_s = std::min(reading.parent->default_lifetime_s, queue.max_lifetime_s);
  }
  if (queue.max_lifetime_s > 0 && own_default > queue.max_lifetime_s) {
    reading.keys.reject(
        code::kBadLifetime, reading.keys.value(Key::kDefaultLifetime),
        fmt::format("is above the queue's maximum lifetime of {} seconds", queue.max_lifetime_s),
        fmt::format("write at most {}, or raise {}", queue.max_lifetime_s, name_of(Key::kMaxLifetime)));
  }
  if (queue.default_lifetime_s <= 0) queue.default_lifetime_s = queue.max_lifetime_s;
}

void read_user_weights(const QueueReading& reading) {
  constexpr std::string_view kSuffix = ".weight";
  Queue& queue = reading.queue;
  queue.user_weights = reading.parent != nullptr ? reading.parent->user_weights : nullptr;
  const KeyNode users = queue.keys.at("user-settings");
  if (users.empty()) return;
  const std::size_t prefix = queue.key("user-settings.").size();
  auto weights = std::make_shared<UserWeights>(UserWeights{.inherited = queue.user_weights});
  for (const Property* property : users.all()) {
    std::string user = property->key.substr(std::min(prefix, property->key.size()));
    const std::size_t suffix = user.find(kSuffix);
    if (suffix == 0 || suffix == std::string::npos) continue;
    const bool plain = to_lower(user).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == suffix;
    if (!plain && !reading.settings.has(Trait::kAnyUserHasWeight)) continue;
    const UserWeight weight{reading.keys.real(reading.keys.value(property), 1), property};
    weights->own[user.erase(suffix, kSuffix.size())] = weight;
    weights->least = std::min(weights->least, weight.value);
    weights->most = std::max(weights->most, weight.value);
  }
  queue.user_weights = std::move(weights);
}

/// A weight multiplies the user's share, which must not pass the whole queue.
void check_user_weights(const QueueReading& reading) {
  const Queue& queue = reading.queue;
  const float percent = std::min(100.0F, queue.user_limit_percent);
  const float most = 100.0F / percent;
  for (const UserWeights* level = queue.user_weights.get(); level != nullptr;
       level = level->inherited.get()) {
    if (level->least >= 0 && !(level->most > most)) continue;
    for (const auto& [user, weight] : level->own) {
      if (!(weight.value < 0 || weight.value > most) || queue.user_weights->find(user) != &weight) continue;
      reading.keys.reject(
          code::kBadUserWeight, reading.keys.value(weight.source),
          fmt::format("is not between 0 and {}, which is 100 over the {} of {} ({})", decimal(most),
                      name_of(Key::kUserLimitPercent), queue.path, decimal(percent)),
          weight.value < 0 ? "write 0 or more"
                           : fmt::format("lower the weight, or set {} to at most {}",
                                         queue.key(name_of(Key::kUserLimitPercent)),
                                         decimal(std::floor(1e4 / weight.value) / 100)));
      return;
    }
  }
}

void read_user_limits(const QueueReading& reading) {
  Queue& queue = reading.queue;
  const KeyReader& keys = reading.keys;
  const Value percent = keys.value(Key::kUserLimitPercent);
  queue.user_limit_percent = !keys.has(Trait::kFractionalUserLimit)
                                 ? static_cast<float>(keys.integer(percent, 100))
                                 : keys.real(percent, reading.defaults.user_limit_percent);
  queue.user_limit_factor = keys.real(keys.value(Key::kUserLimitFactor), reading.defaults.user_limit_factor);
  queue.max_applications = keys.integer(Key::kMaxApplications);
}

void inherit_from_plan(const QueueReading& reading) {
  Queue& queue = reading.queue;
  queue.user_limit_percent = reading.parent->user_limit_percent;
  queue.user_limit_factor = reading.parent->user_limit_factor;
  queue.max_applications = reading.parent->max_applications;
  if (reading.settings.has(Trait::kReservationIsLeaf)) queue.kind = QueueKind::kLeaf;
}

void read_leaf_settings(const QueueReading& reading) {
  Queue& queue = reading.queue;
  const KeyReader& keys = reading.keys;
  queue.default_app_priority = keys.integer(Key::kDefaultAppPriority);
  // Hadoop reads this one raw: no trimming and no variables.
  const Property* size_based = queue.typed(Key::kSizeBasedWeight);
  queue.size_based_weight = size_based != nullptr && to_lower(size_based->value) == "true";
  check_user_weights(reading);
}

}  // namespace

QueueDefaults QueueDefaults::read(const KeyReader& scheduler) {
  return {scheduler.real(Key::kDefaultAmShare),
          scheduler.real(Key::kDefaultUserLimitPercent),
          scheduler.real(Key::kDefaultUserLimitFactor),
          scheduler.integer(Key::kDefaultMaxParallelApps),
          read_all_labels(scheduler),
          scheduler.node(),
          scheduler.value(Key::kDefaultMultiNodePolicy)};
}

void read_queue_settings(const QueueReading& reading) {
  Queue& queue = reading.queue;
  const KeyReader& keys = reading.keys;
  read_label_settings(reading);
  read_max_allocation(reading);
  read_state(reading);
  read_ordering(reading);
  read_lifetimes(reading);
  read_user_weights(reading);
  queue.priority = keys.integer(Key::kPriority);
  queue.creates_queues = keys.boolean(Key::kAutoCreateLeaves) || keys.boolean(Key::kAutoCreateFlexible);
  queue.allow_zero_sum = keys.boolean(Key::kAllowZeroSum);
  queue.max_parallel_apps =
      keys.untrimmed_integer(keys.value(Key::kMaxParallelApps), reading.defaults.max_parallel_apps);
  const Value node_order = keys.value(Key::kMultiNodePolicy);
  check_node_order(keys.for_queue(reading.defaults.scheduler, ""),
                   node_order ? node_order : reading.defaults.node_order);
  if (queue.takes_applications() || queue.kind == QueueKind::kPlan) read_user_limits(reading);
  if (queue.kind == QueueKind::kReservation) inherit_from_plan(reading);
  if (queue.takes_applications()) {
    read_leaf_settings(reading);
  } else {
    std::ignore = keys.integer(keys.value(Key::kMaxQueueDepth), 0);
  }
}

}  // namespace capsched
