#include "labels/application_replies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "core/text.hpp"
#include "labels/rest_replies.hpp"

namespace capsched {
namespace {

std::string_view field_text(const JsonValue& object, std::string_view field) {
  const std::optional<JsonValue> value = object.optional(field);
  return value ? value->text() : "";
}

std::vector<std::string> distinct_texts(std::span<const JsonValue> apps, std::string_view field) {
  std::set<std::string> texts;
  for (const JsonValue& app : apps) texts.emplace(field_text(app, field));
  return {texts.begin(), texts.end()};
}

/// Hadoop takes a label only from a constraint that is not a compound one.
std::optional<std::string> label_in_constraint(std::string_view constraint) {
  constexpr std::string_view kStart = "yarn_node_partition/=[";
  const std::size_t start = constraint.find(kStart);
  if (start == std::string_view::npos || constraint.find('(') != std::string_view::npos) return std::nullopt;
  constraint.remove_prefix(start + kStart.size());
  return std::string(constraint.substr(0, constraint.find(']')));
}

Resources read_held_or_asked(const JsonValue& json, const ResourceTypes& types) {
  Resources amounts = read_reply_resources(json, types);
  for (std::size_t type = 0; type < amounts.size(); ++type)
    amounts.set(type, std::max<Amount>(amounts[type], 0));
  return amounts;
}

}  // namespace

bool is_hidden(const JsonValue& app) {
  const auto is_blank = [&app](std::string_view field) {
    return field_text(app, field) == "0" || !app.optional(field);
  };
  return field_text(app, "startedTime") == "0" && is_blank("finishedTime") && is_blank("elapsedTime");
}

std::string account_needed(std::span<const JsonValue> hidden) {
  const std::vector<std::string> users = distinct_texts(hidden, "user");
  return fmt::format(
      "ask with {}an account in yarn.admin.acl, or one in acl_administer_queue of {}: run kinit as it or, "
      "without Kerberos, add ?user.name=NAME to the URL",
      users.size() == 1 ? fmt::format("the account of {}, ", users.front()) : "",
      list_of(distinct_texts(hidden, "queue")));
}

bool is_unfinished(const JsonValue& app) {
  constexpr std::array<std::string_view, 5> kStates{"NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING"};
  return std::ranges::count(kStates, field_text(app, "state")) > 0;
}

std::vector<UnmetRequest> unmet_requests(const JsonValue& app, const ResourceTypes& types) {
  using Ints = std::numeric_limits<std::int32_t>;
  std::vector<UnmetRequest> requests;
  const std::optional<JsonValue> listed = app.optional("resourceRequests");
  for (const JsonValue& json : listed ? listed->as_list() : std::vector<JsonValue>()) {
    // A SchedulingRequest names no place. Requests for a node or a rack are counted again in the one for any.
    const std::string_view place = field_text(json, "resourceName");
    if (!place.empty() && place != "*") continue;
    UnmetRequest request{.containers = json.required("numContainers").integer(Ints::min(), Ints::max())};
    if (request.containers <= 0) continue;
    request.size = read_held_or_asked(json.required("capability"), types);
    if (const auto priority = json.optional("priority"))
      request.priority = static_cast<std::int32_t>(priority->integer(Ints::min(), Ints::max()));
    request.constraint = field_text(json, "placementConstraint");
    request.label = place.empty() ? label_in_constraint(request.constraint)
                                  : std::string(trim(field_text(json, "nodeLabelExpression")));
    request.is_strict = !place.empty() && field_text(json, "relaxLocality") == "false";
    requests.push_back(std::move(request));
  }
  return requests;
}

std::vector<LabelUsage> usage_by_label(const JsonValue& app, std::string_view figure,
                                       const ResourceTypes& types) {
  std::vector<LabelUsage> usage;
  for (const JsonValue& partition : listed_in(app, "resourceInfo", "resourceUsagesByPartition")) {
    const std::optional<JsonValue> json = partition.optional(figure);
    Resources amounts = json ? read_held_or_asked(*json, types) : Resources();
    if (!amounts.is_zero())
      usage.push_back({std::string(field_text(partition, "partitionName")), std::move(amounts)});
  }
  return usage;
}

}  // namespace capsched
