// How far each application of the workload, and each of its requests, has got.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "capsched/scheduler_types.hpp"
#include "core/amounts.hpp"
#include "simulator/host/heartbeats.hpp"
#include "simulator/host/tasks.hpp"
#include "simulator/outcome.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

/// The containers that the scheduler has been asked for, the longest-wanted first.
class Backlog {
 public:
  /// Adds containers, or withdraws the newest.
  void resize(std::int64_t containers, Millis now);
  /// Removes one, and returns since when it was wanted.
  Millis take() {
    const Millis since = first_.since;
    --size_;
    if (--first_.containers == 0 && !later_.empty()) [[unlikely]]
      advance();
    return since;
  }
  [[nodiscard]] std::int64_t size() const { return size_; }

 private:
  struct Batch {
    std::int64_t containers = 0;
    Millis since = 0;
  };

  void advance();

  std::int64_t size_ = 0;
  Batch first_;
  std::vector<Batch> later_;  ///< after losses
};

struct AppRun;

/// An application's AM, or one of its requests. AskKey::request is its position among those: 0 for the AM.
struct alignas(64) AskRun {
  enum class Stage : std::uint8_t {
    kFollowing,  ///< its AM has not started, or earlier requests are not done
    kDue,        ///< it is made at `due`
    kMade,
    kDone,
    kRefused,  ///< it is never done
  };

  // What the end of a container touches comes first.
  AppRun* app = nullptr;
  const Request* given = nullptr;  ///< null for the AM
  std::int64_t held = 0;           ///< containers that the scheduler has not released
  std::int64_t gang_min = 0;       ///< less the containers that have finished
  const Amounts* size = nullptr;   ///< normalized; null until the scheduler has taken the ask
  // Its application's, while the scheduler knows that. Each ask has them, to spare a container a look there.
  AppId app_id{};
  QueueId leaf = kRootQueue;
  std::int32_t heartbeat_phase = 0;
  Stage stage = Stage::kFollowing;
  bool is_lacking = false;  ///< it wants a container that does not run yet

  Backlog backlog;
  std::int64_t most_held = 0;
  std::unique_ptr<Executors> executors;  ///< null if each container runs one task
  TaskQueue tasks;
  // Of the tasks that have a container of their own.
  Millis last_start = -1;
  Millis last_end = 0;
  RequestOutcome outcome;

  AskKey key;
  Millis wake = kForever;                ///< the next heartbeat of its AM that has to look at it
  std::size_t unfinished_before = 0;     ///< of the requests that it follows
  LabelId label = kNoLabel;              ///< set only for a PendingMeter that is watched
  std::vector<std::uint32_t> followers;  ///< positions in the AppTable
  Millis due = 0;
};

struct AppRun {
  enum class Stage : std::uint8_t {
    kWithoutAm,  ///< its AM has no container, or has not yet had its first heartbeat
    kRunning,
    kExiting,  ///< it has finished, and its AM's node has not told the scheduler yet
  };

  const Application* given = nullptr;
  std::optional<AppId> id;  ///< while the scheduler knows it
  std::uint32_t first_ask = 0;
  std::uint32_t asks = 0;
  Stage stage = Stage::kWithoutAm;
  bool is_endless = false;  ///< none of its requests has a duration
  Slot am_container = 0;
  std::size_t open_requests = 0;  ///< that are not done
  std::size_t lacking_asks = 0;
  std::optional<Millis> finish_at;  ///< known once all its requests are done
  /// What is settled so far. `waiting` has the refusals: of the submission, or of requests.
  AppOutcome outcome;
};

class AppTable {
 public:
  /// `workload` must outlive this.
  explicit AppTable(const Workload& workload);
  AppTable(const AppTable&) = delete;
  AppTable& operator=(const AppTable&) = delete;

  /// In the order of submission, which is also that of the asks' positions.
  [[nodiscard]] std::span<AppRun> apps() { return apps_; }
  [[nodiscard]] AskRun& operator[](std::uint32_t position) { return asks_[position]; }
  [[nodiscard]] std::uint32_t position_of(const AskRun& ask) const {
    return static_cast<std::uint32_t>(&ask - asks_.data());
  }
  /// The AM's first, even if it is unmanaged.
  [[nodiscard]] std::span<AskRun> asks_of(const AppRun& app) {
    return std::span(asks_).subspan(app.first_ask, app.asks);
  }
  [[nodiscard]] AskRun& ask_of(AppId id, AskKey key) {
    return asks_[first_asks_[index_of(id)] + static_cast<std::size_t>(key.request)];
  }

  void accept(AppRun& app, AppId id, QueueId leaf, Millis heartbeat_phase);
  /// Asks of equal size share one record, which therefore stays in the cache.
  void set_size(AskRun& ask, const Amounts& size);
  void follow_queues(const scheduling::Renumbering& moved);

 private:
  std::vector<AppRun> apps_;
  std::vector<std::uint32_t> first_asks_;  ///< by AppId
  std::vector<AskRun> asks_;
  std::map<std::vector<Amount>, Amounts> sizes_;
};

}  // namespace capsched::sim
