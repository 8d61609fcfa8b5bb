// maximum-am-resource-percent in one leaf: which applications may start their masters.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "plan/reasons.hpp"
#include "simulator/hosted_cluster.hpp"

namespace capsched::sim {

/// An application is pending until activate() finds room for its master under the leaf's limit and its
/// user's. Like Hadoop's, the limits are worked out only then, from figures that may be out of date:
/// the leaf's reach, and the number of users with only pending applications.
class MasterLimits {
 public:
  /// `host` must outlive this.
  MasterLimits(const HostedCluster& host, QueueId leaf) : host_(host), leaf_(leaf) {}
  void renumber(QueueId leaf) { leaf_ = leaf; }

  /// `master` is what the application is charged, on its label, even if it is not `managed`.
  void add_pending(AppId app, const std::string& user, int priority, const AskSpec& master, bool managed);
  /// Does nothing for an application that was never added.
  void remove(AppId app);
  /// A user with an active application is active while any of the user's applications lacks containers.
  void set_asking(const std::string& user, bool asking);
  /// Returns the applications that are no longer pending, in the order of their turns.
  [[nodiscard]] std::vector<AppId> activate();

  /// The most that the leaf could hold of the default partition, given what other queues hold.
  void set_reach(Resources reach) { reach_ = std::move(reach); }
  void recount_pending_users() { pending_users_counted_ = pending_users_; }

  [[nodiscard]] bool has_active_users() const { return active_users_ > 0; }
  /// Pending and active ones.
  [[nodiscard]] int applications_of(const std::string& user) const;
  /// For a pending application.
  [[nodiscard]] Reason why_held(AppId app) const;

 private:
  struct User {
    int pending = 0;
    int active = 0;
    int asking = 0;
    std::map<LabelId, Resources> held;
  };
  /// The negated priority and the id: the higher priority goes first, then the older application.
  using Turn = std::pair<std::int64_t, AppId>;
  /// The pending applications of one user with equal masters. If the first must wait, so must the rest.
  struct Line {
    std::string name;
    User* user = nullptr;
    LabelId label = kNoLabel;
    Resources master;
    bool managed = true;
    std::set<Turn> turns;
  };
  struct Member {
    Line* line;
    Turn turn;
  };
  /// The leaf's masters on one label, and the limits of the last activate().
  struct Budget {
    Resources held;
    Resources in_containers;  ///< without the charges of unmanaged applications
    Resources smallest;       ///< no master that has been pending is smaller in any resource
    Resources limit;
    std::optional<Resources> user_limit;
  };

  void change(User& user, int pending, int active, int asking);
  /// Whether the application was pending.
  bool leave_line(Line& line, Turn turn);
  bool admits(const Line& line);
  [[nodiscard]] std::optional<Reason> capped(const Line& line) const;
  [[nodiscard]] bool is_spent() const;
  [[nodiscard]] std::optional<std::size_t> excess(const Resources& held, const Resources& master,
                                                  const Resources& limit) const;
  [[nodiscard]] float share_on(LabelId label) const;
  [[nodiscard]] Resources queue_limit(LabelId label) const;
  [[nodiscard]] Resources user_limit(const Line& line, const Resources& of_queue) const;

  const HostedCluster& host_;
  QueueId leaf_;
  Resources reach_;
  int active_users_ = 0;
  int pending_users_ = 0;
  int pending_users_counted_ = 0;
  std::map<std::string, User> users_;
  std::map<std::tuple<std::string, LabelId, std::vector<Amount>, bool>, Line> lines_;
  std::map<Turn, Line*> fronts_;  ///< the first of each line
  std::unordered_map<AppId, Member> members_;
  std::map<LabelId, Budget> budgets_;
};

}  // namespace capsched::sim
