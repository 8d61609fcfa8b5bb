#include "tuning/capacity_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "core/units.hpp"

namespace capsched::tuning {
namespace {

using Part = CapacityText::Part;

std::optional<Part> read_part(std::string_view resource, std::string_view value, const ResourceTypes& types) {
  const std::size_t end = std::min(value.find_first_not_of("-0123456789."), value.size());
  const std::optional<double> number = parse_all<double>(value.substr(0, end));
  const std::string_view suffix = trim(value.substr(end));
  const std::optional<std::size_t> type =
      resource.empty() || resource == "memory" ? kMemory : types.find(resource);
  if (!number || !type) return std::nullopt;
  Part part{std::string(resource), *type, suffix == "w" ? CapacityKind::kWeight : CapacityKind::kPercent,
            *number};
  if (suffix == "w" || suffix == (resource.empty() ? "" : "%")) return part;
  const std::optional<Amount> size = suffix.empty()    ? 1
                                     : is_unit(suffix) ? convert_units(1, suffix, types[*type].unit)
                                                       : std::nullopt;
  // A unit such as G is no whole number of MB.
  if (resource.empty() || !size || *size == 0 ||
      (!suffix.empty() && convert_units(1'000, suffix, types[*type].unit) != *size * 1'000))
    return std::nullopt;
  part.kind = CapacityKind::kAbsolute;
  part.unit = suffix;
  part.unit_size = static_cast<double>(*size);
  part.number *= part.unit_size;
  return part;
}

std::string value_text(const Part& part) {
  if (part.kind == CapacityKind::kWeight) return decimal(part.number, 4) + "w";
  if (part.kind == CapacityKind::kPercent)
    return decimal(part.number, 6) + (part.resource.empty() ? "" : "%");
  return std::fmod(part.number, part.unit_size) == 0 ? decimal(part.number / part.unit_size, 0) + part.unit
                                                     : decimal(part.number, 0);
}

}  // namespace

std::optional<CapacityText> CapacityText::read(std::string_view text, const ResourceTypes& types) {
  text = trim(text);
  const bool is_vector = text.starts_with('[') && text.ends_with(']');
  CapacityText made;
  for (const std::string_view item :
       is_vector ? split_list(text.substr(1, text.size() - 2)) : std::vector{text}) {
    const std::size_t equals = is_vector ? item.find('=') : std::string_view::npos;
    std::optional<Part> part =
        read_part(is_vector ? trim(item.substr(0, equals)) : "", trim(item.substr(equals + 1)), types);
    if (!part) return std::nullopt;
    made.parts.push_back(std::move(*part));
  }
  return made.parts.empty() ? std::nullopt : std::optional(made);
}

std::string CapacityText::text() const {
  if (parts.front().resource.empty()) return value_text(parts.front());
  std::vector<std::string> items;
  items.reserve(parts.size());
  for (const Part& part : parts) items.push_back(part.resource + "=" + value_text(part));
  return fmt::format("[{}]", fmt::join(items, ","));
}

Part* CapacityText::like(const Part& other) {
  const auto found = std::ranges::find_if(parts, [&](const Part& part) {
    return part.kind == other.kind && part.type == other.type &&
           part.resource.empty() == other.resource.empty();
  });
  return found == parts.end() ? nullptr : &*found;
}

double round_like(const Part& part, double number) {
  const bool is_memory = part.kind == CapacityKind::kAbsolute && part.type == kMemory;
  const double unit = is_memory ? 1024 : part.kind == CapacityKind::kWeight && number < 3 ? 0.5 : 1;
  double step = unit;
  // Memory goes by powers of two, and the rest by fives and tens.
  for (int turn = 0; number >= step * (is_memory || turn % 2 == 1 ? 2 : 5) *
                                   (part.kind == CapacityKind::kPercent ? 0.8 : 4);
       ++turn) {
    step *= is_memory || turn % 2 == 1 ? 2 : 5;
    if (part.kind == CapacityKind::kPercent) break;
  }
  return std::max(std::round(number / step), 1.0) * step;
}

}  // namespace capsched::tuning
