// Replaces ${variables} in a value as Hadoop's Configuration does.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/configuration.hpp"

namespace capsched {

/// Hadoop fails on a value that needs this many replacements.
inline constexpr int kMostSubstitutions = 20;

/// A variable that only the ResourceManager's process can set, and that the environment lacks.
struct Assumption {
  std::string name;                     ///< as the environment would have it
  std::optional<std::string> fallback;  ///< what was used instead
};

/// The name that the environment would need, if the text's first ${variable} is of that kind.
[[nodiscard]] std::optional<std::string_view> first_outside_variable(std::string_view text);

class Substitution {
 public:
  Substitution(const Properties& properties, const Environment& environment)
      : properties_(properties), environment_(environment) {}

  /// It stops at the first variable that is not set, and leaves that and the rest as typed. Nothing
  /// if Hadoop would give up. Throws InputError past the limit on text.
  [[nodiscard]] std::optional<std::string> expand(const Property& property);

  /// The properties whose values the last expand() put in.
  [[nodiscard]] const std::vector<const Property*>& sources() const { return sources_; }

  [[nodiscard]] const Properties& properties() const { return properties_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }

  /// Those made since the last call. Each variable is given once.
  [[nodiscard]] std::vector<Assumption> take_assumptions() { return std::exchange(assumptions_, {}); }

 private:
  void assume(std::string_view name, std::optional<std::string_view> fallback);
  void spend(std::size_t bytes, const Property& property);
  [[nodiscard]] std::optional<std::string_view> look_up(std::string_view variable);
  [[nodiscard]] std::optional<std::string_view> from_environment(std::string_view expression);

  const Properties& properties_;
  const Environment& environment_;
  std::vector<const Property*> sources_;
  std::vector<Assumption> assumptions_;
  std::set<std::string, std::less<>> assumed_names_;
  std::size_t spent_bytes_ = 0;
};

}  // namespace capsched
