// A Hadoop version as an admin or a ResourceManager gives it, and how far our answers hold for it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "capsched/diagnostic.hpp"
#include "config/hadoop_version.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kReleaseNotCovered = "RELEASE_NOT_COVERED";
inline constexpr std::string_view kVendorBuild = "VENDOR_BUILD";
}  // namespace code

/// The nearest that we know to a version such as "3.3", "3.3.6" or "3.1.1.7.1.9.0-387". Nothing if the text
/// is no version of YARN.
[[nodiscard]] std::optional<HadoopVersion> nearest_release(std::string_view version);

/// The same for a version that is typed, where a slip is likelier than a release that is newer than ours.
/// Throws InputError, whose message starts with `source`, such as "--hadoop".
[[nodiscard]] HadoopVersion read_release(std::string_view version, std::string_view source,
                                         SourceLocation where = {});

/// Says so if the version is not covered, or is a vendor's build.
[[nodiscard]] std::optional<Diagnostic> caveat_on_release(std::string_view version);

}  // namespace capsched
