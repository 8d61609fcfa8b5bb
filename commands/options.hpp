// The part that all requests have in common: which configuration, on which cluster, judged how.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/hadoop_version.hpp"
#include "core/input_error.hpp"
#include "plan/durations.hpp"

namespace capsched::commands {

inline constexpr HadoopVersion kDefaultHadoop = HadoopVersion::k35;

/// Each field is as it is typed for the flag of its name. A path is one of the session's files.
struct Options {
  std::string conf;  ///< a folder, one file in any form, or a ResourceManager's URL
  std::string base;
  std::string cluster_file;
  std::string labels_file;
  std::vector<std::string> nodes;
  std::vector<std::string> without;
  std::optional<HadoopVersion> hadoop;
  std::vector<std::string> environment;  ///< NAME=VALUE
  bool class_path = false;
  std::string ca_file;
  std::string timeout = "30s";
  bool strict = false;
  std::vector<std::string> ignore;  ///< CODE or CODE:QUEUE
  std::string policy_file;

  [[nodiscard]] HadoopVersion version() const { return hadoop.value_or(kDefaultHadoop); }
};

[[noreturn]] inline void refuse_request(const std::string& message, std::string fix = {},
                                        SourceLocation where = {}) {
  throw InputError(code::kBadInput, std::move(where), message, std::move(fix));
}

/// Throws InputError.
[[nodiscard]] inline Millis read_duration(const std::string& flag, std::string_view typed) {
  const Result<Millis> duration = parse_duration(typed);
  if (!duration) refuse_request(flag + " " + duration.error().message, duration.error().fix);
  return *duration;
}

}  // namespace capsched::commands
