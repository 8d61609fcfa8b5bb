// How far one application of the workload has got.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "capsched/scheduler.hpp"
#include "simulator/outcome.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

/// The containers that one ask lacks, the longest-wanted first.
class Backlog {
 public:
  void add(std::int64_t containers, Millis now);
  /// Removes one, and returns since when it was wanted.
  Millis take();
  [[nodiscard]] std::int64_t size() const { return size_; }

 private:
  struct Batch {
    std::int64_t containers = 0;
    Millis since = 0;
  };
  std::int64_t size_ = 0;
  Batch first_;
  std::vector<Batch> later_;  ///< after losses
};

/// An application's AM, or one of its requests. AskKey::request is its position among those: 0 for the AM.
struct AskRun {
  AppId app{};
  AskKey key;
  Resources size;  ///< normalized
  std::optional<Millis> duration;
  std::int64_t unfinished = 0;
  std::int64_t running = 0;
  std::int64_t gang_min = 0;  ///< less the containers that have finished
  Backlog backlog;
  bool made = false;  ///< a refused request counts as made, with nothing to ask for
};

struct AppRun {
  const Application* given = nullptr;
  std::optional<AppId> id;    ///< from its acceptance to its end
  QueueId leaf = kRootQueue;  ///< while it has an id
  std::uint32_t first_ask = 0;
  std::size_t open_requests = 0;  ///< that have not ended
  std::optional<Millis> am_started;
  Millis deadline = 0;  ///< the end of its lifetime, if it has one
  /// What is settled so far. `waiting` has the refusals: of the submission, or of requests.
  AppOutcome outcome;
};

/// How it stands when the run ends.
[[nodiscard]] AppOutcome outcome_of(const AppRun& app, std::span<const AskRun> asks,
                                    const Scheduler& scheduler);

}  // namespace capsched::sim
