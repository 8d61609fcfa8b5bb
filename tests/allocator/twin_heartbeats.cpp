#include "tests/allocator/twin_heartbeats.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "tests/allocator/twin_head_of_line.hpp"

namespace capsched::test {
namespace {

bool takes_heartbeats(const AskSpec& ask) { return !ask.gang && !wants_custom_resource(ask); }

bool order_matters(const World& world, LabelId label) {
  std::set<std::pair<Amount, Amount>> sizes;
  bool choosy = false;
  int asks = 0;
  std::int64_t containers = 0;
  for (const auto& app : world.apps) {
    for (const auto& [key, ask] : app.asks) {
      if (ask.count == 0 || ask.label != label || !takes_heartbeats(ask) || key == kMasterKey) continue;
      choosy |= ask.prefer || !app.spec.blacklist.empty();
      sizes.emplace(ask.size[kMemory], counted(world) > 1 ? ask.size[kVcores] : 0);
      ++asks;
      containers += ask.count;
    }
  }
  const auto on_label = [&](const auto& node) {
    return node.spec.label == label && node.spec.state != NodeState::kUnhealthy;
  };
  return (choosy || sizes.size() > 1) && asks > 1 &&
         containers >= std::ranges::count_if(world.nodes, on_label);
}

// Those whom no limit and no obstacle stops.
std::vector<Contender> within_limits(const World& world, const Memory& memory,
                                     const std::vector<Contender>& line, LabelId label) {
  Obstacles obstacles(world, memory, label);
  std::vector<Contender> within;
  for (const Contender& who : line) {
    if (!obstacles.lets_through(who)) continue;
    obstacles.note_failure(who);
    if (queues_allow(world, who.app->spec.queue, who.ask->spec) && !over_limit(world, who.app->spec, label))
      within.push_back(who);
  }
  return within;
}

class Heartbeats {
 public:
  Heartbeats(const World& world, Memory& memory, LabelId label, std::vector<Contender> line)
      : world_(&world), memory_(&memory), label_(label), line_(std::move(line)) {}

  std::optional<Heartbeat> next() {
    std::vector<NodeId> round;
    for (std::size_t step = 0; step < world_->nodes.size(); ++step) {
      const auto& [id, node] = world_->nodes[(memory_->next_heartbeat[label_] + step) % world_->nodes.size()];
      if (node.label == label_ && node.state == NodeState::kRunning && !memory_->is_closed(id))
        round.push_back(id);
    }
    if (std::ranges::none_of(round, [&](NodeId node) { return has_taker(node); })) return std::nullopt;
    auto node = round.begin();
    for (; !has_taker(*node); ++node) pass(*node, line_);
    return taken(*node);
  }

 private:
  [[nodiscard]] const NodeSpec& spec_of(NodeId node) const { return world_->nodes[index_of(node)].spec; }
  [[nodiscard]] bool fits(const Contender& who, NodeId node, const Resources& used) const {
    const std::set<std::string>& blacklist = who.app->spec.blacklist;
    return takes_heartbeats(who.ask->spec) && !blacklist.contains(spec_of(node).name) &&
           !blacklist.contains(spec_of(node).rack) &&
           fits_in(used + who.ask->spec.size, spec_of(node).capacity, world_->settings.calculator);
  }
  [[nodiscard]] bool has_waited(const Contender& who, NodeId node) const {
    const std::optional<Locality> match = twin_match(who.ask->spec, spec_of(node));
    return match && has_missed_enough(*world_, *memory_, who, *match);
  }
  [[nodiscard]] bool takes(const Contender& who, NodeId node) const {
    return fits(who, node, twin_usage(*world_, node)) && has_waited(who, node);
  }
  [[nodiscard]] bool has_taker(NodeId node) const {
    return std::ranges::any_of(line_, [&](const Contender& who) { return takes(who, node); });
  }

  void pass(NodeId node, std::span<const Contender> passed) {
    for (const Contender& who : passed)
      memory_->asks[who.name()].misses += fits(who, node, twin_usage(*world_, node)) ? 1 : 0;
    memory_->next_heartbeat[label_] = index_of(node) + 1;
  }

  Heartbeat taken(NodeId node) {
    memory_->next_heartbeat[label_] = index_of(node);
    for (auto who = line_.begin();; ++who) {
      const AskSpec& ask = who->ask->spec;
      if (!takes_heartbeats(ask)) {
        if (std::vector<NodeId> nodes = try_ask(*world_, *memory_, *who); !nodes.empty())
          return {*who, nodes};
        continue;
      }
      const bool starts = takes(*who, node);
      const bool may_reserve =
          memory_->reservations_of(who->name()) < ask.count && !memory_->is_delayed(who->name());
      if (!starts && !(may_reserve && fits(*who, node, {}) && has_waited(*who, node))) continue;
      pass(node, {line_.begin(), who});
      if (starts && is_local_in_hadoop(*world_, *memory_, *who, spec_of(node)))
        --memory_->next_heartbeat[label_];
      return {*who, {node}, !starts};
    }
  }

  const World* world_;
  Memory* memory_;
  LabelId label_;
  std::vector<Contender> line_;
};

}  // namespace

World with_reservations(World world, const Memory& memory) {
  for (const auto& reservation : memory.stock_reserved)
    world.containers.push_back(
        {{}, {std::get<AppId>(reservation.ask), kReservedKey, reservation.node, reservation.size}});
  return world;
}

std::optional<Heartbeat> next_heartbeat(const World& world, Memory& memory,
                                        const std::vector<Contender>& line, LabelId label) {
  if (!world.settings.predicts_hadoop || !order_matters(world, label)) return std::nullopt;
  return Heartbeats(world, memory, label, within_limits(world, memory, line, label)).next();
}

}  // namespace capsched::test
