// The queues of a reply of /ws/v1/cluster/scheduler.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/json_reader.hpp"
#include "core/resource_types.hpp"

namespace capsched::rest {

/// Older releases lack many fields, so each may be missing.
struct LiveQueue {
  JsonValue json;
  std::string path;
  std::size_t parent = 0;  ///< in the list; the root's is itself
  std::vector<std::string> declared_children;
  std::size_t declared_leaves = 0;  ///< how many of those are leaves
  bool is_leaf = false;
  bool is_dynamic = false;  ///< auto-created

  [[nodiscard]] std::optional<std::string_view> text(std::string_view field) const;
  [[nodiscard]] std::int64_t count(std::string_view field) const;
  /// Its capacities and effective figures: one object for each label that it knows.
  [[nodiscard]] std::vector<JsonValue> partitions() const;
  [[nodiscard]] std::optional<JsonValue> partition(std::string_view label) const;
};

/// Parents first. Throws InputError.
[[nodiscard]] std::vector<LiveQueue> live_queues(const JsonValue& root);

/// "" if the field is missing.
[[nodiscard]] std::string_view text_in(const JsonValue& object, std::string_view field);

/// The setting, after a queue's path, of the weight of one of a leaf's users.
[[nodiscard]] std::string weight_setting(const JsonValue& user);

/// The resources under `field`, or none of any.
[[nodiscard]] Resources resources_in(const std::optional<JsonValue>& object, std::string_view field,
                                     const ResourceTypes& types);

/// One figure, such as "used" or "amLimit", of a queue or a user on a label.
[[nodiscard]] Resources usage_of(const JsonValue& holder, std::string_view label, std::string_view figure,
                                 const ResourceTypes& types);

/// A number that Java printed from a float. NaN if it is none.
[[nodiscard]] float float_of(std::string_view text);

}  // namespace capsched::rest
