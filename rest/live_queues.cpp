#include "rest/live_queues.hpp"

#include <charconv>
#include <cmath>
#include <limits>

#include "config/keys.hpp"
#include "core/text.hpp"
#include "labels/json_fields.hpp"
#include "labels/rest_replies.hpp"

namespace capsched::rest {
namespace {

std::optional<JsonValue> on_label_named(const std::vector<JsonValue>& partitions, std::string_view label) {
  for (const JsonValue& partition : partitions) {
    if (text_in(partition, "partitionName") == label) return partition;
  }
  return std::nullopt;
}

void add_queue(const JsonValue& json, std::size_t parent, std::vector<LiveQueue>& queues) {
  if (queues.size() == limits::kQueues) json.fail_limit(past_limit(limits::kQueues, "queues"));
  const std::string name(read_name(json.required("queueName"), limits::kKeyBytes));
  LiveQueue queue{json, queues.empty() ? name : queues[parent].path + "." + name, parent};
  queue.is_leaf = json.find("numActiveApplications") || text_in(json, "type").ends_with("LeafQueueInfo") ||
                  (!json.find("capacities") && !json.find("queues") && !queues.empty());
  queue.is_dynamic = text_in(json, "creationMethod").starts_with("dynamic") ||
                     queue.text("isAutoCreatedLeafQueue") == "true";
  if (!queues.empty() && !queue.is_dynamic) {
    queues[parent].declared_children.push_back(name);
    if (queue.is_leaf) ++queues[parent].declared_leaves;
  }
  const std::size_t position = queues.size();
  queues.push_back(std::move(queue));
  for (const JsonValue& child : listed_in(json, "queues", "queue")) add_queue(child, position, queues);
}

}  // namespace

std::optional<std::string_view> LiveQueue::text(std::string_view field) const {
  const std::optional<JsonValue> value = json.optional(field);
  return value ? std::optional(value->text()) : std::nullopt;
}

std::int64_t LiveQueue::count(std::string_view field) const {
  const std::optional<JsonValue> value = json.optional(field);
  return value ? value->integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max()) : 0;
}

std::vector<JsonValue> LiveQueue::partitions() const {
  // Before Hadoop 2.8 a queue has the figures of the default partition itself.
  if (!json.find("capacities")) return {json};
  return listed_in(json, "capacities", "queueCapacitiesByPartition");
}

std::optional<JsonValue> LiveQueue::partition(std::string_view label) const {
  return on_label_named(partitions(), label);
}

std::vector<LiveQueue> live_queues(const JsonValue& root) {
  std::vector<LiveQueue> queues;
  add_queue(root, 0, queues);
  if (queues.front().path != "root") root.fail("is not the queue root");
  return queues;
}

std::string_view text_in(const JsonValue& object, std::string_view field) {
  const std::optional<JsonValue> value = object.optional(field);
  return value ? value->text() : "";
}

std::string weight_setting(const JsonValue& user) {
  return replace_all(name_of(Key::kUserWeight), "NAME", user.required("username").text());
}

Resources resources_in(const std::optional<JsonValue>& object, std::string_view field,
                       const ResourceTypes& types) {
  const std::optional<JsonValue> resources = object ? object->optional(field) : std::nullopt;
  return resources ? read_reply_resources(*resources, types) : Resources::filled(types.size());
}

Resources usage_of(const JsonValue& holder, std::string_view label, std::string_view figure,
                   const ResourceTypes& types) {
  return resources_in(on_label_named(listed_in(holder, "resources", "resourceUsagesByPartition"), label),
                      figure, types);
}

float float_of(std::string_view text) {
  double number = std::numeric_limits<double>::quiet_NaN();
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::abs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number)
                                                               : std::numeric_limits<float>::quiet_NaN();
}

}  // namespace capsched::rest
