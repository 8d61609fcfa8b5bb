// max-parallel-apps: how many applications may run at once, of one user and under each queue.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/reason.hpp"
#include "plan/scheduler/hold.hpp"
#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

/// An application that must wait is parked at one gate that is full, and is looked at again only when
/// that gate has room.
class ParallelLimits {
 public:
  /// `host` must outlive this.
  explicit ParallelLimits(const HostedCluster& host) : host_(host) {}

  /// Whether the application may run now.
  [[nodiscard]] bool add(AppId app, QueueId leaf, const std::string& user);
  /// Forgets an application, and returns those that may run in its place, the oldest first.
  [[nodiscard]] std::vector<AppId> remove(AppId app);
  /// Takes the limits of a reloaded tree, and returns the applications that may now run, the oldest first.
  [[nodiscard]] std::vector<AppId> reload();
  // These two give nothing if the application may run.
  [[nodiscard]] std::optional<Hold> hold_on(AppId app, QueueId leaf) const;
  [[nodiscard]] std::optional<Reason> why_pending(AppId app) const;

 private:
  struct Gate {
    int limit = 0;
    bool of_user = false;
    std::string_view name;  ///< the user's, or the queue's path
    int running = 0;
    std::priority_queue<AppId, std::vector<AppId>, std::greater<>> parked;
  };
  struct Member {
    std::vector<Gate*> gates;  ///< the user's, then from the leaf to the root
    const Gate* parked_at = nullptr;
  };

  Gate& gate_of(const std::string& user);
  Gate& gate_of(const Queue& queue);
  std::vector<AppId> run_parked(const std::vector<Gate*>& gates);
  bool run_or_park(AppId app);

  const HostedCluster& host_;
  std::unordered_map<std::string, Gate> queue_gates_;
  std::map<std::string, Gate, std::less<>> user_gates_;
  std::unordered_map<AppId, Member> members_;
};

}  // namespace capsched::scheduling
