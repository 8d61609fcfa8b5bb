// What --workload names: a workload file, a reply of a ResourceManager, or its logs.
#pragma once

#include <memory>
#include <optional>

#include "commands/log_summary.hpp"
#include "commands/run.hpp"
#include "simulator/inference/inference.hpp"

namespace capsched::commands {

/// A workload as one configuration gets it.
struct Load {
  sim::Workload workload;
  std::optional<LogSummary> log;
  std::vector<sim::LoggedOutcome> logged;  ///< of a log's applications, before any is copied or dropped
  std::optional<sim::Workload> unscaled;   ///< a log's, if `workload` is scaled
};

/// It reads once, and no sooner than it must. Every call throws InputError.
class WorkloadInput {
 public:
  /// `request` must outlive it.
  WorkloadInput(const RunRequest& request, Inputs inputs);
  WorkloadInput(const WorkloadInput&) = delete;
  WorkloadInput& operator=(const WorkloadInput&) = delete;

  /// The given inputs, with a log's nodes if they have no others. This object must outlive their copies.
  [[nodiscard]] const Inputs& inputs() const { return inputs_; }

  /// Adds what there is to say about the workload to `checked`. A later call is for a configuration that
  /// replaces the first: it gets the same applications, and the first says what a short queue name means.
  [[nodiscard]] Load load_for(Checked& checked);

  /// What was read may be far larger than a run.
  void forget();

 private:
  void read();
  [[nodiscard]] sim::Workload read_document(Checked& checked) const;

  const RunRequest& request_;
  Inputs inputs_;
  std::optional<sim::ClusterHistory> history_;
  std::shared_ptr<const JsonDocument> document_;
  std::vector<std::string> first_queues_;  ///< where each application lands in the first configuration
};

}  // namespace capsched::commands
