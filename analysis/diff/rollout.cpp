#include "analysis/diff/rollout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/diff/overlay.hpp"
#include "analysis/diff/upgrade.hpp"
#include "config/java_values.hpp"
#include "config/keys.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "engine/refresh/codes.hpp"
#include "engine/refresh/hierarchy.hpp"
#include "engine/refresh/refresh.hpp"
#include "engine/refresh/reread.hpp"
#include "engine/start_up/start_up.hpp"

namespace capsched::diff {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

bool has_code(const Diagnostics& diagnostics, std::string_view code) {
  return std::ranges::find(diagnostics, code, &Diagnostic::code) != diagnostics.end();
}

std::string how_to_apply(const Rollout& rollout, std::string_view edit) {
  if (rollout.mutable_store) return "send it with yarn schedulerconf";
  return fmt::format("{} and run yarn rmadmin -refreshQueues", edit);
}

class Planner {
 public:
  Planner(const QueueTree& running, const std::shared_ptr<const Configuration>& files,
          const LabelTotals& cluster, HadoopVersion version)
      : running_(running), files_(*files), cluster_(cluster), fresh_(start_up(files, version)) {}

  Rollout run() {
    StartUp direct = refresh(running_, files_, cluster_);
    plan_.diagnostics = grouped_by_cause(std::move(direct.diagnostics), Severity::kError);
    plan_.mutable_store = has_code(plan_.diagnostics, code::kMutableStore);
    if (!has_errors(plan_.diagnostics)) {
      plan_accepted(std::move(direct.tree));
    } else if (!direct.tree.queues.empty()) {
      plan_refused(direct.tree);
    }
    if (plan_.outcome) warn_of_next_start();
    return std::move(plan_);
  }

  Rollout run_upgrade() {
    plan_.diagnostics =
        with_one_error_a_cause(std::move(fresh_.diagnostics), *running_.configuration, files_);
    if (has_errors(plan_.diagnostics)) return std::move(plan_);
    find_retired(fresh_.tree);
    add_draining();
    add(Action::kRestart, fmt::format("Install Hadoop {}, put the files in place and {}.",
                                      name_of(fresh_.tree.settings.version), restart()));
    plan_.restarts = true;
    plan_.outcome = std::move(fresh_.tree);
    return std::move(plan_);
  }

 private:
  void plan_accepted(QueueTree next) {
    find_retired(next);
    plan_.once_drained = !retired_.empty();
    plan_.outcome = std::move(next);
    if (retired_.empty() && !restart_is_wanted()) return;
    add_draining();
    add_refresh({});
    add_aftermath();
  }

  void plan_refused(const QueueTree& next) {
    find_retired(next);
    std::optional<StartUp> stopped;
    if (!stops_.empty())
      stopped = refresh(running_, *with_settings(*running_.configuration, stops_), cluster_);
    const bool can_stop = !stopped || !has_errors(stopped->diagnostics);
    const Settings starts = find_starts(next);
    if (can_stop) {
      StartUp staged = refresh(stopped ? stopped->tree : running_, *with_settings(files_, starts), cluster_);
      if (!has_errors(staged.diagnostics)) {
        plan_.outcome = std::move(staged.tree);
        add_draining();
        add_refresh(starts);
        return add_aftermath();
      }
    }
    if (has_errors(fresh_.diagnostics)) return;
    if (!can_stop) stops_.clear();
    add_draining();
    add(Action::kRestart,
        fmt::format("Put the new files in place and {}: no refresh takes this change.", restart()));
    plan_.restarts = true;
    plan_.outcome = std::move(fresh_.tree);
  }

  /// A stopped parent stops all below it, but none of them may then say RUNNING.
  void find_retired(const QueueTree& next) {
    std::vector<bool> is_retired(running_.queues.size());
    for (const QueueId id : retired_queues(running_, next)) {
      const Queue& queue = running_[id];
      const Queue& parent = running_[queue.parent];
      const bool on_top = !is_retired[index_of(queue.parent)];
      is_retired[index_of(id)] = true;
      if (on_top) retired_.push_back(queue.path);
      if (queue.state == QueueState::kRunning &&
          (on_top || queue.typed(Key::kState) != nullptr || parent.state == QueueState::kStopped))
        stops_.emplace_back(queue.key(name_of(Key::kState)), "STOPPED");
    }
  }

  /// The stopped queues that the new files mean to run, without saying so.
  [[nodiscard]] Settings find_starts(const QueueTree& next) const {
    Settings starts;
    if (!has_code(plan_.diagnostics, code::kParentStaysStopped) || has_errors(fresh_.diagnostics))
      return starts;
    for (const Queue& queue : next.queues) {
      const Queue* on_paper = fresh_.tree.at_path(queue.path);
      if (queue.state == QueueState::kStopped && on_paper != nullptr &&
          on_paper->state == QueueState::kRunning)
        starts.emplace_back(queue.key(name_of(Key::kState)), "RUNNING");
    }
    return starts;
  }

  void add_draining() {
    if (retired_.empty()) return;
    if (!stops_.empty()) {
      add(Action::kStop, fmt::format("Stop {}: {}.", list_of(retired_), apply("set this in the old files")),
          retired_, stops_);
    }
    add(Action::kDrain,
        fmt::format("Wait until {} {} drained: yarn queue -status then shows STOPPED, not DRAINING.",
                    list_of(retired_), retired_.size() == 1 ? "has" : "have"),
        retired_);
  }

  void add_refresh(const Settings& starts) {
    add(Action::kRefresh,
        fmt::format("Make the change: {}.",
                    apply(starts.empty() ? "put the new files in place"
                                         : "add this to the new files, put them in place")),
        {}, starts);
  }

  /// A standby that takes over refreshes against the tree that it started with, unless a store holds it.
  void add_aftermath() {
    if (restart_is_wanted()) {
      add(Action::kRestart, fmt::format("For what a refresh leaves as it was, {}.", restart()));
    } else if (!retired_.empty() && !plan_.mutable_store) {
      add(Action::kRestartStandby,
          fmt::format(
              "Restart the standby ResourceManager{} with the new files: it would check them against its "
              "own old tree, and fail to become active.",
              has_standby() ? "" : ", if there is one,"));
    }
  }

  [[nodiscard]] bool restart_is_wanted() const {
    return !has_errors(fresh_.diagnostics) && (has_code(plan_.diagnostics, code::kReadAtStart) ||
                                               has_code(plan_.diagnostics, code::kStaleAfterRefresh));
  }

  [[nodiscard]] bool has_standby() const {
    const Configuration& files = *running_.configuration;
    const Property* enabled = files.properties.find(name_of(Key::kHaEnabled));
    return enabled != nullptr && java::parse_boolean(expanded(files, *enabled)).value_or(false);
  }

  [[nodiscard]] std::string_view restart() const {
    return has_standby() ? "restart both ResourceManagers, the standby first"
                         : "restart the ResourceManager (a standby first, if there is one)";
  }

  [[nodiscard]] std::string apply(std::string_view edit) const { return how_to_apply(plan_, edit); }

  void warn_of_next_start() {
    for (Diagnostic error : fresh_.diagnostics) {
      if (error.severity != Severity::kError) continue;
      error.severity = Severity::kWarning;
      error.code = code::kNextStartFails;
      error.message =
          "a refresh lets this pass, but the ResourceManager will not start again: " + error.message;
      plan_.diagnostics.push_back(std::move(error));
    }
  }

  void add(Action action, std::string text, std::vector<std::string> queues = {}, Settings settings = {}) {
    plan_.steps.push_back({action, std::move(text), std::move(queues), std::move(settings)});
  }

  const QueueTree& running_;
  const Configuration& files_;
  const LabelTotals& cluster_;
  StartUp fresh_;
  std::vector<std::string> retired_;  ///< without those below another
  Settings stops_;
  Rollout plan_;
};

}  // namespace

Rollout plan_rollout(const QueueTree& running, const std::shared_ptr<const Configuration>& files,
                     const LabelTotals& cluster) {
  return Planner(running, files, cluster, running.settings.version).run();
}

Step plain_refresh(const Rollout& rollout) {
  return {Action::kRefresh, fmt::format("To apply it, {}.", how_to_apply(rollout, "put the file in place"))};
}

Rollout plan_upgrade(const QueueTree& running, const std::shared_ptr<const Configuration>& files,
                     HadoopVersion version) {
  return Planner(running, files, {}, version).run_upgrade();
}

}  // namespace capsched::diff
