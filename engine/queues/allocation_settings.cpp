// A queue's largest container.
#include <fmt/core.h>

#include "config/java_values.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "engine/queues/codes.hpp"
#include "engine/queues/queue_settings.hpp"

namespace capsched {
namespace {

struct Entry {
  std::string_view name;
  Amount amount;
};

/// NAME=DIGITS, then perhaps M or G, which here are powers of 1024. Plain "memory" is in bytes.
std::optional<Entry> parse_entry(std::string_view text) {
  const std::vector<std::string_view> sides = split(trim(text), '=');
  if (sides.size() != 2 || sides[0].empty()) return std::nullopt;
  const std::string_view digits = sides[1].substr(0, sides[1].find_first_not_of("0123456789"));
  const std::string_view rest = sides[1].substr(digits.size());
  const std::string suffix = to_lower(trim(rest));
  if (rest.size() > 2 || (!suffix.empty() && suffix != "m" && suffix != "g")) return std::nullopt;
  std::optional<Amount> amount = java::parse_long(digits);
  std::string_view name = sides[0];
  if (amount && (name == "memory" || (name == "memory-mb" && !suffix.empty()))) {
    amount = convert_units(*amount, suffix == "g" ? "Gi" : suffix == "m" ? "Mi" : "", "Mi");
    name = "memory-mb";
  }
  if (!amount) return std::nullopt;
  return Entry{name == "gpu" ? "yarn.io/gpu" : name == "fpga" ? "yarn.io/fpga" : name, *amount};
}

/// A resource that is not named gets 0.
std::optional<Resources> parse_allocation(const QueueReading& reading, const Value& value) {
  const ResourceTypes& types = reading.settings.types;
  Resources allocation = Resources::filled(types.size());
  for (const std::string_view text : java::split(trim(value.text), ',')) {
    const std::optional<Entry> entry = parse_entry(text);
    const std::optional<std::size_t> type = entry ? types.find(entry->name) : std::nullopt;
    if (type) {
      allocation.set(*type, entry->amount);
      continue;
    }
    if (value.text.find_first_of("[]") != std::string::npos) {
      const std::string bare = replace_all(replace_all(value.text, "[", ""), "]", "");
      reading.keys.reject(code::kBadAllocation, value, "is in brackets, which this key does not take",
                          "write " + replace_all(bare, "memory=", "memory-mb="));
    } else if (entry) {
      reading.keys.reject(code::kBadAllocation, value,
                          fmt::format("names {}, which is not a resource type", quote(entry->name)),
                          "the types are " + list_of(types.names()));
    } else {
      reading.keys.reject(code::kBadAllocation, value,
                          fmt::format("has the entry {}, which is not NAME=AMOUNT", quote(text)),
                          "write it like memory-mb=8192,vcores=4; the only units are M and G");
    }
    return std::nullopt;
  }
  return allocation;
}

void set_within_cluster(const QueueReading& reading, const Value& value, std::size_t type, Amount amount) {
  const Amount most = reading.settings.max_allocation[type];
  const ResourceTypes& types = reading.settings.types;
  reading.queue.max_allocation.set(type, amount);
  if (amount <= most) return;
  const std::string cluster_key =
      type > kVcores
          ? fmt::format("{}.{}.maximum-allocation", name_of(Key::kResourceTypes), types[type].name)
          : std::string(name_of(type == kMemory ? Key::kMaxAllocationMb : Key::kMaxAllocationVcores));
  reading.keys.reject(
      code::kBadAllocation, value,
      fmt::format("is above the cluster's largest container of {}", types.describe_exactly(type, most)),
      fmt::format("write at most {}, or raise {}", most, cluster_key));
}

}  // namespace

void read_max_allocation(const QueueReading& reading) {
  reading.queue.max_allocation =
      reading.parent != nullptr && reading.settings.has(Trait::kInheritedAllocation)
          ? reading.parent->max_allocation
          : reading.settings.max_allocation;
  if (const Value whole = reading.keys.value(Key::kQueueMaxAllocation); !whole.text.empty()) {
    const std::optional<Resources> allocation = parse_allocation(reading, whole);
    for (std::size_t type = 0; allocation && type < allocation->size(); ++type)
      set_within_cluster(reading, whole, type, (*allocation)[type]);
    return;
  }
  for (const std::size_t type : {kMemory, kVcores}) {
    const Value value =
        reading.keys.value(type == kMemory ? Key::kQueueMaxAllocationMb : Key::kQueueMaxAllocationVcores);
    const int amount = reading.keys.integer(value, -1);
    if (amount != -1) set_within_cluster(reading, value, type, amount);
  }
}

}  // namespace capsched
