#include "analysis/edit/queues/capacities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/edit/apportion.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "engine/queues/capacity_parser.hpp"

namespace capsched::edit {

CapacityVector vector_of(const CapacitySetting& setting, const SchedulerSettings& settings) {
  CapacityVector vector;
  if (setting.source == nullptr) return vector;
  if (!settings.legacy_mode) {
    for (const Capacity& entry : setting.vector) vector.push_back({entry.kind, entry.typed});
    return vector;
  }
  for (std::size_t type = 0; type < settings.types.size(); ++type) {
    vector.push_back(setting.is_absolute
                         ? CapacityEntry{CapacityKind::kAbsolute, static_cast<double>(setting.amounts[type])}
                         : CapacityEntry{setting.weight >= 0 ? CapacityKind::kWeight : CapacityKind::kPercent,
                                         setting.typed});
  }
  return vector;
}

CapacityVector parse_capacity(std::string_view text, const SchedulerSettings& settings) {
  text = trim(text);
  Properties typed;
  typed.set({std::string(name_of(Key::kCapacity)),
             std::string(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)))});
  Diagnostics faults;
  const Environment environment;
  Substitution substitution(typed, environment);
  const CapacitySetting setting =
      read_capacity({typed.root(), settings.version, substitution, faults}, {}, settings.types);
  if (has_errors(faults)) refuse_change(first_error(faults).message, first_error(faults).fix);
  CapacityVector vector = vector_of(setting, settings);
  const bool is_misread = text.starts_with('[') && ((settings.legacy_mode && !setting.is_absolute) ||
                                                    !setting.unknown_resources.empty());
  if (vector.empty() || is_misread || !std::isfinite(vector.front().value))
    refuse_change(quote(text) + " is no capacity that Hadoop reads here",
                  "write it like 10%, 2w or [memory=64Gi,vcores=16]");
  return vector;
}

std::optional<CapacityKind> kind_of(const CapacityVector& vector) {
  if (vector.empty() ||
      std::ranges::count(vector, vector.front().kind, &CapacityEntry::kind) != std::ssize(vector))
    return std::nullopt;
  return vector.front().kind;
}

std::string text_of(const CapacityVector& vector, const ResourceTypes& types) {
  std::vector<std::string> values;
  for (const CapacityEntry& entry : vector) {
    values.push_back(decimal(entry.value, kMostDecimals) + (entry.kind == CapacityKind::kPercent  ? "%"
                                                            : entry.kind == CapacityKind::kWeight ? "w"
                                                                                                  : ""));
  }
  if (vector.front().kind != CapacityKind::kAbsolute &&
      std::ranges::count(values, values.front()) == std::ssize(values))
    return replace_all(values.front(), "%", "");
  std::vector<std::string> entries;
  for (std::size_t type = 0; type < values.size(); ++type) {
    if (type <= kVcores || values[type] != "0")
      entries.push_back(fmt::format("{}={}", type == kMemory ? "memory" : types[type].name, values[type]));
  }
  return fmt::format("[{}]", fmt::join(entries, ","));
}

CapacityVector Capacities::of(const Queue& queue, const std::string& label) const {
  if (const auto changed = changed_.find({queue.path, label}); changed != changed_.end())
    return changed->second;
  const LabelSettings* settings = queue.settings_for(label);
  return settings != nullptr ? vector_of(settings->min, tree().settings) : CapacityVector();
}

CapacityVector Capacities::uniform(CapacityKind kind, double value) const {
  return CapacityVector(tree().settings.types.size(), {kind, value});
}

std::optional<CapacityKind> Capacities::common_kind(const QueueList& family, const std::string& label) const {
  CapacityVector all;
  for (const Queue* queue : family) std::ranges::copy(of(*queue, label), std::back_inserter(all));
  return kind_of(all);
}

double Capacities::sum_of(const QueueList& family, const std::string& label, std::size_t type,
                          CapacityKind kind) const {
  double sum = 0;
  for (const Queue* queue : family) {
    const CapacityVector vector = of(*queue, label);
    if (!vector.empty() && vector[type].kind == kind) sum += vector[type].value;
  }
  return sum;
}

std::optional<double> Capacities::room_under(const Queue& parent, const std::string& label,
                                             std::size_t type) const {
  const std::optional<double> on_cluster = guarantee_of(parent, label, type);
  const CapacityVector own = of(parent, label);
  if (parent.is_root() || own.empty() || own[type].kind != CapacityKind::kAbsolute) return on_cluster;
  return std::min(own[type].value, on_cluster.value_or(own[type].value));
}

std::optional<double> Capacities::guarantee_of(const Queue& queue, const std::string& label,
                                               std::size_t type) const {
  const std::optional<LabelId> id = checked_.cluster ? checked_.cluster->find_label(label) : std::nullopt;
  if (!id) return std::nullopt;
  return static_cast<double>(checked_.figures().at(tree().by_path.at(queue.path), *id).min[type]);
}

QueueList Capacities::children_of(const Queue& parent, const Queue* except) const {
  QueueList children;
  for (const QueueId child : parent.children) {
    if (&tree()[child] != except && parent.kind != QueueKind::kPlan) children.push_back(&tree()[child]);
  }
  return children;
}

void Capacities::put(const Queue& queue, const std::string& label, const CapacityVector& vector) {
  const ResourceTypes& types = tree().settings.types;
  const std::string text = text_of(vector, types);
  if (const CapacityVector was = of(queue, label); !was.empty() && text_of(was, types) == text) return;
  changed_[{queue.path, label}] = vector;
  plan_.set(queue.key(name_of(Key::kCapacity), label), text);
}

void Capacities::resize(const Queue& queue, const std::string& label, const CapacityVector& vector) {
  const CapacityVector was = of(queue, label);
  put(queue, label, vector);
  QueueList children = children_of(queue);
  std::erase_if(children, [&](const Queue* child) { return of(*child, label).empty(); });
  std::vector<CapacityVector> below;
  for (const Queue* child : children) below.push_back(of(*child, label));
  for (std::size_t type = 0; type < was.size(); ++type) {
    if (was[type].kind != CapacityKind::kAbsolute || was[type].value == 0) continue;
    std::vector<double> amounts;
    amounts.reserve(below.size());
    for (const CapacityVector& child : below)
      amounts.push_back(child[type].kind == CapacityKind::kAbsolute ? child[type].value : 0);
    const double sum = sum_of(children, label, type, CapacityKind::kAbsolute);
    amounts = apportion(amounts, std::floor(sum * vector[type].value / was[type].value), 0);
    for (std::size_t at = 0; at < below.size(); ++at) {
      if (below[at][type].kind == CapacityKind::kAbsolute) below[at][type].value = amounts[at];
    }
  }
  for (std::size_t at = 0; at < below.size(); ++at) resize(*children[at], label, below[at]);
}

}  // namespace capsched::edit
