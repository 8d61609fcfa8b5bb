#include "tuning/sizing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "tuning/loss.hpp"

namespace capsched::tuning {
namespace {

constexpr int kMostSearches = 4;

std::set<std::size_t> nodes_in_use(const sim::Workload& workload) {
  std::set<std::size_t> nodes;
  for (const sim::Application& app : workload.apps) {
    for (const sim::Request& request : app.requests) {
      for (const NodeId node : request.running_on) nodes.insert(index_of(node));
    }
  }
  return nodes;
}

}  // namespace

Sizing::Sizing(const Problem& problem, const Subjects& subjects, const Schedule& schedule)
    : problem_(problem), subjects_(subjects), schedule_(schedule), days_(schedule.unseen) {
  days_.insert(days_.begin(), 0);
  const Cluster& cluster = problem.given.cluster.value();
  std::map<std::pair<LabelId, std::vector<Amount>>, std::vector<std::size_t>> kinds;
  for (std::size_t at = 0; at < cluster.nodes.size(); ++at) {
    const Node& node = cluster.nodes[at];
    const std::span<const Amount> size = node.resources.amounts();
    if (takes_containers(node.state)) kinds[{node.label, {size.begin(), size.end()}}].push_back(at);
  }
  const std::set<std::size_t> in_use = nodes_in_use(problem.workload);
  std::multimap<double, std::size_t> by_turn;
  for (const auto& [kind, nodes] : kinds) {
    for (std::size_t at = 0; at < nodes.size(); ++at)
      by_turn.emplace(
          in_use.contains(nodes[at]) ? 0 : static_cast<double>(at) / static_cast<double>(nodes.size()),
          nodes[at]);
  }
  needed_ = by_turn.count(0);
  for (const auto& [turn, node] : by_turn) order_.push_back(node);
}

Cluster Sizing::cluster_of(std::size_t count) const {
  Cluster cluster = problem_.given.cluster.value();
  for (std::size_t at = count; at < nodes(); ++at) {
    cluster.nodes[order_[at]].state = NodeState::kDecommissioned;
    cluster.nodes[order_[at]].taken_away = true;
  }
  // Copies come in the opposite order, in which the rare kinds are last.
  for (std::size_t at = nodes(); at < count; ++at) {
    Node copy = cluster.nodes[order_[nodes() - 1 - at % nodes()]];
    copy.name += fmt::format(" (copy {})", at / nodes());
    cluster.nodes.push_back(std::move(copy));
  }
  return cluster;
}

bool Sizing::will_do(const Settings& settings, std::size_t count) const {
  if (problem_.on_progress)
    problem_.on_progress("trying " + count_of(static_cast<std::int64_t>(count), "node"));
  try {
    Trials trials(problem_, subjects_, cluster_of(count));
    return meets_all(trials.play_alone(settings, days_), schedule_.unseen);
  } catch (const InputError&) {
    return false;  // the workload cannot be played on it
  }
}

std::size_t Sizing::narrow(const Settings& settings, std::size_t least, std::size_t enough) const {
  while (least < enough) {
    const std::size_t middle = (least + enough) / 2;
    if (will_do(settings, middle)) {
      enough = middle;
    } else {
      least = middle + 1;
    }
  }
  return enough;
}

std::optional<std::size_t> Sizing::fewest_for(const Settings& settings, std::size_t least) const {
  const std::size_t most =
      std::min(nodes() * kMostGrowth, limits::kNodes - problem_.given.cluster.value().nodes.size() + nodes());
  least = std::max(least, needed_);
  for (std::size_t count = std::max(least, nodes()); count > 0 && least <= most;
       count = std::min(most, count + count / 2 + 1)) {
    if (will_do(settings, count)) return narrow(settings, least, count);
    least = count + 1;
  }
  return std::nullopt;
}

std::size_t Sizing::shrink(Settings& settings, std::size_t fewest) const {
  std::size_t step = std::max<std::size_t>(fewest / 8, 1);
  for (int searches = 0; searches < kMostSearches && step > 0 && fewest > needed_; ++searches) {
    const std::size_t count = fewest - std::min(step, fewest - needed_);
    Settings better = settings;
    try {
      Trials trials(problem_, subjects_, cluster_of(count));
      search(trials, schedule_, better);
    } catch (const InputError&) {
      break;
    }
    const std::size_t enough =
        better != settings && will_do(better, fewest - 1) ? narrow(better, needed_, fewest - 1) : fewest;
    if (enough > count) step /= 2;
    if (enough < fewest) settings = std::move(better);
    fewest = enough;
  }
  return fewest;
}

}  // namespace capsched::tuning
