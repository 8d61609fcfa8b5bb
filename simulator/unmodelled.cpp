#include "simulator/unmodelled.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched::sim {
namespace {

bool is_own_class(std::string_view name) {
  return name.find('.') != std::string_view::npos && !name.starts_with("org.apache.hadoop.");
}

bool has_default(const KeyReader& keys, const KeySpec& spec) {
  if (spec.id == Key::kAsynchronous) return keys.boolean(spec.id) == (keys.version() == HadoopVersion::k35);
  if (spec.type == KeyType::kBoolean) return keys.boolean(spec.id) == (spec.fallback == "true");
  if (spec.type == KeyType::kInt || spec.type == KeyType::kLong)
    return std::to_string(keys.long_integer(keys.value(spec.id), 0)) == spec.fallback;
  return to_lower(trim(keys.value(spec.id).text)) == spec.fallback;
}

/// Null unless the key has a value there that the run leaves out.
const Property* left_out_in(const KeyReader& keys, const Unmodelled& row) {
  const Value value = keys.value(row.key);
  if (!value || row.values == Unmodelled::Values::kAny) return value.source;
  const bool is_modelled = row.values == Unmodelled::Values::kOwnClass
                               ? std::ranges::none_of(split_list(value.text), is_own_class)
                               : has_default(keys, spec_of(row.key));
  return is_modelled ? nullptr : value.source;
}

const Property* first_left_out(const QueueTree& tree, const MonitorReader& reader, const Unmodelled& row) {
  const KeyScope scope = spec_of(row.key).scope;
  if (scope == KeyScope::kSite) return left_out_in(reader.all(), row);
  if (scope == KeyScope::kScheduler) return left_out_in(reader.scheduler(), row);
  for (const Queue& queue : tree.queues) {
    if (const Property* found = left_out_in(reader.of(queue), row)) return found;
  }
  return nullptr;
}

}  // namespace

Diagnostic not_simulated(std::string_view what, SourceLocation where) {
  return {Severity::kWarning,
          std::string(code::kNotSimulated),
          fmt::format("this run leaves out {}", what),
          {},
          std::move(where)};
}

void find_unmodelled(const QueueTree& tree, std::set<Key>& reported, Diagnostics& findings) {
  const MonitorReader reader(tree);
  const bool preempts = reader.runs("ProportionalCapacityPreemptionPolicy");
  for (const Unmodelled& row : unmodelled_keys()) {
    if (reported.contains(row.key) || (row.needs_preemption && !preempts)) continue;
    const Property* found = first_left_out(tree, reader, row);
    if (found == nullptr) continue;
    reported.insert(row.key);
    findings.push_back(
        not_simulated(fmt::format("{} ({})", row.what, short_key(found->key)), found->where()));
  }
}

}  // namespace capsched::sim
