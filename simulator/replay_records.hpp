// The times and usage of one application of a reply, and whether they can be true.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "capsched/allocator_types.hpp"
#include "core/json_reader.hpp"

namespace capsched::sim {

/// As Hadoop wrote them: a time that has not come is 0, and a figure that it lacks is -1.
struct Record {
  /// Throws InputError if a field is missing, or is no whole number.
  explicit Record(const JsonValue& app);

  /// Why no application can have had these figures, in words that follow "it is set aside: ".
  [[nodiscard]] std::optional<std::string> fault() const;
  /// Of a record without a fault. The time before its AM's launch was spent waiting.
  [[nodiscard]] Millis running_time() const;

  std::optional<Millis> manager_started;  ///< from its id
  Millis started;
  std::optional<Millis> launched;  ///< old replies do not have it
  Millis finished;
  Millis elapsed;
  std::int64_t memory_seconds;
  std::int64_t vcore_seconds;

 private:
  [[nodiscard]] std::optional<std::string> fault_in_times() const;
  [[nodiscard]] std::optional<std::string> fault_in_usage() const;
};

}  // namespace capsched::sim
