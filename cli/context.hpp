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
#include "engine/shares.hpp"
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
  bool class_path = false;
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
  std::optional<Shares> shares;          ///< if it is accepted and there is none
  Diagnostics diagnostics;               ///< the gravest first, then by place

  [[nodiscard]] bool accepted() const { return !has_errors(diagnostics); }
  /// Of an accepted configuration: on the cluster, or else on the made-up one of `shares`.
  [[nodiscard]] const Resolution& figures() const {
    return resolution ? *resolution : shares.value().resolution();
  }
};

/// Throws InputError.
[[nodiscard]] Context load_context(const Options& options);

[[nodiscard]] int exit_status(const Diagnostics& diagnostics, const Options& options);

}  // namespace capsched::cli
