// Opens what a request names: a folder, a file in any form, or a ResourceManager's URL.
#pragma once

#include <memory>
#include <string>

#include "analysis/check.hpp"
#include "commands/session.hpp"

namespace capsched::commands {

// All of these throw InputError.

/// If `conf` is a URL, its ResourceManager supplies the release and the cluster, unless the options do.
[[nodiscard]] Options with_live_defaults(Options options, const std::string& conf, Session& session);

/// `options.conf`, read, started and checked on the cluster that the options describe.
[[nodiscard]] Checked load_checked(const Options& options, Session& session);

// Its steps, for a command that does more between them.

/// For a URL, what its ResourceManager does not publish is taken from --base. Failing that it is unknown,
/// and `guess` fills in.
[[nodiscard]] std::shared_ptr<const Configuration> read_configuration(const Options& options,
                                                                      Session& session,
                                                                      const Configuration* guess = nullptr);
/// A fresh start or, for a URL, the tree that runs now.
[[nodiscard]] StartUp start(std::shared_ptr<const Configuration> files, const Options& options,
                            Session& session);
[[nodiscard]] Checked check_on_cluster(StartUp started, const Options& options, Session& session,
                                       bool release_assumed = false);

[[nodiscard]] Environment read_environment(const Options& options, const Session& session);
[[nodiscard]] Cluster read_cluster(const Options& options, const ResourceTypes& types, Session& session);
[[nodiscard]] std::shared_ptr<const JsonDocument> read_workload_document(const std::string& source,
                                                                         const Options& options,
                                                                         Session& session);

void require_conf(const Options& options);
/// Refuses `action`, such as "export it", if the scheduler's keys are not all known.
void require_scheduler_keys(const Configuration& files, std::string_view action);

}  // namespace capsched::commands
