#include "simulator/logs/gaps.hpp"

#include <algorithm>
#include <tuple>

namespace capsched::sim::logs {
namespace {

/// The lines on one container come from several threads, within this of each other.
constexpr Millis kThreadLag = 5'000;

Millis last_sign_of(const LoggedContainer& one) {
  return std::max({one.allocated, one.acquired, one.running});
}

/// The times in which nothing happened to any container.
class Silences {
 public:
  explicit Silences(const ClusterHistory& history) {
    std::vector<Millis> times{history.start, history.end};
    for (const LoggedApplication& app : history.apps) {
      for (const LoggedContainer& one : app.containers)
        times.insert(times.end(), {one.allocated, std::max(last_sign_of(one), one.ended)});
    }
    std::ranges::sort(times);
    for (std::size_t at = 1; at < times.size(); ++at) {
      if (times[at] - times[at - 1] > 2 * kThreadLag) spans_.emplace_back(times[at - 1], times[at]);
    }
  }

  /// Where the longest between two times begins; `to` if there is none.
  [[nodiscard]] Millis longest_start(Millis from, Millis to) const {
    constexpr int kMostSearched = 1'000;
    std::pair<Millis, Millis> longest(to, to);
    auto next = std::ranges::upper_bound(spans_, from, {}, &std::pair<Millis, Millis>::second);
    for (int searched = 0; next != spans_.end() && next->first < to && searched < kMostSearched;
         ++next, ++searched) {
      const std::pair inside(std::max(next->first, from), std::min(next->second, to));
      if (inside.second - inside.first > longest.second - longest.first) longest = inside;
    }
    return std::max(longest.first, from);
  }

 private:
  std::vector<std::pair<Millis, Millis>> spans_;
};

void end_in_gap(LoggedContainer& one, Millis time) {
  one.end = ContainerEnd::kInGap;
  one.ended = std::max(time, last_sign_of(one));
}

void end_with_app(LoggedApplication& app, Millis gone_by, const Silences& silences) {
  if (app.finished == kNotLogged) gone_by = app.vanished = silences.longest_start(app.last_seen, gone_by);
  for (LoggedContainer& one : app.containers) {
    if (one.end != ContainerEnd::kNotLogged) continue;
    end_in_gap(one, silences.longest_start(last_sign_of(one), gone_by));
  }
}

/// What the log has of one node's containers.
class NodeLedger {
 public:
  void add(LoggedContainer& one, Millis app_last_seen) {
    starts_.push_back(one.allocated);
    one.end == ContainerEnd::kNotLogged ? void(open_.emplace_back(app_last_seen, &one))
                                        : ends_.push_back(one.ended);
  }

  /// Where the node counts too few, those of the applications that fell silent first are gone.
  void audit(std::span<const NodeCount> counts, const Silences& silences) {
    if (open_.empty()) return;
    std::ranges::sort(starts_);
    std::ranges::sort(ends_);
    std::ranges::stable_sort(open_, {}, &Open::first);
    auto suspect = open_.begin();
    for (const NodeCount& count : counts) {
      const auto started = std::ranges::lower_bound(starts_, count.at - kThreadLag) - starts_.begin();
      const auto ended = std::ranges::upper_bound(ends_, count.at + kThreadLag) - ends_.begin();
      while (suspect != open_.end() && suspect->first < count.at - kThreadLag &&
             started - ended - (suspect - open_.begin()) >= std::int64_t{count.containers}) {
        end_in_gap(*suspect->second, silences.longest_start(suspect->first, count.at));
        ++suspect;
      }
    }
  }

 private:
  using Open = std::pair<Millis, LoggedContainer*>;  ///< with the last sign of its application

  std::vector<Millis> starts_;
  std::vector<Millis> ends_;
  std::vector<Open> open_;
};

void audit_nodes(ClusterHistory& history, std::span<NodeCount> counts, const Silences& silences) {
  std::vector<NodeLedger> ledgers(history.nodes.size());
  for (LoggedApplication& app : history.apps) {
    for (LoggedContainer& one : app.containers) {
      if (one.node != kNoIndex) ledgers[one.node].add(one, app.last_seen);
    }
  }
  std::ranges::sort(counts, {},
                    [](const NodeCount& one) { return std::tuple(one.node, one.at, one.containers); });
  for (HistoryIndex node = 0; node < ledgers.size(); ++node) {
    const std::span own(counts.begin(), std::ranges::upper_bound(counts, node, {}, &NodeCount::node));
    ledgers[node].audit(own, silences);
    counts = counts.subspan(own.size());
  }
}

/// One that is in the middle of its work at the log's end has lines shortly before it.
bool may_be_gone(const LoggedApplication& app, const ClusterHistory& history) {
  if (app.finished == kNotLogged) return app.last_seen < history.end - kThreadLag;
  return std::ranges::count(app.containers, ContainerEnd::kNotLogged, &LoggedContainer::end) > 0;
}

}  // namespace

void close_gaps(ClusterHistory& history, std::span<NodeCount> counts, const std::vector<bool>& recovered) {
  if (std::ranges::none_of(history.apps,
                           [&](const LoggedApplication& app) { return may_be_gone(app, history); }))
    return;
  const Silences silences(history);
  for (std::size_t at = 0; at < history.apps.size(); ++at) {
    LoggedApplication& app = history.apps[at];
    const auto restart = std::ranges::upper_bound(history.restarts, app.last_seen);
    if (app.finished != kNotLogged) {
      end_with_app(app, app.finished, silences);
    } else if (restart != history.restarts.end() && !recovered[at]) {
      end_with_app(app, *restart, silences);
    }
  }
  audit_nodes(history, counts, silences);
  for (LoggedApplication& app : history.apps) {
    if (app.finished != kNotLogged || app.vanished != kNotLogged) continue;
    const auto gone = std::ranges::find(app.containers, ContainerEnd::kInGap, &LoggedContainer::end);
    if (gone != app.containers.end()) end_with_app(app, gone->ended, silences);
  }
}

}  // namespace capsched::sim::logs
