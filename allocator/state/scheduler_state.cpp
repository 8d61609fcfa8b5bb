#include "allocator/state/scheduler_state.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

namespace capsched::alloc {
namespace {

Amounts bounded(const Resources& resources, std::size_t types) {
  Amounts amounts(types);
  for (std::size_t type = 0; type < types; ++type)
    amounts[type] = std::clamp(resources[type], -kMaxAmount, kMaxAmount);
  return amounts;
}

Amounts capability_of(const QueueLimits& limits, std::size_t types) {
  if (limits.capability.empty()) return {};
  Amounts caps(types);
  for (std::size_t type = 0; type < types; ++type) caps[type] = kMaxAmount;
  for (const auto& [type, most] : limits.capability) caps[type] = std::min(caps[type], most);
  return caps;
}

// For a list whose records know their position in it.
template <class Record>
void add_to(std::vector<const Record*>& list, Record& record) {
  record.position = list.size();
  list.push_back(&record);
}

template <class Record>
void remove_from(std::vector<const Record*>& list, const Record& record) {
  const_cast<Record*>(list.back())->position = record.position;
  list[record.position] = list.back();
  list.pop_back();
}

void forget_priority(Queue& queue, std::int32_t priority) {
  if (--queue.priorities[priority] == 0) queue.priorities.erase(priority);
}

}  // namespace

SchedulerState::SchedulerState(const AllocatorSettings& settings, Events& events)
    : settings_(settings),
      calculator_(settings.calculator, settings.minimum_allocation, settings.resource_types),
      events_(events),
      cluster_total_(types()),
      all_capacity_(types()) {}

std::vector<const PartitionQueue*> SchedulerState::leaves() const {
  std::vector<const PartitionQueue*> all;
  for (const Queue& queue : queues_) {
    if (queue.leaf) all.insert(all.end(), queue.partitions.begin(), queue.partitions.end());
  }
  return all;
}

std::vector<RunningContainer> SchedulerState::running_containers(const App& app) const {
  std::vector<RunningContainer> running;
  for (const auto& [key, ask] : app.asks) {
    ask.counts->containers.for_each(containers(), [&](Slot slot) {
      if (containers()[slot].proposal == kNoSlot) running.push_back(describe(containers()[slot]));
    });
  }
  return running;
}

const Partition* SchedulerState::find(LabelId label) const {
  const auto found = labels_.find(label);
  return found == labels_.end() ? nullptr : found->second;
}

const Ask* SchedulerState::find(AppId app, AskKey key) const {
  const App* owner = find(app);
  if (owner == nullptr) return nullptr;
  const auto found = owner->asks.find(key);
  return found == owner->asks.end() ? nullptr : &found->second;
}

const App* SchedulerState::find(AppId app) const {
  const auto found = apps_by_id_.find(app);
  return found == apps_by_id_.end() ? nullptr : found->second;
}

const Partition& SchedulerState::partition(LabelId label) const {
  if (const Partition* known = find(label)) return *known;
  auto made = std::make_unique<Partition>();
  made->label = label;
  made->row = partitions_.size();
  made->totals = PartitionTotal{Amounts(types()), Amounts(types())};
  made->demand = PartitionDemand{SizeClasses(counted(), counted())};
  return *(labels_[label] = partitions_.emplace_back(std::move(made)).get());
}

const PartitionQueue& SchedulerState::on(const Partition& partition, const Queue& queue) const {
  edit(partition).queues.resize(queues_.size());
  std::unique_ptr<const PartitionQueue>& slot = edit(partition).queues[index_of(queue.id)];
  if (slot) return *slot;
  auto made = std::make_unique<PartitionQueue>();
  if (queue.id != kRootQueue) made->parent = &on(partition, queues_[index_of(queue.spec.parent)]);
  made->partition = &partition;
  made->queue = &queue;
  made->row = rows_.queues.take();
  made->usage = Amounts(types());
  made->leaf_usage = LeafUsage{{0, Amounts(types())}};
  read_limits(*made);
  slot = std::move(made);
  edit(queue).partitions.push_back(slot.get());
  events_.queue_added(*slot);
  return *slot;
}

[[gnu::noinline]] const PartitionUser& SchedulerState::on(const Partition& partition,
                                                          const User& user) const {
  for (const auto& known : user.partitions) {
    if (known->leaf->partition == &partition) return *known;
  }
  const PartitionQueue& leaf = on(partition, *user.queue);
  PartitionUser& made = edit(*edit(user).partitions.emplace_back(std::make_unique<PartitionUser>()));
  made.user = &user;
  made.leaf = &leaf;
  made.row = rows_.users.take();
  made.usage = UserUsage{Amounts(types())};
  add_to(edit(leaf).users, made);
  return made;
}

bool SchedulerState::update_cluster_total() {
  Amounts total(types());
  for (const auto& partition : partitions_) {
    total.add(partition->total());
    total.cap(kMaxAmount);
  }
  return std::exchange(cluster_total_, total) != total;
}

bool SchedulerState::only_appends(std::span<const QueueSpec> specs) const {
  if (queues_.empty() || specs.size() < queues_.size()) return false;
  const auto under_old_leaf = [&](const QueueSpec& spec) {
    return index_of(spec.parent) < queues_.size() && queues_[index_of(spec.parent)].leaf;
  };
  return std::ranges::equal(queues_, specs.first(queues_.size()), {}, &Queue::spec) &&
         std::ranges::none_of(specs.subspan(queues_.size()), under_old_leaf);
}

bool SchedulerState::add_queues(std::span<const QueueSpec> added) {
  const std::size_t known = queues_.size();
  bool reranks = false;
  for (const QueueSpec& spec : added) {
    if (!queues_.empty()) queues_[index_of(spec.parent)].leaf = false;
    queues_.push_back({.id = id_at<QueueId>(queues_.size()), .spec = spec});
    reranks |= priority_ranks_.try_emplace(spec.priority).second;
  }
  if (reranks) {
    std::uint32_t next = 0;
    for (auto& [priority, rank] : priority_ranks_) rank = next++;
  }
  for (std::size_t at = reranks ? 0 : known; at < queues_.size(); ++at)
    queues_[at].priority_rank = priority_ranks_[queues_[at].spec.priority];
  for (const auto& partition : partitions_) {
    if (!partition->queues.empty()) edit(*partition).queues.resize(queues_.size());
    if (!partition->limits.empty()) edit(*partition).limits.resize(queues_.size(), {.accessible = false});
  }
  return reranks;
}

std::map<QueueId, QueueId> SchedulerState::replace_queues(std::span<const QueueSpec> specs) {
  std::map<std::string_view, QueueId> by_path;
  for (std::size_t at = 0; at < specs.size(); ++at) by_path[specs[at].path] = id_at<QueueId>(at);
  std::map<QueueId, QueueId> new_ids;
  for (const Queue& old : queues_) {
    if (by_path.contains(old.spec.path)) new_ids[old.id] = by_path[old.spec.path];
  }
  for (const auto& each : partitions_) {
    Partition& partition = edit(*each);
    partition.queues.clear();
    if (partition.limits.empty()) continue;
    std::vector<QueueLimits> limits(specs.size(), {.accessible = false});
    for (const auto& [from, to] : new_ids) limits[index_of(to)] = std::move(partition.limits[index_of(from)]);
    partition.limits = std::move(limits);
  }
  rows_.queues = {};
  queues_.clear();
  priority_ranks_.clear();
  add_queues(specs);
  return new_ids;
}

void SchedulerState::set_limits(const Partition& partition, std::span<const QueueLimits> limits) {
  edit(partition).limits.assign(limits.begin(), limits.end());
}

void SchedulerState::set_limits(const Partition& partition, const LimitsUpdate& update) {
  if (partition.limits.empty()) edit(partition).limits.resize(queues_.size(), {.accessible = false});
  edit(partition).limits[index_of(update.queue)] = update.limits;
}

void SchedulerState::read_limits(PartitionQueue& queue) const {
  static const QueueLimits no_access{.accessible = false};
  const Partition& partition = *queue.partition;
  const QueueSpec& spec = queue.queue->spec;
  const QueueLimits& limits = partition.limits.empty() ? no_access : partition.limits[index_of(queue.id())];
  const Amounts min = bounded(limits.min, types());
  queue.min = min;
  for (std::size_t type = 0; type < types(); ++type) queue.min[type] = std::max<Amount>(min[type], 0);
  queue.max = bounded(limits.max, types());
  for (std::size_t type = counted(); type < types(); ++type) queue.max[type] = kMaxAmount;
  queue.capability = capability_of(limits, types());
  queue.accessible = limits.accessible;
  const UserLimitSettings for_users{spec.minimum_user_limit_percent, spec.user_limit_factor,
                                    spec.may_lift_user_limit_factor};
  queue.terms = user_limit_terms(calculator_, for_users, min, queue.max, partition.total());
  queue.guarantee_share = calculator_.dominant_share(queue.terms.guarantee, partition.total());
  const float given = limits.absolute_capacity.value_or(
      static_cast<float>(calculator_.dominant_share(min, partition.total())));
  queue.absolute_capacity = given > 0 ? given : 0;
}

void SchedulerState::set_exclusive(const Partition& partition, bool exclusive) {
  edit(partition).lends_to = exclusive ? nullptr : &this->partition(kNoLabel);
  std::erase(lenders_, &partition);
  if (!exclusive) lenders_.push_back(&partition);
}

const Node& SchedulerState::add_node(NodeId id, const Partition& partition) {
  if (index_of(id) >= nodes_.size()) nodes_.resize(index_of(id) + 1);
  return *(nodes_[index_of(id)] = std::make_unique<Node>(Node{.partition = &partition,
                                                              .id = id,
                                                              .row = index_of(id),
                                                              .capacity = Amounts(types()),
                                                              .usage = NodeUsage{Amounts(types())}}));
}

void SchedulerState::rename(const Node& node, const NodeSpec& spec) {
  edit(node).name = spec.name;
  edit(node).rack = spec.rack;
}

void SchedulerState::set_terms(const Node& node, const NodeSpec& spec) {
  all_capacity_.add(node.capacity, -1);
  edit(node).partition = &partition(spec.label);
  edit(node).state = spec.state;
  edit(node).capacity = Amounts(spec.capacity, types());
  all_capacity_.add(node.capacity);
}

void SchedulerState::remove(const Node& node) {
  all_capacity_.add(node.capacity, -1);
  nodes_[index_of(node.id)].reset();
}

const App& SchedulerState::add_app(AppId id) {
  return *(apps_by_id_[id] = &(apps_[id] = App{.id = id, .row = rows_.apps.take()}));
}

void SchedulerState::attach(const App& app, QueueId leaf, const std::string& user_name) {
  Queue& queue = queues_[index_of(leaf)];
  User& user = queue.users[user_name];
  if (user.apps.empty()) {
    user.queue = &queue;
    user.name = user_name;
    const auto weight = queue.spec.user_weights.find(user_name);
    if (weight != queue.spec.user_weights.end()) user.weight = weight->second;
    if (user.weight != 1) queue.weighted_users.emplace(user_name, &user);
  }
  ++queue.apps;
  ++queue.priorities[app.priority];
  add_to(user.apps, edit(app));
  edit(app).user = &user;
  edit(app).order = queue.spec.order;
  for (const auto& part : app.partitions) edit(*part).user = &on(*part->partition, user);
}

void SchedulerState::detach(const App& app) {
  User& user = edit(*std::exchange(edit(app).user, nullptr));
  --edit(*user.queue).apps;
  forget_priority(edit(*user.queue), app.priority);
  remove_from(user.apps, app);
  if (user.apps.empty()) remove(user);
}

void SchedulerState::remove(const User& user) {
  for (const auto& part : user.partitions) {
    remove_from(edit(*part->leaf).users, *part);
    rows_.users.give_back(part->row);
  }
  Queue& queue = edit(*user.queue);
  queue.weighted_users.erase(user.name);
  queue.users.erase(queue.users.find(user.name));
}

void SchedulerState::set_terms(const App& app, const AppSpec& spec) {
  Queue& queue = edit(*app.user->queue);
  forget_priority(queue, app.priority);
  ++queue.priorities[spec.priority];
  edit(app).priority = spec.priority;
  edit(app).blacklist = spec.blacklist;
}

void SchedulerState::remove(const App& app) {
  for (const auto& part : app.partitions) rows_.partition_apps.give_back(part->row);
  rows_.apps.give_back(app.row);
  apps_by_id_.erase(app.id);
  apps_.erase(AppId{app.id});
}

const Ask& SchedulerState::ask(const App& app, AskKey key) {
  const auto [found, added] = edit(app).asks.try_emplace(key);
  Ask& ask = found->second;
  if (added) {
    ask.app = &app;
    ask.key = key;
    ask.row = rows_.asks.take();
    ask.serial = asks_made_++;
    if (ask.row >= asks_by_row_.size()) asks_by_row_.resize(ask.row + 1);
    asks_by_row_[ask.row] = &ask;
  }
  return ask;
}

void SchedulerState::set_terms(const Ask& ask, const Partition& partition, const Amounts& size) {
  auto& homes = edit(*ask.app).partitions;
  auto home = std::ranges::find(homes, &partition, &PartitionApp::partition);
  if (home == homes.end()) {
    auto made = std::make_unique<PartitionApp>();
    made->app = ask.app;
    made->partition = &partition;
    made->user = &on(partition, *ask.app->user);
    made->row = rows_.partition_apps.take();
    home = homes.insert(home, std::move(made));
  }
  edit(ask).home = home->get();
  edit(ask).size = size;
  edit(ask).packs = false;
  for (std::size_t type = kVcores + 1; type < size.size(); ++type) edit(ask).packs |= size[type] > 0;
}

[[gnu::noinline]] void SchedulerState::remove(const Ask& ask) {
  rows_.asks.give_back(ask.row);
  asks_by_row_[ask.row] = nullptr;
  edit(*ask.app).asks.erase(AskKey{ask.key});
}

}  // namespace capsched::alloc
