// The options that the commands share, and the exit statuses.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capsched/diagnostic.hpp"
#include "config/hadoop_version.hpp"

namespace capsched::cli {

inline constexpr int kExitAccepted = 0;
inline constexpr int kExitRejected = 1;
inline constexpr int kExitBadCall = 2;

struct Options {
  std::string conf;
  std::string cluster_file;
  std::string labels_file;
  std::string base;
  std::string ca_file;
  std::string timeout = "30s";
  std::string format = "text";
  std::vector<std::string> nodes;
  std::vector<std::string> without;
  std::optional<HadoopVersion> hadoop;
  std::vector<std::string> environment;  ///< NAME=VALUE
  std::vector<std::string> ignore;       ///< CODE or CODE:QUEUE
  bool class_path = false;
  bool notes = false;
  bool strict = false;
  bool verbose = false;

  [[nodiscard]] bool json() const { return format == "json"; }
  [[nodiscard]] HadoopVersion version() const { return hadoop.value_or(HadoopVersion::k35); }
};

}  // namespace capsched::cli
