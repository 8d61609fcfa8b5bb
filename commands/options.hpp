// The part that all requests have in common: which configuration, on which cluster, judged how.
#pragma once

#include <string>
#include <vector>

#include "config/release.hpp"
#include "core/input_error.hpp"
#include "plan/durations.hpp"

namespace capsched::commands {

/// Each field is as it is typed for the flag of its name. A path is one of the session's files.
struct Options {
  std::string conf;  ///< a folder, one file in any form, or a ResourceManager's URL
  std::string base;
  std::string cluster_file;
  std::string labels_file;
  std::vector<std::string> nodes;
  std::vector<std::string> without;
  std::string hadoop;
  std::string usual_hadoop;              ///< $CAPSCHED_HADOOP
  std::vector<std::string> environment;  ///< NAME=VALUE
  bool class_path = false;
  std::string ca_file;
  std::string timeout = "30s";
  bool strict = false;
  std::vector<std::string> ignore;  ///< CODE or CODE:QUEUE
  std::string policy_file;

  [[nodiscard]] HadoopVersion version() const { return nearest_release(hadoop).value_or(kNewestHadoop); }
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
