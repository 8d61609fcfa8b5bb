// Opens what a request names, be it a folder, a file or a URL, and judges it as the request asks.
#pragma once

#include "analysis/check.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

using SharedConfiguration = std::shared_ptr<const Configuration>;

/// Every call throws InputError.
struct Inputs {
  Options options;
  Session& session;
  /// A cluster file for options that name no nodes. It may return null.
  std::function<std::shared_ptr<const JsonDocument>(const ResourceTypes&)> other_nodes;

  /// The same options, for another configuration.
  [[nodiscard]] Inputs for_conf(const std::string& conf) const;

  /// `options.conf`: read, started, and checked on the cluster that the options describe.
  [[nodiscard]] Checked load() const;

  // Its three steps, for a command that does more between them.
  /// For a URL, what its ResourceManager does not publish is taken from --base. Failing that it is unknown,
  /// and `guess` fills in.
  [[nodiscard]] SharedConfiguration read_configuration(const Configuration* guess = nullptr) const;
  /// A fresh start or, for a URL, the tree that runs now.
  [[nodiscard]] StartUp start(SharedConfiguration files) const;
  [[nodiscard]] Checked check(StartUp started, bool release_assumed = false) const;

  /// Applies --ignore and sorts, as check() does. For a command that adds diagnostics of its own.
  void settle(Diagnostics& diagnostics) const;
  /// Adds what there is to say of the release.
  [[nodiscard]] Verdict verdict_on(Diagnostics diagnostics) const;

  void require_conf() const;
  /// Empty without --policy.
  [[nodiscard]] policy::Policy read_policy() const;
  [[nodiscard]] Environment read_environment() const;
  /// `nodes` stands in for --cluster.
  [[nodiscard]] Cluster read_cluster(const ResourceTypes& types,
                                     std::shared_ptr<const JsonDocument> nodes = {}) const;
  [[nodiscard]] std::shared_ptr<const JsonDocument> applications_at(const std::string& url) const;

  [[nodiscard]] const FileSource& files() const { return *session.io().files; }
  [[nodiscard]] rest::Manager& manager_at(const std::string& url) const {
    return session.manager_at(url, options);
  }
};

/// With the release settled: that of --hadoop, a URL, $CAPSCHED_HADOOP, the policy or a saved reply, in that
/// order. A URL also supplies the cluster, unless the options do. `other` is a second CONF, if there is one.
[[nodiscard]] Inputs inputs_of(const Options& options, Session& session, const std::string& other = "");
/// The same for a command that reads no ResourceManager.
[[nodiscard]] Inputs offline_inputs_of(const Options& options, Session& session);

/// Refuses a missing file whose name looks like HOST:PORT.
void refuse_bare_address(const std::string& path, const FileSource& files);

/// `fields` are those of which the wanted JSON has one. Anything else that we know is refused by its name.
[[nodiscard]] std::shared_ptr<const JsonDocument> read_json(const std::string& bytes, const std::string& path,
                                                            std::string_view wanted,
                                                            std::initializer_list<std::string_view> fields);

/// Refuses `action`, such as "export it", if the scheduler's keys are not all known.
void require_scheduler_keys(const Configuration& files, std::string_view action);

}  // namespace capsched::commands
