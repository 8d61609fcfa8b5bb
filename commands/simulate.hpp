// capsched simulate: who runs where and when, and why the rest waits.
#pragma once

#include "commands/run.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

/// Follows the usage of a run as it goes. Any call may throw InputError.
class UsageObserver {
 public:
  virtual ~UsageObserver() = default;

  virtual void begin(const ResourceTypes& types) = 0;
  virtual void add(const sim::UsageChange& change) = 0;
  virtual void end() = 0;
};

struct SimulateRequest {
  Options options;
  std::string workload;
  std::string until;    ///< such as "100s"; "" for no end
  std::string compare;  ///< another configuration, to run the workload under too
  bool saturate = false;
  UsageObserver* timeline = nullptr;  ///< of the run under `options.conf`
};

/// What a leaf holds on a label when demand has no end.
struct SaturatedLeaf {
  static constexpr int kManyUsers = 100;

  QueueId leaf{};
  Resources alone;       ///< with many users, while the other leaves are idle
  Resources user_alone;  ///< the same with one user
  Resources busy;        ///< with many users in every leaf
  Resources user_busy;   ///< the same with one user in each
};

struct Saturation {
  Checked checked;
  std::vector<std::vector<SaturatedLeaf>> by_label;
};

/// It has a saturation or a run, unless one of the configurations is rejected: the verdict is then on that.
struct SimulateResult {
  Verdict verdict;
  std::optional<Saturation> saturation;
  std::optional<Run> run;
  std::optional<Run> other;  ///< under the configuration to compare with
};

[[nodiscard]] SimulateResult run_simulate(const SimulateRequest& request, Session& session);

}  // namespace capsched::commands
