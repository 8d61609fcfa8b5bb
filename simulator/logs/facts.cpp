#include "simulator/logs/facts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/sizes.hpp"

namespace capsched::sim::logs {
namespace {

[[noreturn]] void refuse_count(std::size_t limit, std::string_view what) {
  throw InputError(code::kLimitExceeded, {},
                   fmt::format("the log has more than the limit of {} {}",
                               with_commas(static_cast<std::int64_t>(limit)), what),
                   "give fewer files, or cut the log to the days of interest");
}

inline void check_count(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit) refuse_count(limit, what);
}

HistoryIndex next_index(std::size_t count) { return static_cast<HistoryIndex>(count); }

}  // namespace

bool is_fit_name(std::string_view name, std::size_t most_bytes) {
  return !name.empty() && name.size() <= most_bytes &&
         std::ranges::none_of(name, [](char c) { return static_cast<unsigned char>(c) < ' '; });
}

void AppFacts::offer_queue(QueueSource source, Stamp at, std::string_view name) {
  constexpr std::size_t kMostPaths = 4;
  if (!is_fit_name(name, limits::kKeyBytes)) return;
  queue.offer(source, at, name);
  if (source != kAskedQueue && name.starts_with("root.") && queue_paths.size() < kMostPaths &&
      std::ranges::find(queue_paths, name) == queue_paths.end())
    queue_paths.emplace_back(name);
}

void NodeFacts::offer_size(SizeSource source, Stamp at, HistoryIndex offered) {
  const std::pair<int, Millis> from(source, at.local());
  if (offered == kNoIndex || from < size_source) return;
  size_source = from;
  size = offered;
}

AppFacts& LogFacts::app(const AppKey& key) {
  if (last_app_.second == nullptr || last_app_.first != key) {
    last_app_ = {key, &apps[key]};
    check_count(apps.size(), limits::kLogApplications, "applications");
  }
  return *last_app_.second;
}

AttemptFacts& LogFacts::attempt(const AttemptKey& key) {
  const auto [found, is_new] = app(key.app).attempts.try_emplace(key.number);
  if (is_new) check_count(++attempts_, limits::kLogAttempts, "application attempts");
  return found->second;
}

ContainerFacts& LogFacts::container(const ContainerKey& key) {
  const auto [found, is_new] = attempt(key.attempt).containers.find_or_add(key.number);
  if (is_new) check_count(++containers_, limits::kLogContainers, "containers and reservations");
  return *found;
}

HistoryIndex LogFacts::node(std::string_view id) {
  if (const auto found = node_by_id_.find(id); found != node_by_id_.end()) return found->second;
  if (!is_fit_name(id, limits::kNameBytes) || id.find(' ') != std::string_view::npos) return kNoIndex;
  check_count(node_by_id_.size() + 1, limits::kNodes, "nodes");
  nodes.push_back({.id = as_utf8(id)});
  return node_by_id_.emplace(id, next_index(nodes.size() - 1)).first->second;
}

HistoryIndex LogFacts::label(std::string_view name) {
  if (const auto found = std::ranges::find(labels, name); found != labels.end())
    return next_index(static_cast<std::size_t>(found - labels.begin()));
  if (!is_fit_name(name, limits::kNameBytes) || !is_ascii(name)) return kNoIndex;
  check_count(labels.size(), limits::kLabels, "labels");
  labels.emplace_back(name);
  return next_index(labels.size() - 1);
}

HistoryIndex LogFacts::size(std::string_view text) {
  if (text == last_size_.first) return last_size_.second;
  auto found = size_by_text_.find(text);
  if (found == size_by_text_.end()) {
    const std::optional<LoggedSize> amounts =
        text.size() <= limits::kKeyBytes ? parse_size(text) : std::nullopt;
    const HistoryIndex index = amounts ? size(*amounts) : kNoIndex;
    if (index == kNoIndex || size_by_text_.size() == limits::kLogSizes) return index;
    found = size_by_text_.emplace(text, index).first;
  }
  last_size_ = *found;
  return found->second;
}

HistoryIndex LogFacts::size(const LoggedSize& amounts) {
  const auto is_negative = [](const auto& other) { return other.second.starts_with('-'); };
  if (amounts.memory_mb < 0 || amounts.vcores < 0 || std::ranges::any_of(amounts.others, is_negative))
    return kNoIndex;
  const auto [found, is_new] = size_by_amounts_.try_emplace(amounts, next_index(sizes.size()));
  if (is_new) sizes.push_back(amounts);
  check_count(sizes.size(), limits::kLogSizes, "sizes of containers and nodes");
  return found->second;
}

void LogFacts::count_event(bool is_new) {
  if (is_new) check_count(++events_, limits::kLogEvents, "changes of nodes, refreshes and restarts");
}

void LogFacts::add_event(HistoryIndex to_node, NodeEvent event, Stamp at) {
  count_event(nodes[to_node].events.try_emplace({at.local(), event}, at).second);
}

void LogFacts::add_event(ManagerEvent event, Stamp at) {
  count_event(manager_events.try_emplace({at.local(), event}, at).second);
}

void LogFacts::set_label(HistoryIndex of_node, HistoryIndex to, Stamp at) {
  count_event(nodes[of_node].labels.insert_or_assign(at.local(), std::pair(at, to)).second);
}

void LogFacts::set_rack(std::string_view host, std::string_view rack, Millis local) {
  // It also resolves hosts that applications ask for, which need not be nodes.
  if (racks.size() == limits::kNodes && !racks.contains(host)) return;
  auto& [when, known] = racks[std::string(host)];
  if (local < when) return;
  when = local;
  known = as_utf8(rack);
}

void LogFacts::settle() {
  for (auto& [key, of_app] : apps) {
    for (auto& [number, of_attempt] : of_app.attempts) of_attempt.containers.settle();
  }
}

Stamp LogFacts::stamp(const LineTime& time) {
  const Stamp at = stretches.stamp(time);
  check_count(at.stretch(), limits::kLogBreaks, "silences and steps back in time");
  return at;
}

}  // namespace capsched::sim::logs
