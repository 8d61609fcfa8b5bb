// What every command starts from: the common options, and the inputs that they name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capsched/diagnostic.hpp"
#include "config/configuration.hpp"
#include "config/hadoop_version.hpp"
#include "engine/queue_tree.hpp"
#include "engine/resolution.hpp"
#include "labels/cluster.hpp"

namespace capsched::cli {

inline constexpr int kExitAccepted = 0;
inline constexpr int kExitRejected = 1;
inline constexpr int kExitBadCall = 2;

struct Options {
  std::string conf;
  std::string cluster_file;
  std::vector<std::string> nodes;
  std::vector<std::string> without;
  std::optional<HadoopVersion> hadoop;
  Environment environment;
  bool json = false;
  bool notes = false;
  bool strict = false;

  [[nodiscard]] HadoopVersion version() const { return hadoop.value_or(HadoopVersion::k35); }
};

/// A configuration, judged, on the cluster that the options describe.
struct Context {
  QueueTree tree;
  std::optional<Cluster> cluster;
  std::optional<Resolution> resolution;  ///< if it is accepted and there is a cluster
  Diagnostics diagnostics;

  [[nodiscard]] bool accepted() const { return !has_errors(diagnostics); }
};

/// Throws InputError.
[[nodiscard]] Context load_context(const Options& options);

[[nodiscard]] int exit_status(const Diagnostics& diagnostics, const Options& options);

}  // namespace capsched::cli
