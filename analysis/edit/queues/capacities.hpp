// Queues' capacities as vectors of numbers to work with, whichever way they are typed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/check.hpp"
#include "analysis/edit/edit_plan.hpp"

namespace capsched::edit {

struct CapacityEntry {
  CapacityKind kind;
  double value;
};
/// By resource type. It is empty where no capacity is set.
using CapacityVector = std::vector<CapacityEntry>;
using QueueList = std::vector<const Queue*>;

[[nodiscard]] CapacityVector vector_of(const CapacitySetting& setting, const SchedulerSettings& settings);
/// Of a text such as "10", "10%", "2w" or "[memory=4Gi,vcores=2]". Throws InputError.
[[nodiscard]] CapacityVector parse_capacity(std::string_view text, const SchedulerSettings& settings);
[[nodiscard]] std::string text_of(const CapacityVector& vector, const ResourceTypes& types);
/// Nothing if it is empty, or its entries differ in kind.
[[nodiscard]] std::optional<CapacityKind> kind_of(const CapacityVector& vector);

/// The capacities of an accepted tree, with the changes made so far. They go into the plan at once.
class Capacities {
 public:
  Capacities(const Checked& checked, EditPlan& plan) : checked_(checked), plan_(plan) {}

  [[nodiscard]] const QueueTree& tree() const { return checked_.tree; }
  [[nodiscard]] CapacityVector of(const Queue& queue, const std::string& label) const;
  [[nodiscard]] CapacityVector uniform(CapacityKind kind, double value) const;
  /// The one kind that those of `family` have which have a capacity there.
  [[nodiscard]] std::optional<CapacityKind> common_kind(const QueueList& family,
                                                        const std::string& label) const;
  [[nodiscard]] double sum_of(const QueueList& family, const std::string& label, std::size_t type,
                              CapacityKind kind) const;
  /// What the children's amounts may come to, if that is known.
  [[nodiscard]] std::optional<double> room_under(const Queue& parent, const std::string& label,
                                                 std::size_t type) const;
  /// Before any change, if the cluster is known.
  [[nodiscard]] std::optional<double> guarantee_of(const Queue& queue, const std::string& label,
                                                   std::size_t type) const;
  /// Without `except`.
  [[nodiscard]] QueueList children_of(const Queue& parent, const Queue* except = nullptr) const;

  void put(const Queue& queue, const std::string& label, const CapacityVector& vector);
  /// The same, and the amounts below the queue follow its own.
  void resize(const Queue& queue, const std::string& label, const CapacityVector& vector);

 private:
  const Checked& checked_;
  EditPlan& plan_;
  std::map<std::pair<std::string, std::string>, CapacityVector> changed_;
};

}  // namespace capsched::edit
