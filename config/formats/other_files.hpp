// Names the files that admins hand us by mistake.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "config/configuration.hpp"

namespace capsched::formats {

/// What a file that is not CONF can be given as.
enum class Use : std::uint8_t { kNone, kCluster, kLabels, kWorkload, kSite };

struct Identity {
  std::string what;    ///< follows "this is"
  std::string advice;  ///< how to get scheduler settings from where it came from, or where it belongs instead
  bool has_verdict = false;  ///< it is meant as a scheduler file, so Hadoop's rejection of it counts
  Use use = Use::kNone;
};

/// Nothing for a file that we cannot name, and for a capacity-scheduler.xml. `text` is UTF-8.
[[nodiscard]] std::optional<Identity> identify(std::string_view text);

/// For a file that identify() does not know and no form's reader takes. Nothing if it is meant as the
/// scheduler's XML, however broken.
[[nodiscard]] std::optional<Identity> identify_stranger(std::string_view text, const Configuration& as_xml);

[[nodiscard]] bool is_yaml(std::string_view text);
/// Whether it is meant as a policy in YAML, however broken.
[[nodiscard]] bool is_policy(std::string_view text);
/// Such as "Kubernetes manifest", or just "YAML".
[[nodiscard]] std::string_view yaml_kind(std::string_view text);

}  // namespace capsched::formats
