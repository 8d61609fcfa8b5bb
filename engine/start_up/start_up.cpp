// Builds the queue tree from the lists of queues, as a starting ResourceManager does.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "config/cdata.hpp"
#include "config/key_reader.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/capacity/capacity_checks.hpp"
#include "engine/placement/access.hpp"
#include "engine/placement/rule_parsers.hpp"
#include "engine/placement/templates.hpp"
#include "engine/queues/codes.hpp"
#include "engine/queues/queue_settings.hpp"
#include "engine/queues/scheduler_settings.hpp"
#include "engine/start_up/short_names.hpp"
#include "engine/start_up/start_up.hpp"

namespace capsched {
namespace {

/// Hadoop skips empty items, but a blank one is a queue whose name is empty.
std::vector<std::string_view> child_names(const Value& list) {
  if (list && static_cast<std::size_t>(std::ranges::count(list.text, ',')) > limits::kQueues) {
    throw InputError(code::kLimitExceeded, list.source->where(),
                     fmt::format("there are more than the limit of {} queues", with_commas(limits::kQueues)));
  }
  std::vector<std::string_view> names = split(list.text, ',');
  std::erase(names, "");
  for (std::string_view& name : names) name = trim(name);
  return names;
}

/// A guess from the lists as typed. Queues are large, so it pays not to move them as their table grows.
std::size_t most_queues_listed(const Properties& properties) {
  std::size_t listed = 1;
  for (const Property& property : properties.history()) {
    if (property.key.ends_with(".queues")) listed += 1 + std::ranges::count(property.value, ',');
  }
  return std::min(listed, limits::kQueues);
}

class TreeBuilder {
 public:
  TreeBuilder(QueueTree& tree, const KeyReader& scheduler) : tree_(tree), scheduler_(scheduler) {}

  void build() {
    tree_.defaults = std::make_shared<QueueDefaults>(QueueDefaults::read(scheduler_));
    tree_.queues.reserve(most_queues_listed(tree_.configuration->properties));
    add({.path = "root", .name = "root", .keys = scheduler_.node().at("root")});
    index_paths();
    tree_.settings.has(Trait::kFullPaths) ? index_names() : give_out_names(tree_, scheduler_);
    for (const Queue& queue : tree_.queues) {
      if (!queue.takes_applications()) check_creation_keys(tree_, queue, scheduler_);
    }
  }

 private:
  void add(Queue&& made) {
    const auto id = id_at<QueueId>(tree_.queues.size());
    const KeyReader keys = scheduler_.for_queue(made.keys, made.path);
    const Value list = made.kind == QueueKind::kReservation ? Value{} : keys.value(Key::kQueues);
    const std::vector<std::string_view> names = child_names(list);
    if (made.kind != QueueKind::kReservation) made.kind = find_kind(made, keys, !names.empty());
    read_queue_settings(
        {made, made.is_root() ? nullptr : &tree_[made.parent], keys, tree_.settings, *tree_.defaults});
    read_queue_acls(made, keys, tree_.settings);
    check_limits(made);
    if (!made.is_root()) tree_.queues[index_of(made.parent)].children.push_back(id);
    tree_.queues.push_back(std::move(made));

    for (const std::string_view name : names) add(child_of(id, name, list.source));
    if (tree_[id].kind == QueueKind::kPlan) {
      Queue reservation = child_of(id, tree_[id].name + "-default", tree_[id].typed(Key::kReservable));
      reservation.kind = QueueKind::kReservation;
      add(std::move(reservation));
    }
  }

  [[nodiscard]] Queue child_of(QueueId parent, std::string_view name, const Property* declaration) const {
    const Queue& above = tree_[parent];
    return {.path = (above.path + '.').append(name),
            .name = std::string(name),
            .parent = parent,
            .depth = above.depth + 1,
            .keys = above.keys.at(name),
            .declaration = declaration};
  }

  [[nodiscard]] QueueKind find_kind(const Queue& queue, const KeyReader& keys, bool has_children) const {
    const bool managed = keys.boolean(Key::kAutoCreateLeaves);
    const bool reservable = keys.boolean(Key::kReservable);
    const bool may_be_empty = managed && (!queue.is_root() || keys.has(Trait::kManagedRootMayBeEmpty));
    if (has_children || may_be_empty || keys.boolean(Key::kAutoCreateFlexible)) {
      if (reservable) {
        keys.reject(code::kReservableParent, keys.value(Key::kReservable),
                    "is set on a parent queue; only a leaf can be reservable",
                    "move the key to a leaf, or remove it");
      }
      return managed ? QueueKind::kManagedParent : QueueKind::kParent;
    }
    if (!queue.is_root()) return reservable ? QueueKind::kPlan : QueueKind::kLeaf;
    keys.report(Severity::kError, code::kNoQueues, tree_.locate(queue, name_of(Key::kQueues)),
                "root has no child queues",
                fmt::format("list them in {}, for example: default", queue.key(name_of(Key::kQueues))));
    return QueueKind::kParent;
  }

  void check_limits(const Queue& queue) {
    cells_ += (queue.labels.size() + queue.accessible_labels.size() / 2) * tree_.settings.types.size();
    text_bytes_ += queue.path.size() + queue.default_label.value_or("").size();
    for (const std::string& label : queue.accessible_labels) text_bytes_ += label.size();
    for (const LabelSettings& label : queue.labels)
      text_bytes_ += label.min.text.size() + label.max.text.size();
    const auto refuse = [&](const std::string& message) {
      throw InputError(code::kLimitExceeded, tree_.locate(queue, name_of(Key::kQueues)), message);
    };
    if (tree_.queues.size() >= limits::kQueues)
      refuse(fmt::format("there are more than the limit of {} queues", with_commas(limits::kQueues)));
    if (queue.depth > limits::kQueueDepth)
      refuse(fmt::format("queues nest deeper than the limit of {}", limits::kQueueDepth));
    if (queue.path.size() > limits::kKeyBytes)
      refuse(fmt::format("a queue's path is longer than the limit of {} bytes", limits::kKeyBytes));
    if (cells_ > limits::kCapacityCells)
      refuse(fmt::format("queues times labels times resource types passes the limit of {}",
                         with_commas(limits::kCapacityCells)));
    if (text_bytes_ > limits::kFileBytes)
      refuse(fmt::format("the queues' names and inherited values pass the limit of {} MiB",
                         limits::kFileBytes / limits::kMiB));
  }

  void index_paths() {
    tree_.by_path.reserve(tree_.queues.size());
    for (std::size_t index = tree_.queues.size(); index-- > 0;) {
      Queue& queue = tree_.queues[index];
      queue.shadowed = !tree_.by_path.try_emplace(queue.path, id_at<QueueId>(index)).second;
    }
  }

  void index_names() {
    for (std::size_t index = 1; index < tree_.queues.size(); ++index) {
      const Queue& queue = tree_.queues[index];
      if (!queue.shadowed && queue.name != "root") tree_.by_name[queue.name].push_back(id_at<QueueId>(index));
    }
  }

  QueueTree& tree_;
  const KeyReader& scheduler_;
  std::size_t cells_ = 0;
  std::size_t text_bytes_ = 0;
};

/// A key can be read more than once, and a queue can be listed twice.
void drop_repeats(Diagnostics& diagnostics) {
  std::set<std::tuple<std::string, int, std::string>> seen;
  std::erase_if(diagnostics, [&seen](const Diagnostic& found) {
    return !seen.emplace(found.where.file, found.where.line, found.message).second;
  });
}

}  // namespace

StartUp start_up(std::shared_ptr<const Configuration> configuration, HadoopVersion version,
                 const LabelTotals& cluster) {
  configuration = as_read_by(version, std::move(configuration));
  const Configuration& files = *configuration;
  StartUp made{.tree = {std::move(configuration)}, .diagnostics = files.diagnostics};
  if (has_errors(made.diagnostics)) return made;

  Substitution in_site(files.site, files.environment);
  Substitution in_all(files.properties, files.environment);
  const KeyReader all(files.properties.root(), version, in_all, made.diagnostics);
  const KeyReader site(files.site.root(), version, in_site, made.diagnostics);
  made.tree.settings = read_scheduler_settings(site, all);
  const KeyReader scheduler = all.at(kSchedulerPrefix);
  TreeBuilder(made.tree, scheduler).build();
  made.tree.placement = read_placement(made.tree, site, all);

  const Diagnostics faults = check_capacities(made.tree, cluster);
  made.resolvable = faults.empty() && capacities_were_read(made.tree);
  made.diagnostics.insert(made.diagnostics.end(), faults.begin(), faults.end());
  drop_repeats(made.diagnostics);
  return made;
}

}  // namespace capsched
