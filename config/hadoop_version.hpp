// The Hadoop releases whose behaviour we know, and what each does in its own way.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace capsched {

/// Oldest first. Code asks has() or knows() about one, and does not compare them.
enum class HadoopVersion : std::uint8_t { k31, k32, k33, k34, k35 };

inline constexpr std::array kHadoopVersions{HadoopVersion::k35, HadoopVersion::k34, HadoopVersion::k33,
                                            HadoopVersion::k32, HadoopVersion::k31};
inline constexpr HadoopVersion kNewestHadoop = kHadoopVersions.front();
inline constexpr HadoopVersion kOldestHadoop = kHadoopVersions.back();

/// The Apache release whose answers we give, such as "3.3.6".
constexpr std::string_view reference_of(HadoopVersion version) {
  return std::array{"3.1.1", "3.2.4", "3.3.6", "3.4.2", "3.5.0"}[static_cast<std::size_t>(version)];
}

/// Such as "3.3".
constexpr std::string_view name_of(HadoopVersion version) {
  return reference_of(version).substr(0, reference_of(version).rfind('.'));
}

#define CAPSCHED_OLD_DEFAULT(...)
enum class Trait : std::uint8_t {
#define CAPSCHED_TRAIT(id, ...) id,
#include "config/release_table.def"
#undef CAPSCHED_TRAIT
};

inline constexpr std::array kTraitSpans{
#define CAPSCHED_TRAIT(id, first, last, ...) std::array{HadoopVersion::first, HadoopVersion::last},
#include "config/release_table.def"
#undef CAPSCHED_TRAIT
};
#undef CAPSCHED_OLD_DEFAULT

constexpr bool has(HadoopVersion version, Trait trait) {
  const auto [first, last] = kTraitSpans[static_cast<std::size_t>(trait)];
  return first <= version && version <= last;
}

}  // namespace capsched
