#include "simulator/logs/assemble.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "simulator/logs/gaps.hpp"
#include "simulator/logs/node_history.hpp"

namespace capsched::sim::logs {
namespace {

/// The best line's queue, as a full path if another line has that.
std::string queue_of(const AppFacts& app) {
  const std::string& named = app.queue.value;
  const auto full = std::ranges::find_if(
      app.queue_paths, [&](const std::string& path) { return path.ends_with("." + named); });
  return as_utf8(full != app.queue_paths.end() && !named.starts_with("root.") ? *full : named);
}

std::int64_t count_containers(const AppFacts& app) {
  std::int64_t count = 0;
  for (const auto& [number, attempt] : app.attempts) {
    for (const auto& [serial, container] : attempt.containers.all())
      count += container.allocated || container.acquired || container.running ||
                       (container.ended && !container.reserved)
                   ? 1
                   : 0;
  }
  return count;
}

bool is_first_of_attempt(std::int64_t number) {
  return (number & ((std::int64_t{1} << kEpochShift) - 1)) == 1;
}

/// Threads log a few milliseconds out of order, so each time that is set is raised to the one before it.
void put_in_order(Millis floor, std::initializer_list<Millis*> times, Millis& latest) {
  for (Millis* time : times) {
    if (*time != kNotLogged) floor = *time = std::max(*time, floor);
  }
  latest = std::max(latest, floor);
}

class Assembler {
 public:
  Assembler(LogFacts& facts, ClusterHistory& history)
      : facts_(facts),
        history_(history),
        clock_(facts, history.assumptions),
        nodes_(facts, clock_, with_span(history)) {}

  void add_apps() {
    std::vector<std::pair<Millis, AppKey>> order;
    for (const auto& [key, app] : facts_.apps) {
      const Millis submitted = submission_of(app);
      const bool ran = app.accepted || app.activated || !app.attempts.empty();
      if (submitted != kNotLogged && ran && !app.queue.value.empty() && !app.user.empty()) {
        order.emplace_back(submitted, key);
      } else if (submitted != kNotLogged && !ran) {
        ++not_accepted_;
      } else if (ran || app.finished) {  // and not one that had finished, and was only recovered
        ++(submitted == kNotLogged ? without_submission_ : without_queue_);
        of_other_apps_ += count_containers(app);
      }
    }
    std::ranges::sort(order);
    history_.apps.reserve(order.size());
    std::vector<bool> recovered;
    for (const auto& [submitted, key] : order) {
      AppFacts& app = facts_.apps.at(key);
      history_.apps.push_back(app_of(key, app, submitted));
      history_.end = std::max(history_.end, history_.apps.back().last_seen);
      recovered.push_back(static_cast<bool>(app.recovered));
      app = {};
    }
    close_gaps(history_, node_counts_, recovered);
  }

  void add_notes() const {
    const LineCounts& lines = facts_.lines;
    std::vector<LogNote>& aside = history_.set_aside;
    add_note(aside, "damaged_lines", lines.damaged, "line", "cut off or garbled");
    add_note(aside, "lines_without_date", lines.without_date, "line", "with no date that can be read");
    add_note(aside, "long_lines", lines.too_long, "line",
             "past the limit on length, of which only the start was read");
    add_note(aside, "lines_inside_names", lines.inside_names, "line", "inside an application's name");
    add_note(aside, "applications_without_submission", without_submission_, "application",
             "submitted before the log starts, or in a gap");
    add_note(aside, "applications_without_queue", without_queue_, "application",
             "whose queue or user is not in the log");
    add_note(aside, "applications_not_accepted", not_accepted_, "application", "that no queue accepted");
    add_note(aside, "containers_of_other_applications", of_other_apps_, "container",
             "of applications that are set aside");
    add_note(aside, "containers_without_allocation", without_allocation_, "container",
             "whose allocation is not in the log");
    add_note(aside, "containers_without_size", without_size_, "container", "whose size is not in the log");
    std::vector<LogNote>& assumed = history_.assumptions;
    std::int64_t vanished = 0;
    std::int64_t without_end = 0;
    for (const LoggedApplication& app : history_.apps) {
      vanished += app.vanished != kNotLogged ? 1 : 0;
      without_end += std::ranges::count(app.containers, ContainerEnd::kInGap, &LoggedContainer::end);
    }
    add_note(aside, "applications_without_end", vanished, "application",
             "from where a gap or a restart hides the rest");
    add_note(aside, "containers_without_end", without_end, "container",
             "from where a gap or a restart hides the rest");
    add_note(assumed, "containers_without_cause", without_cause_, "container",
             "taken to have completed, as the log does not say how they ended");
    add_note(assumed, "moved_applications", moved_, "application",
             "kept in their first queue, though they were moved");
    add_note(assumed, "names_with_line_breaks", broken_names_, "application",
             "with a line break in the name, which Hadoop may have logged as lines of their own");
  }

 private:
  ClusterHistory& with_span(ClusterHistory& history) const {
    const std::vector<Stretch>& stretches = facts_.stretches.all();
    for (std::size_t at = 0; at < stretches.size(); ++at) {
      const Millis first = clock_.time_of({stretches[at].first, at});
      history.start = at == 0 ? first : std::min(history.start, first);
      history.end = std::max(history.end, clock_.time_of({stretches[at].last, at}));
    }
    return history;
  }

  [[nodiscard]] Millis submission_of(const AppFacts& app) const {
    if (app.submitted) return clock_.time_of(app.submitted);
    const Millis accepted = clock_.time_of(app.accepted);
    return app.recovered && clock_.time_of(app.recovered) <= accepted + kMinute ? kNotLogged : accepted;
  }

  /// The other lines on its finish are logged again at each restart, so the summary's own times come before
  /// theirs.
  [[nodiscard]] Millis finish_of(const AppFacts& app, Millis submitted) const {
    if (app.finished) return clock_.time_of(app.finished);
    const Millis logged = clock_.time_of(std::min(app.finish_audited, app.summary.at));
    const Millis elapsed = app.summary.finished - app.summary.started;
    const bool is_usable =
        app.summary.started > 0 && elapsed >= 0 && logged != kNotLogged && elapsed < logged - submitted;
    return is_usable ? submitted + elapsed : logged;
  }

  LoggedApplication app_of(const AppKey& key, const AppFacts& facts, Millis submitted) {
    LoggedApplication app{.id = fmt::format("application_{}_{:04}", key.cluster, key.sequence),
                          .name = as_utf8(facts.summary.name),
                          .type = as_utf8(facts.summary.type),
                          .user = as_utf8(facts.user),
                          .queue = queue_of(facts),
                          .priority = facts.priority.value,
                          .unmanaged = facts.is_unmanaged,
                          .submitted = submitted,
                          .finished = finish_of(facts, submitted)};
    if (app.finished != kNotLogged) app.state = facts.state;
    put_in_order(submitted, {&app.finished}, app.last_seen);
    for (const auto& [number, attempt] : facts.attempts) add_attempt(number, attempt, app);
    if (facts.attempts.size() > 1) sort_containers(app.containers);
    moved_ += facts.was_moved ? 1 : 0;
    broken_names_ += app.name.find('\n') != std::string::npos ? 1 : 0;
    return app;
  }

  static void sort_containers(std::span<LoggedContainer> containers) {
    std::ranges::sort(containers, {}, [](const LoggedContainer& container) {
      return std::tuple(container.allocated, container.attempt, container.number);
    });
  }

  void add_attempt(std::int32_t number, const AttemptFacts& facts, LoggedApplication& app) {
    LoggedAttempt attempt{number, clock_.time_of(facts.started), clock_.time_of(facts.registered),
                          clock_.time_of(facts.unregistered), clock_.time_of(facts.ended)};
    put_in_order(app.submitted,
                 {&attempt.started, &attempt.registered, &attempt.unregistered, &attempt.ended},
                 app.last_seen);
    app.attempts.push_back(attempt);
    const std::size_t before = app.containers.size();
    if (before == 0) app.containers.reserve(facts.containers.all().size());
    for (const auto& [serial, container] : facts.containers.all()) {
      if (container.allocated && container.size != kNoIndex) {
        app.containers.push_back(container_of(number, serial, container, app));
      } else if (container.allocated) {
        ++without_size_;
      } else if (container.acquired || container.running || (container.ended && !container.reserved)) {
        ++without_allocation_;
      }
    }
    const std::span<LoggedContainer> added = std::span(app.containers).subspan(before);
    sort_containers(added);
    if (added.empty() || app.unmanaged || std::ranges::any_of(added, &LoggedContainer::is_am)) return;
    // Nothing else is allocated before an AM has registered.
    LoggedContainer& first = added.front();
    first.is_am = attempt.registered != kNotLogged ? first.allocated <= attempt.registered
                                                   : is_first_of_attempt(first.number);
  }

  LoggedContainer container_of(std::int32_t attempt, std::int64_t number, const ContainerFacts& facts,
                               LoggedApplication& app) {
    LoggedContainer container{.number = number,
                              .attempt = attempt,
                              .size = facts.size,
                              .priority = facts.priority,
                              .is_am = facts.is_am,
                              .end = facts.is_preempted ? ContainerEnd::kPreempted : facts.end,
                              .reserved = clock_.time_of(facts.reserved),
                              .allocated = clock_.time_of(facts.allocated),
                              .acquired = clock_.time_of(facts.acquired),
                              .running = clock_.time_of(facts.running),
                              .ended = clock_.time_of(facts.ended)};
    container.reserved = std::min(container.reserved, container.allocated);
    put_in_order(app.submitted,
                 {&container.reserved, &container.allocated, &container.acquired, &container.running,
                  &container.ended},
                 app.last_seen);
    if (facts.node != kNoIndex) {
      container.node = nodes_.position_of(facts.node);
      if (facts.on_its_node > 0)
        node_counts_.push_back({container.node, facts.on_its_node, container.allocated});
      container.label = nodes_.label_at(facts.node, container.allocated);
      if (container.end == ContainerEnd::kKilled && nodes_.was_dropped_at(facts.node, container.ended))
        container.end = ContainerEnd::kLost;
    }
    if (facts.label != kNoIndex) container.label = facts.label;
    if (facts.ended && container.end == ContainerEnd::kNotLogged) {
      container.end = ContainerEnd::kCompleted;
      ++without_cause_;
    }
    return container;
  }

  LogFacts& facts_;
  ClusterHistory& history_;
  Clock clock_;
  NodeHistory nodes_;
  std::vector<NodeCount> node_counts_;
  std::int64_t without_submission_ = 0;
  std::int64_t without_queue_ = 0;
  std::int64_t not_accepted_ = 0;
  std::int64_t of_other_apps_ = 0;
  std::int64_t without_allocation_ = 0;
  std::int64_t without_size_ = 0;
  std::int64_t without_cause_ = 0;
  std::int64_t moved_ = 0;
  std::int64_t broken_names_ = 0;
};

}  // namespace

void add_note(std::vector<LogNote>& notes, std::string_view kind, std::int64_t count, std::string_view noun,
              std::string_view phrase) {
  if (count > 0) notes.push_back({kind, count, fmt::format("{} {}", count_of(count, noun), phrase)});
}

ClusterHistory assemble(LogFacts& facts) {
  facts.settle();
  ClusterHistory history{.lines = facts.lines.all};
  Assembler assembler(facts, history);
  assembler.add_apps();
  assembler.add_notes();
  if (facts.largest_cluster.memory_mb > 0) history.cluster_size = facts.size(facts.largest_cluster);
  history.sizes = std::move(facts.sizes);
  history.labels = std::move(facts.labels);
  return history;
}

}  // namespace capsched::sim::logs
