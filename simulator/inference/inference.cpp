#include "simulator/inference/inference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/inference/held_back.hpp"
#include "simulator/inference/logged_cluster.hpp"

namespace capsched::sim {
namespace {

/// Hive makes a query's text its name. This leaves room for an id and the number of a copy.
constexpr std::size_t kLongestName = 160;

std::string shortened(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty() && text.size() - rest.size() < kLongestName) take_character(rest);
  return std::string(text.substr(0, text.size() - rest.size()));
}

/// An application as if it had been submitted at `time`, with what it had not yet done.
LoggedApplication rest_of(LoggedApplication app, const ClusterHistory& history, Millis time) {
  std::erase_if(app.containers,
                [&](const LoggedContainer& one) { return end_of(one, app, history) <= time; });
  for (LoggedContainer& one : app.containers) {
    for (Millis* moment : {&one.reserved, &one.allocated, &one.acquired}) {
      if (*moment != kNotLogged) *moment = std::max(*moment, time);
    }
  }
  app.submitted = time;
  return app;
}

LoggedOutcome logged_outcome(const LoggedApplication& app, bool is_whole) {
  LoggedOutcome outcome;
  outcome.preempted = std::ranges::count(app.containers, ContainerEnd::kPreempted, &LoggedContainer::end);
  if (!is_whole || app.finished == kNotLogged || app.state == FinalState::kKilled) return outcome;
  outcome.turnaround = app.finished - app.submitted;
  const auto first = std::ranges::find(app.containers, false, &LoggedContainer::is_am);
  if (first != app.containers.end()) outcome.wait = first->allocated - app.submitted;
  return outcome;
}

/// Puts the log's applications in a workload's terms.
class Translator {
 public:
  Translator(const ClusterHistory& history, const ResourceTypes& types)
      : history_(history), sizes_(logged_sizes(history, types)) {
    std::vector<std::int64_t> ams(sizes_.size());
    for (const LoggedApplication& app : history.apps) {
      ++names_[shortened(app.name)];
      if (const LoggedContainer* am = am_of(app)) ++ams[am->size];
    }
    if (const auto most = std::ranges::max_element(ams); most != ams.end() && *most > 0)
      usual_am_ = sizes_[static_cast<std::size_t>(most - ams.begin())];
  }

  [[nodiscard]] Application application(const LoggedApplication& logged, Demand demand) const {
    Application app{.name = name_of(logged), .queue = logged.queue, .placed = true, .id = logged.id};
    if (!logged.user.empty()) app.user = shortened(logged.user);
    if (!logged.type.empty()) app.type = shortened(logged.type);
    if (logged.priority != 0) app.priority = logged.priority;
    const LoggedContainer* am = am_of(logged);
    if (!logged.unmanaged) app.am = am != nullptr ? sizes_[am->size] : usual_am_;
    // Without a label it would go to its queue's default, which need not be where it ran.
    if (history_.labels.size() > 1 && am != nullptr) app.label = history_.labels[am->label];
    for (Demand::Step& step : demand.steps) {
      Request& request = app.requests.emplace_back(request_of(std::move(step), app));
      request.priority = static_cast<std::int32_t>(app.requests.size());
    }
    if (demand.linger > 0 || app.requests.empty()) app.linger = demand.linger;
    return app;
  }

 private:
  static const LoggedContainer* am_of(const LoggedApplication& app) {
    const auto am = std::ranges::find(app.containers, true, &LoggedContainer::is_am);
    return am == app.containers.end() ? nullptr : &*am;
  }

  [[nodiscard]] std::string name_of(const LoggedApplication& app) const {
    const std::string name = shortened(app.name);
    if (name.empty() || name == "N/A") return app.id;
    return names_.at(name) == 1 ? name : fmt::format("{} ({})", name, app.id);
  }

  [[nodiscard]] Request request_of(Demand::Step step, const Application& app) const {
    Request request{.count = step.stage.count,
                    .size = sizes_[step.stage.size],
                    .after = step.after,
                    .durations = std::move(step.stage.durations),
                    .follows = std::move(step.follows),
                    .tasks = step.stage.tasks};
    const std::string& label = history_.labels[step.stage.label];
    if (history_.labels.size() > 1 && app.label != label) request.label = label;
    return request;
  }

  const ClusterHistory& history_;
  std::vector<Resources> sizes_;
  Resources usual_am_{1024, 1};  ///< for one that never got its AM
  std::unordered_map<std::string, int> names_;
};

}  // namespace

Millis origin_of(const ClusterHistory& history) {
  const Millis first = history.apps.empty() ? history.start : history.apps.front().submitted;
  return first - first % 1000;
}

Inference infer(const ClusterHistory& history, const ResourceTypes& types, const Window& window) {
  const Millis from = origin_of(history) + window.from;
  const auto is_carried = [&](const LoggedApplication& app) {
    return app.submitted < from && end_of(app, history) > from;
  };
  // Applications outside the window still show what the others wanted.
  const SpareRoom room(history);
  std::vector<Demand> demands;
  for (std::size_t at = 0; at < history.apps.size(); ++at) {
    const LoggedApplication& app = history.apps[at];
    demands.push_back(is_carried(app) ? demand_of(rest_of(app, history, from), history, {room, at})
                                      : demand_of(app, history, {room, at}));
  }
  widen_held_back(demands, history);

  const Translator translator(history, types);
  Inference result{{.file = history.files.empty() ? "" : history.files.front(), .start = from}};
  std::int64_t entries = 0;
  for (std::size_t at = 0; at < history.apps.size(); ++at) {
    const LoggedApplication& logged = history.apps[at];
    if (!is_carried(logged) && !window.has(logged.submitted - origin_of(history))) continue;
    result.carried += is_carried(logged) ? 1 : 0;
    result.unfinished += std::max(logged.finished, logged.vanished) == kNotLogged ? 1 : 0;
    const auto was_held_back = [](const Demand::Step& step) { return step.stage.was_held_back; };
    result.held_back += std::ranges::any_of(demands[at].steps, was_held_back) ? 1 : 0;
    result.logged.push_back(logged_outcome(logged, !is_carried(logged)));
    Application& app =
        result.workload.apps.emplace_back(translator.application(logged, std::move(demands[at])));
    app.submit = std::max<Millis>(logged.submitted - from, 0);
    entries += 1 + std::ssize(app.requests);
  }
  if (entries > limits::kWorkloadEntries) {
    throw InputError(code::kLimitExceeded, {result.workload.file},
                     fmt::format("the log makes {} applications and requests, and the limit is {}",
                                 with_commas(entries), with_commas(limits::kWorkloadEntries)),
                     "pick a part of it with --from and --to");
  }
  return result;
}

}  // namespace capsched::sim
