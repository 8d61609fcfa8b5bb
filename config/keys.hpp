// The keys that we know, as rows of the one table in keys.def.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "config/hadoop_version.hpp"

namespace capsched {

inline constexpr std::string_view kSchedulerPrefix = "yarn.scheduler.capacity";

/// A key without that in front, for messages.
constexpr std::string_view short_key(std::string_view key) {
  const bool has_prefix = key.size() > kSchedulerPrefix.size() && key.starts_with(kSchedulerPrefix) &&
                          key[kSchedulerPrefix.size()] == '.';
  return has_prefix ? key.substr(kSchedulerPrefix.size() + 1) : key;
}

/// What a key's name is appended to.
enum class KeyScope : std::uint8_t {
  kSite,        ///< nothing: the name is the whole key
  kScheduler,   ///< yarn.scheduler.capacity
  kQueue,       ///< any queue's path under that
  kPerLabel,    ///< a queue's path, with or without accessible-node-labels.LABEL
  kLeaf,        ///< a queue's path; only leaves read it
  kParent,      ///< a queue's path; only parents read it
  kReservable,  ///< a queue's path; only reservable queues read it
};

enum class KeyType : std::uint8_t { kText, kList, kBoolean, kInt, kLong, kFloat, kClass, kCapacity };

enum class KeyRead : std::uint8_t {
  kAtStart,    ///< only then: a change needs a restart
  kAtRefresh,  ///< at start and at each refresh
  kOnUse,      ///< later, so a bad value does not stop the start
};

enum class Key : std::uint16_t {
#define CAPSCHED_KEY(id, ...) id,
#include "config/keys.def"
#undef CAPSCHED_KEY
};

struct KeySpec {
  Key id;
  KeyScope scope;
  std::string_view name;
  KeyType type;
  std::string_view fallback;  ///< of the newest release; empty where it is inherited, or there is none
  HadoopVersion since;
  KeyRead read;
  std::string_view summary;
};

inline constexpr std::array kKeySpecs{
#define CAPSCHED_KEY(id, scope, name, type, fallback, since, read, summary) \
  KeySpec{Key::id,  KeyScope::scope,      name,          KeyType::type,     \
          fallback, HadoopVersion::since, KeyRead::read, summary},
#include "config/keys.def"
#undef CAPSCHED_KEY
};

[[nodiscard]] inline std::span<const KeySpec> all_keys() { return kKeySpecs; }
[[nodiscard]] inline const KeySpec& spec_of(Key key) { return kKeySpecs[static_cast<std::size_t>(key)]; }
[[nodiscard]] inline std::string_view name_of(Key key) { return spec_of(key).name; }
[[nodiscard]] inline bool knows(HadoopVersion version, Key key) { return version >= spec_of(key).since; }

struct OldDefault {
  Key key;
  HadoopVersion until;
  std::string_view value;
};

inline constexpr std::array kOldDefaults{
#define CAPSCHED_TRAIT(...)
#define CAPSCHED_OLD_DEFAULT(key, until, value) OldDefault{Key::key, HadoopVersion::until, value},
#include "config/release_table.def"
#undef CAPSCHED_OLD_DEFAULT
#undef CAPSCHED_TRAIT
};

[[nodiscard]] inline std::string_view default_of(Key key, HadoopVersion version) {
  for (const OldDefault& old : kOldDefaults) {
    if (old.key == key && version <= old.until) return old.value;
  }
  return spec_of(key).fallback;
}

}  // namespace capsched
