// The check pipeline. The program, the library and the plugin all get their diagnostics from here.
#pragma once

#include <optional>

#include "analysis/lint/ignore_list.hpp"
#include "capsched/diagnostic.hpp"
#include "engine/capacity/resolution.hpp"
#include "engine/capacity/shares.hpp"
#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "labels/cluster.hpp"

namespace capsched {

struct CheckOptions {
  lint::IgnoreList ignored;
  /// Whether the release is only a guess. If so, the check also says where another would judge differently.
  bool release_assumed = false;
};

/// A configuration with Hadoop's verdict, its figures, and all that is wrong or suspicious in it.
struct Checked {
  QueueTree tree;
  std::optional<Cluster> cluster;
  std::optional<Resolution> resolution;  ///< if it is accepted and there is a cluster
  std::optional<Shares> shares;          ///< if it is accepted and there is none
  Diagnostics diagnostics;               ///< the gravest first, then by place

  [[nodiscard]] bool accepted() const { return !has_errors(diagnostics); }
  /// Empty without a cluster.
  [[nodiscard]] LabelTotals totals() const { return cluster ? label_totals(*cluster) : LabelTotals{}; }
  /// Of an accepted configuration: on the cluster, or else on the made-up one of `shares`.
  [[nodiscard]] const Resolution& figures() const {
    return resolution ? *resolution : shares.value().resolution();
  }
};

/// Adds the figures, the capacity warnings and lint to what start-up found. Throws InputError past a limit.
[[nodiscard]] Checked check(StartUp started, std::optional<Cluster> cluster,
                            const CheckOptions& options = {});

}  // namespace capsched
