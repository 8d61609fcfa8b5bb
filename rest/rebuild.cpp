#include "rest/rebuild.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "config/keys.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "labels/rest_replies.hpp"
#include "rest/corrections.hpp"
#include "rest/figures.hpp"
#include "rest/running_tree.hpp"

namespace capsched::rest {
namespace {

/// A setting may need a pass for each level of the tree, and a maximum one for each likely text.
constexpr int kMostPasses = limits::kQueueDepth;

std::string scheduler_key(std::string_view rest) { return fmt::format("{}.{}", kSchedulerPrefix, rest); }

/// The memory-only calculator allows no custom resource, and gives every AM limit one vcore.
std::optional<Calculator> evident_calculator(const std::vector<LiveQueue>& queues,
                                             const ResourceTypes& types) {
  if (types.size() > kVcores + 1) return Calculator::kDominant;
  std::optional<Calculator> evident;
  for (const LiveQueue& queue : queues) {
    const std::optional<JsonValue> partition = queue.is_leaf ? queue.partition("") : std::nullopt;
    if (!partition || !partition->optional("maxAMLimitPercentage")) continue;
    if (usage_of(queue.json, "", "amLimit", types)[kVcores] > 1) return Calculator::kDominant;
    const auto vcores = static_cast<float>(resources_in(partition, "effectiveMinResource", types)[kVcores]);
    if (vcores * float_of(partition->required("maxAMLimitPercentage").text()) >= 200)
      evident = Calculator::kMemoryOnly;
  }
  return evident;
}

class Rebuilder {
 public:
  Rebuilder(Layers layers, const std::vector<LiveQueue>& queues, HadoopVersion version)
      : layers_(std::move(layers)), queues_(queues), version_(version) {
    for (const PropertyEntry& entry : layers_.scheduler.entries) {
      if (entry.value) keys_[entry.key] = *entry.value;
    }
    given_ = keys_;
  }

  /// Returns how many figures still differ, or the most there is if Hadoop would not start so.
  std::size_t run(bool other_mode) {
    if (other_mode)
      infer(scheduler_key(name_of(Key::kLegacyQueueMode)),
            start().tree.settings.legacy_mode ? "false" : "true");
    correct_shape();
    for (int pass = 0; pass < kMostPasses; ++pass) {
      const StartUp started = start();
      if (correct_settings(started.tree) || drop_faults(started.diagnostics)) continue;
      if (has_errors(started.diagnostics)) {
        fault_ = first_error(started.diagnostics).message;
        break;
      }
      const QueueTree tree = as_running(started.tree, queues_);
      const std::vector<Difference> found = differences(tree, queues_);
      if (!correct_maximums(found, tree.settings.types) && !correct_order(found) && !correct_counts(found))
        return found.size();
    }
    return std::numeric_limits<std::size_t>::max();
  }

  [[nodiscard]] Rebuilt result() const {
    Rebuilt made{layers()};
    std::set<std::string> touched = reported_;
    touched.insert(inferred_.begin(), inferred_.end());
    for (const std::string& key : touched) {
      if (given_.contains(key) ? keys_.contains(key) && keys_.at(key) == given_.at(key)
                               : !keys_.contains(key))
        continue;
      made.corrected.push_back(key);
      if (inferred_.contains(key)) made.inferred.push_back(key);
    }
    return made;
  }

  [[nodiscard]] const std::string& fault() const { return fault_; }

 private:
  [[nodiscard]] Layers layers() const {
    Layers made = layers_;
    made.scheduler = {};
    for (const auto& [key, value] : keys_) add_entry(made.scheduler, made.scheduler_file, {key, value});
    return made;
  }

  [[nodiscard]] StartUp start() const { return start_up(merge(layers()), version_); }

  /// Whether that is a change.
  bool put(const std::string& key, const std::optional<std::string>& value) {
    reported_.insert(key);
    if (!value) return keys_.erase(key) > 0;
    return std::exchange(keys_[key], *value) != *value;
  }

  bool infer(const std::string& key, const std::string& value) {
    inferred_.insert(key);
    return put(key, value);
  }

  void correct_shape() {
    const QueueTree guess = start().tree;
    std::set<std::string> declared;
    for (const LiveQueue& queue : queues_) {
      if (queue.is_dynamic) continue;
      declared.insert(queue.path);
      const std::string key = scheduler_key(queue.path + ".queues");
      const std::vector<std::string>& names = queue.declared_children;
      const std::string typed = keys_.contains(key) ? keys_.at(key) : "";
      if (std::ranges::is_permutation(split_list(typed), names)) continue;
      put(key, names.empty() ? std::nullopt : std::optional(fmt::to_string(fmt::join(names, ","))));
    }
    for (const Queue& queue : guess.queues) {
      if (!declared.contains(queue.path))
        keys_.erase(keys_.lower_bound(scheduler_key(queue.path + ".")),
                    keys_.lower_bound(scheduler_key(queue.path + "/")));
    }
    for (const Switch& one : kSwitches) {
      const std::string key(name_of(one.of_site));
      if (keys_.contains(key) && one.is_evident(queues_) && to_lower(trim(keys_[key])) != "true")
        put(key, "true");
    }
    const std::optional<Calculator> calculator = evident_calculator(queues_, guess.settings.types);
    const std::string key = scheduler_key(name_of(Key::kResourceCalculator));
    const bool is_dominant = keys_.contains(key) && keys_[key].find("Dominant") != std::string::npos;
    if (!calculator || is_dominant == (calculator == Calculator::kDominant)) return;
    put(key, fmt::format("org.apache.hadoop.yarn.util.resource.{}ResourceCalculator",
                         is_dominant ? "Default" : "Dominant"));
  }

  /// A queue waits for a later pass with any setting that it may now inherit.
  bool correct_settings(const QueueTree& tree) {
    bool changed = false;
    std::vector<Switch> readable;
    // With every leaf protected, a refresh may as well have turned the site's switch off.
    std::set<std::string_view> doubtful;
    for (const Switch& one : kSwitches) {
      if (one.is_readable(queues_, *tree.configuration)) readable.push_back(one);
      if (!one.is_evident(queues_)) doubtful.insert(name_of(one.of_queue));
    }
    std::vector<std::set<std::string>> changed_above(queues_.size());
    for (std::size_t at = 0; at < queues_.size(); ++at) {
      const LiveQueue& live = queues_[at];
      const auto id = tree.by_path.find(live.path);
      if (id == tree.by_path.end()) continue;
      changed_above[at] = changed_above[live.parent];
      for (const Correction& correction : corrections(tree, tree[id->second], live, readable)) {
        if (changed_above[at].contains(correction.setting)) continue;
        const std::string key = scheduler_key(live.path + "." + correction.setting);
        if (guessed_maximums_.contains(key) || !put(key, correction.value)) continue;
        changed = true;
        if (doubtful.contains(correction.setting)) inferred_.insert(key);
        if (!correction.setting.ends_with("capacity")) changed_above[at].insert(correction.setting);
      }
    }
    return changed;
  }

  /// A guessed key can be wrong for the live tree, as is a rule for a queue that it does not have yet.
  bool drop_faults(const Diagnostics& diagnostics) {
    bool dropped = false;
    for (const Diagnostic& found : diagnostics) {
      if (found.severity != Severity::kError || reported_.contains(found.where.key) ||
          keys_.erase(found.where.key) == 0)
        continue;
      inferred_.insert(found.where.key);
      dropped = true;
    }
    return dropped;
  }

  /// A maximum is a share of the parent's, so that one comes first.
  bool correct_maximums(const std::vector<Difference>& found, const ResourceTypes& types) {
    bool changed = false;
    std::set<std::pair<const LiveQueue*, std::string>> unsettled;
    for (const Difference& difference : found) {
      if (difference.figure != Figure::kMaximum || difference.queue->is_dynamic) continue;
      const LiveQueue& parent = queues_[difference.queue->parent];
      unsettled.emplace(difference.queue, difference.label);
      if (unsettled.contains({&parent, difference.label})) continue;
      const std::string key =
          scheduler_key(difference.queue->path + "." + for_label("maximum-capacity", difference.label));
      const std::vector<std::string> texts = likely_maximums(difference, parent, types);
      for (std::size_t& tried = guessed_maximums_[key]; tried < texts.size();) {
        if (!infer(key, texts[tried++])) continue;
        changed = true;
        break;
      }
    }
    return changed;
  }

  /// The last sibling is the one that rounding cuts short, and Hadoop lists leaves before parents. So where a
  /// guarantee differs, the other order is tried. The queues further down wait for the outcome.
  bool correct_order(const std::vector<Difference>& found) {
    std::set<std::size_t> changed;
    const auto waits = [&](std::size_t at) {
      while (at != 0 && !changed.contains(at)) at = queues_[at].parent;
      return changed.contains(at);
    };
    for (const Difference& difference : found) {
      const std::size_t at = difference.queue->parent;
      if (difference.figure != Figure::kMinimum || waits(at) || !reordered_.insert(at).second) continue;
      const LiveQueue& parent = queues_[at];
      std::vector<std::string> names = parent.declared_children;
      if (parent.declared_leaves == 0 || parent.declared_leaves == names.size()) continue;
      std::rotate(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(parent.declared_leaves),
                  names.end());
      if (infer(scheduler_key(parent.path + ".queues"), fmt::to_string(fmt::join(names, ","))))
        changed.insert(at);
    }
    return !changed.empty();
  }

  /// One total may explain them all, so that is tried first.
  bool correct_counts(const std::vector<Difference>& found) {
    std::vector<const Difference*> counts;
    for (const Difference& difference : found) {
      if (difference.figure == Figure::kApplications && !difference.queue->is_dynamic)
        counts.push_back(&difference);
    }
    const auto leaves = std::ranges::count_if(
        queues_, [](const LiveQueue& queue) { return queue.is_leaf && !queue.is_dynamic; });
    if (2 * std::ssize(counts) > leaves && !std::exchange(tried_total_, true)) {
      const Difference& largest =
          **std::ranges::max_element(counts, {}, [](const Difference* one) { return one->theirs[0]; });
      const double total = static_cast<double>(largest.theirs[0]) * 100 /
                           float_of(largest.queue->text("absoluteCapacity").value_or(""));
      if (total >= 100 && total < std::numeric_limits<int>::max() &&
          infer(scheduler_key(name_of(Key::kSystemMaxApplications)),
                decimal(std::round(total / 100) * 100, 0)))
        return true;
    }
    bool changed = false;
    for (const Difference* count : counts)
      changed |= infer(scheduler_key(count->queue->path + ".maximum-applications"),
                       std::to_string(count->theirs[0]));
    return changed;
  }

  Layers layers_;
  const std::vector<LiveQueue>& queues_;
  HadoopVersion version_;
  std::map<std::string, std::string> keys_;
  std::map<std::string, std::string> given_;
  std::set<std::string> inferred_;
  std::set<std::string> reported_;                       ///< keys that come from the report
  std::map<std::string, std::size_t> guessed_maximums_;  ///< how many texts each has had
  std::set<std::size_t> reordered_;                      ///< parents, by their place in the report
  bool tried_total_ = false;
  std::string fault_ = "they do not settle";
};

}  // namespace

void correct_site(Layers& site, const std::vector<LiveQueue>& queues, HadoopVersion version) {
  PropertyFile& layer = site.site;
  const auto set = [&](const std::string& key, std::string value) {
    std::erase_if(layer.entries, [&key](const PropertyEntry& entry) { return entry.key == key; });
    add_entry(layer, site.scheduler_file, {key, std::move(value)});
  };
  for (const Switch& one : kSwitches) {
    if (one.is_evident(queues)) set(std::string(name_of(one.of_site)), "true");
  }
  const std::optional<JsonValue> largest = queues.front().json.optional("maximumAllocation");
  const std::optional<JsonValue> whole = queues.front().partition("");
  const std::optional<JsonValue> sample = largest ? largest
                                          : whole ? whole->optional("effectiveMaxResource")
                                                  : std::nullopt;
  if (!sample) return;
  const auto settings = [&] {
    return start_up(merge({.site = site.site, .environment = site.environment}), version).tree.settings;
  };

  const ResourceTypes known = settings().types;
  std::vector<std::string> names;
  for (const JsonValue& entry : resource_entries(*sample)) {
    const std::string name(entry.required("name").text());
    const std::optional<std::size_t> type = known.find(name);
    if (type.value_or(kVcores + 1) <= kVcores) continue;
    names.push_back(name);
    const std::string unit(entry.required("units").text());
    if (unit != (type ? known[*type].unit : "")) set("yarn.resource-types." + name + ".units", unit);
  }
  const std::vector<std::string> declared = known.names();
  if (!std::ranges::is_permutation(names, std::span(declared).subspan(kVcores + 1)))
    set(std::string(name_of(Key::kResourceTypes)),
        names.empty() ? " " : fmt::to_string(fmt::join(names, ",")));
  if (!largest) return;

  const SchedulerSettings ours = settings();
  const Resources theirs = read_reply_resources(*largest, ours.types);
  for (std::size_t type = 0; type < ours.types.size(); ++type) {
    if (theirs[type] == ours.max_allocation[type]) continue;
    set(type <= kVcores
            ? std::string(name_of(type == kMemory ? Key::kMaxAllocationMb : Key::kMaxAllocationVcores))
            : "yarn.resource-types." + ours.types[type].name + ".maximum-allocation",
        std::to_string(theirs[type]));
  }
}

Rebuilt rebuild(const Layers& layers, const std::vector<LiveQueue>& queues, HadoopVersion version) {
  // The report does not say which of the two queue modes is on.
  Rebuilder as_guessed(layers, queues, version);
  const std::size_t misses = as_guessed.run(false);
  if (misses > 0 && knows(version, Key::kLegacyQueueMode)) {
    Rebuilder other(layers, queues, version);
    if (other.run(true) < misses) return other.result();
  }
  if (misses != std::numeric_limits<std::size_t>::max()) return as_guessed.result();
  throw InputError(
      code::kBadInput, {layers.scheduler_file},
      "no settings that Hadoop would accept could be worked out from this report: " + as_guessed.fault(),
      "give the ResourceManager's configuration folder, and its URL as --cluster");
}

}  // namespace capsched::rest
