// Replaces ${variables} in a value as Hadoop's Configuration does.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "config/configuration.hpp"

namespace capsched {

/// Hadoop fails on a value that needs this many replacements.
inline constexpr int kMostSubstitutions = 20;

class Substitution {
 public:
  Substitution(const Properties& properties, const Environment& environment)
      : properties_(properties), environment_(environment) {}

  /// It stops at the first variable that is not set, and leaves that and the rest as typed. Nothing
  /// if Hadoop would give up. Throws InputError past the limit on text.
  [[nodiscard]] std::optional<std::string> expand(const Property& property);

 private:
  void spend(std::size_t bytes, const Property& property);
  [[nodiscard]] std::optional<std::string_view> look_up(std::string_view variable) const;
  [[nodiscard]] std::optional<std::string_view> from_environment(std::string_view expression) const;

  const Properties& properties_;
  const Environment& environment_;
  std::size_t spent_bytes_ = 0;
};

}  // namespace capsched
