// Opens what the arguments name: a folder, a file in any form, standard input or a ResourceManager's URL.
#pragma once

#include <memory>
#include <string>

#include "cli/options.hpp"
#include "core/json_reader.hpp"
#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "labels/cluster.hpp"
#include "rest/manager.hpp"

namespace capsched::cli {

// All of these throw InputError.

/// One for each URL, kept until the program ends.
[[nodiscard]] rest::Manager& manager_at(const std::string& url, const Options& options);

/// If `conf` is a URL, its ResourceManager supplies the release and the cluster, unless the options do.
[[nodiscard]] Options with_live_defaults(Options options, const std::string& conf);

/// `options.conf`, or else $HADOOP_CONF_DIR.
[[nodiscard]] std::string configuration_path(const Options& options);
[[nodiscard]] Environment read_environment(const Options& options);

/// For a URL, what its ResourceManager does not publish is taken from --base. Failing that it is unknown,
/// and `guess` fills in.
[[nodiscard]] std::shared_ptr<const Configuration> read_configuration(const Options& options,
                                                                      const Configuration* guess = nullptr);

/// Refuses `action`, such as "export it", if the scheduler's keys are not all known.
void require_scheduler_keys(const Configuration& files, std::string_view action);

/// A fresh start or, for a URL, the tree that runs now.
[[nodiscard]] StartUp start(std::shared_ptr<const Configuration> files, const Options& options);

[[nodiscard]] Cluster read_cluster(const Options& options, const ResourceTypes& types);
[[nodiscard]] std::shared_ptr<const JsonDocument> read_workload_document(const std::string& source,
                                                                         const Options& options);

}  // namespace capsched::cli
