// The life of each application in a run: its master, its requests and its containers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "simulator/agenda.hpp"
#include "simulator/hosted_cluster.hpp"
#include "simulator/overdrafts.hpp"
#include "simulator/simulation.hpp"
#include "simulator/statistics.hpp"
#include "simulator/submission.hpp"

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

/// An application's AppId is its rank in the order of submission. Its asks are its master (request 0 of
/// the AskKey), then its requests.
class Applications {
 public:
  /// Both must outlive this.
  Applications(HostedCluster& host, const Workload& workload);

  /// Of the next submission, request, or end of a container or a lifetime.
  [[nodiscard]] std::optional<Millis> next_time() const;
  /// Ends the containers and the lifetimes, and makes the requests, that are due.
  void keep_appointments(Millis now);
  void submit_due(Millis now);
  /// Asks again for containers that the allocator has already released.
  void lose(const std::vector<RunningContainer>& containers, Millis now);
  void follow_cluster();
  [[nodiscard]] const Submissions& submissions() const { return submissions_; }
  /// Each leaf with applications must be a leaf of `next`.
  void replace_tree(QueueTree next);
  /// Starts all the containers that fit, and returns how many.
  std::int64_t allocate(Millis now);

  /// `watcher` must outlive this.
  void watch_usage(const std::function<void(const UsageChange&)>& watcher);
  /// Tells the watcher, if there is one, what has changed since the last call.
  void report_usage(Millis now);
  [[nodiscard]] const Overdrafts& overdrafts() const { return overdrafts_; }
  /// Whether as many containers have run at one time as the allocator can hold.
  [[nodiscard]] bool filled_the_allocator() const { return filled_the_allocator_; }

  /// In the workload's order.
  [[nodiscard]] std::vector<AppOutcome> app_outcomes() const;
  [[nodiscard]] std::vector<QueueOutcome> queue_outcomes(Millis end) const;

 private:
  struct Ask {
    AppId app{};
    AskKey key;
    std::optional<Millis> duration;
    std::int64_t unfinished = 0;
    std::int64_t running = 0;
    Backlog backlog;
    bool made = false;
    AskSpec spec;  ///< its count, and its gang's min, as first asked

    /// Its gang's min, less the containers that have finished.
    [[nodiscard]] std::int64_t gang_min() const {
      return spec.gang ? std::max<std::int64_t>(0, spec.gang->min - (spec.count - unfinished)) : 0;
    }
  };
  struct App {
    const Application* given = nullptr;
    AppState state = AppState::kUnsubmitted;
    bool was_admitted = false;
    QueueId leaf = kRootQueue;  ///< the root if it has none, or that is gone
    int priority = 0;
    Millis deadline = 0;  ///< the end of its lifetime, if it has one
    std::uint32_t first_ask = 0;
    std::size_t open_requests = 0;  ///< that have not ended
    std::size_t lacking_asks = 0;
    std::optional<Millis> master_started;
    std::optional<Millis> started;
    std::optional<Millis> finished;
    std::vector<Reason> refusals;  ///< of the submission, or of requests
  };

  [[nodiscard]] App& app_of(const Ask& ask) { return apps_[index_of(ask.app)]; }
  [[nodiscard]] std::uint32_t position_of(AppId app, AskKey key) const {
    return apps_[index_of(app)].first_ask + static_cast<std::uint32_t>(key.request);
  }
  [[nodiscard]] std::span<const Ask> asks_of(const App& app) const {
    return std::span(asks_).subspan(app.first_ask, app.given->requests.size() + 1);
  }

  void submit(AppId id, Millis now);
  void open_request(AppId id, std::size_t index);
  void adopt_running(AppId id, Millis now);
  [[nodiscard]] std::vector<MinimumPart> minimum_of(const App& app) const;
  void seek_admission(AppId id);
  bool pass_admission(AppId id);
  void review_unadmitted();
  void follow_queues(const Renumbering& moved);
  void set_deadline(AppId id);
  void kill(AppId id, Millis now);
  void retire(AppId id, AppState state, Millis now);
  void tell_app(AppId id, bool skip_admission = false);
  void tell_ask(const Ask& ask);
  void admit_freed();
  void start_master(App& app, Millis now);
  void make(Ask& ask, Millis now);
  void want(Ask& ask, std::int64_t containers, Millis now);
  void start(const Proposal& proposal, Millis now);
  void run(std::uint32_t position, ProposedContainer container, Millis now);
  void stop(const Ask& ask, LabelId label, Millis now);
  void end(const Appointment& due);
  void end_request(const Ask& ask, Millis now);

  [[nodiscard]] AppOutcome outcome_of(AppId id) const;
  [[nodiscard]] std::vector<Reason> reasons_of(AppId id) const;

  HostedCluster& host_;
  const Workload& workload_;
  UsageMeter usage_;
  Submissions submissions_;
  Agenda agenda_;
  std::vector<App> apps_;
  std::vector<Ask> asks_;
  std::vector<WaitHistogram> waits_;  ///< by leaf
  std::set<std::pair<Millis, AppId>> deadlines_;
  std::map<AppId, std::string> former_queues_;  ///< of ended applications whose leaf is gone
  std::vector<AppId> unadmitted_;               ///< the oldest first; some may have been killed since
  bool admission_eased_ = false;  ///< whether a minimum or a limit has changed since their last review
  std::uint64_t admissions_seen_ = 0;
  std::size_t submitted_ = 0;
  std::size_t running_ = 0;
  bool filled_the_allocator_ = false;
  Overdrafts overdrafts_;
  const std::function<void(const UsageChange&)>* watcher_ = nullptr;
  bool usage_rose_ = false;  ///< since the watcher was last told
};

/// "the master" or "request 2", counted from 1.
[[nodiscard]] std::string name_of(AskKey key);

}  // namespace capsched::sim
