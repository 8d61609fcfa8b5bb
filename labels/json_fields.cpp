#include "labels/json_fields.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "labels/cluster.hpp"

namespace capsched {
namespace {

Amount read_amount(const JsonValue& value, std::string_view unit) {
  if (value.type() != JsonType::kString) return value.integer();
  const Result<Amount> amount = parse_amount(value.string(), unit);
  if (!amount) value.fail("is wrong: " + amount.error().message, amount.error().fix);
  return *amount;
}

}  // namespace

Resources read_resources(const JsonValue& amounts, const ResourceTypes& types) {
  Resources resources = Resources::filled(types.size());
  for (const JsonValue& field : amounts.fields()) {
    const std::optional<std::size_t> type = types.find(field.key());
    if (!type) field.fail("is an unknown resource type", suggest_resource(field.key(), types));
    resources.set(*type, read_amount(field, types[*type].unit));
  }
  return resources;
}

NodeState read_node_state(const JsonValue& state) {
  const std::span<const std::string_view> names = node_state_names();
  const std::string typed = to_lower(trim(state.string()));
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (to_lower(names[at]) == typed) return static_cast<NodeState>(at);
  }
  state.fail(fmt::format("is {}, which is no node state", quote(state.string())),
             suggest(state.string(), names));
}

std::string_view read_name(const JsonValue& name, std::size_t most_bytes) {
  if (name.string().size() > most_bytes) {
    name.fail_limit(fmt::format("is longer than the limit of {} bytes", most_bytes));
  }
  return name.string();
}

std::string past_limit(std::size_t limit, std::string_view what) {
  return fmt::format("takes the cluster past the limit of {} {}",
                     with_commas(static_cast<std::int64_t>(limit)), what);
}

std::string read_rack(const JsonValue& rack) {
  std::string path;
  for (const std::string_view part : split_list(read_name(rack), '/')) path.append("/").append(part);
  if (path.empty()) rack.fail("names no rack", "write a path such as /spine1/rack3, or leave the field out");
  return path;
}

std::string suggest_resource(std::string_view name, const ResourceTypes& types) {
  const std::vector<std::string> declared = types.names();
  const std::vector<std::string_view> names(declared.begin(), declared.end());
  const auto meant = to_lower(name).starts_with("mem") ? names[kMemory] : likely_meant(name, names);
  if (meant) return fmt::format("did you mean {}?", quote(*meant));
  return fmt::format("the configuration has {}; add {} to yarn.resource-types in resource-types.xml",
                     list_of(declared), quote(name));
}

}  // namespace capsched
