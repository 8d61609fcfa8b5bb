// maximum-am-resource-percent in one leaf: which applications may start their AMs.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "capsched/reason.hpp"
#include "engine/limits/am_limit.hpp"
#include "plan/scheduler/app.hpp"
#include "plan/scheduler/hold.hpp"
#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

/// An application is pending until activate() finds room for its AM under the leaf's limit and its
/// user's. Like Hadoop's, the limits are worked out only then, from figures that may be out of date:
/// the leaf's headroom, and the number of users with only pending applications.
class AmLimits {
 public:
  /// `host` must outlive this.
  AmLimits(const HostedCluster& host, QueueId leaf) : host_(host), leaf_(leaf) {}
  void renumber(QueueId leaf) { leaf_ = leaf; }

  void add_pending(AppId id, const App& app);
  /// Does nothing for an application that was never added.
  void remove(AppId app);
  /// Call it when one more of the application's requests wants containers, and when none does any longer. As
  /// in Hadoop, the first makes its user active until the second, but only if the user has an active
  /// application at that moment. Returns whether the user has become or ceased to be active.
  bool set_asking(AppId app, const std::string& user, bool asking);
  /// Returns the applications that are no longer pending, in the order of their turns.
  [[nodiscard]] std::vector<AppId> activate(const Resources& headroom);
  void recount_pending_users() { pending_users_counted_ = pending_users_; }

  [[nodiscard]] bool has_active_users() const { return active_users_ > 0; }
  [[nodiscard]] bool has_pending() const { return !fronts_.empty(); }
  [[nodiscard]] bool has_active() const { return active_ > 0; }
  /// Pending and active ones.
  [[nodiscard]] int applications_of(const std::string& user) const;
  /// What the active applications are charged.
  [[nodiscard]] Resources used(LabelId label) const;
  /// It lasts until the tree or the totals change.
  [[nodiscard]] AmLimit limit_on(LabelId label) const;
  // For a pending application.
  [[nodiscard]] Hold hold_on(AppId app) const;
  [[nodiscard]] Reason why_pending(AppId app) const;

 private:
  struct User {
    int pending = 0;
    int active = 0;
    std::set<AppId> asking;  ///< the applications that make the user active
    std::map<LabelId, Resources> used;
  };
  /// The negated priority and the id: the higher priority goes first, then the older application.
  using Turn = std::pair<std::int64_t, AppId>;
  /// The pending applications of one user with equal AMs. If the first must wait, so must the rest.
  struct Line {
    std::string name;
    User* user = nullptr;
    LabelId label = kNoLabel;
    Resources am;
    bool managed = true;
    std::set<Turn> turns;
  };
  struct Member {
    Line* line;
    Turn turn;
  };
  /// The leaf's AMs on one label, and the limits of the last activate().
  struct Budget {
    Resources used;
    Resources in_containers;  ///< without the charges of unmanaged applications
    Resources smallest;       ///< no AM that has been pending is smaller in any resource
    Resources limit;
    std::optional<Resources> user_limit;
  };

  void change(User& user, int pending, int active);
  /// Whether the application was pending.
  bool leave_line(Line& line, Turn turn);
  bool admits(const Line& line);
  [[nodiscard]] std::optional<Reason> capped(const Line& line) const;
  [[nodiscard]] bool is_spent() const;
  [[nodiscard]] const ResourceCalculator& calculator() const { return host_.tree().settings.calculator; }

  const HostedCluster& host_;
  QueueId leaf_;
  int active_ = 0;  ///< applications
  int active_users_ = 0;
  int pending_users_ = 0;
  int pending_users_counted_ = 0;
  std::map<std::string, User> users_;
  std::map<std::tuple<std::string, LabelId, std::vector<Amount>, bool>, Line> lines_;
  std::map<Turn, Line*> fronts_;  ///< the first of each line
  std::unordered_map<AppId, Member> members_;
  std::map<LabelId, Budget> budgets_;
};

}  // namespace capsched::scheduling
