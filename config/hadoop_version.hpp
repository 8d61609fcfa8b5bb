// The Hadoop releases whose behaviour we know.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace capsched {

/// Oldest first, so that they compare.
enum class HadoopVersion : std::uint8_t { k33, k34, k35 };

inline constexpr std::array kHadoopVersions{HadoopVersion::k35, HadoopVersion::k34, HadoopVersion::k33};

constexpr std::string_view name_of(HadoopVersion version) {
  return version == HadoopVersion::k35 ? "3.5" : version == HadoopVersion::k34 ? "3.4" : "3.3";
}

}  // namespace capsched
