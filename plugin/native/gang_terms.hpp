// Reads the gang that an application declares.
#pragma once

#include <optional>
#include <string>

#include "plugin/native/facts.hpp"

namespace capsched::yarn {

struct GangTerms {
  GangSpec spec;
  std::optional<Resources> size;  ///< normalised
  std::optional<std::string> label;
  std::optional<std::int32_t> priority;
  Millis timeout = 60'000;
};

/// Nothing if it declares none. An error names the tag or variable at fault.
[[nodiscard]] Result<std::optional<GangTerms>> read_gang(const Declaration& declaration,
                                                         const CapacityPlan& plan);

/// Hadoop turns tags into lower case, so the names in them match in any case.
[[nodiscard]] std::string lower_case(std::string text);

}  // namespace capsched::yarn
