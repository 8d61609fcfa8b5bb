// Finds the keys that nothing reads, says why not, and what was probably meant.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/lint/checks.hpp"
#include "analysis/lint/key_names.hpp"
#include "config/key_reader.hpp"
#include "core/text.hpp"

namespace capsched::lint {
namespace {

/// Looking for a queue's likely name costs a pass over its siblings, so only this many get one.
constexpr int kMostQueueGuesses = 50;

/// Why a queue that exists does not read a key of the table, and what to do; empty if it does read it.
std::pair<std::string_view, std::string_view> why_unread(const Queue& queue, const Setting& setting) {
  const KeySpec& spec = setting.in_template != nullptr ? *setting.in_template : *setting.spec;
  const bool is_parent = queue.kind == QueueKind::kParent || queue.kind == QueueKind::kManagedParent;
  if (is_parent && (spec.scope == KeyScope::kLeaf || spec.id == Key::kAmShare))
    return {"only a leaf reads it, and leaves do not inherit it", "set it on each leaf below"};
  if (spec.scope == KeyScope::kReservable && queue.kind != QueueKind::kPlan)
    return {"only a reservable queue reads it", "set the queue's reservable to true, or remove the key"};
  if (spec.scope != KeyScope::kParent) return {};
  if (spec.name.starts_with("auto-queue-creation-v2.")) {
    if (queue.creates_queues && queue.kind == QueueKind::kParent) return {};
    return {"this queue does not create queues in that way",
            "set its auto-queue-creation-v2.enabled to true, or remove the key"};
  }
  if (spec.id == Key::kManagedTemplate || spec.name.starts_with("auto-create-child-queue.")) {
    if (queue.kind == QueueKind::kManagedParent) return {};
    return {"this queue does not create leaves in that way",
            "set its auto-create-child-queue.enabled to true, or remove the key"};
  }
  if (is_parent) return {};
  return {"only a parent reads it", "move it to the parent"};
}

class KeyAudit {
 public:
  KeyAudit(const QueueTree& tree, Findings& findings)
      : tree_(tree), files_(*tree.configuration), findings_(findings) {}

  void run() {
    std::set<const Property*> overridden;
    for (const Property& property : files_.properties.history()) {
      if (property.replaced != nullptr) overridden.insert(property.replaced);
    }
    for (const Property& property : files_.properties.history()) {
      if (overridden.contains(&property)) continue;
      property_ = &property;
      const std::string_view key = short_key(property.key);
      if (key.size() == property.key.size()) {
        audit_outside_prefix();
      } else if (key.starts_with("root.")) {
        audit_queue_key(key);
      } else {
        audit_scheduler_key(key);
      }
    }
  }

 private:
  /// A key, cut after a queue's path.
  struct Cut {
    std::string_view path;
    Setting setting;
    const Queue* queue = nullptr;  ///< null if it is not declared
  };

  const Queue* declared(std::string_view path) {
    if (last_queue_ != nullptr && last_queue_->path == path) return last_queue_;
    return last_queue_ = tree_.at_path(path_buffer_.assign(path));
  }

  /// After a declared queue if that leaves a known setting, or else before the longest known setting.
  Cut cut(std::string_view key) {
    Cut longest;
    std::size_t dot = key.rfind('.');
    for (int parts = 0; parts < KeyTable::kMostSettingParts && dot != std::string_view::npos && dot > 0;
         ++parts) {
      if (const Setting setting = queue_names_.find(key.substr(dot + 1))) {
        longest = {key.substr(0, dot), setting, declared(key.substr(0, dot))};
        if (longest.queue != nullptr) break;
      }
      dot = key.rfind('.', dot - 1);
    }
    return longest;
  }

  const Queue& deepest_declared(std::string_view key) {
    const Queue* deepest = &tree_[kRootQueue];
    for (std::size_t dot = key.find('.', deepest->path.size() + 1); dot != std::string_view::npos;
         dot = key.find('.', dot + 1)) {
      const Queue* queue = declared(key.substr(0, dot));
      if (queue == nullptr) break;
      deepest = queue;
    }
    return *deepest;
  }

  void audit_queue_key(std::string_view key) {
    const Cut found = cut(key);
    if (found.queue != nullptr) return audit_setting(found);
    const Queue& above = deepest_declared(key);
    const std::string_view rest = key.substr(above.path.size() + 1);
    if (const std::string own_key = fmt::format("capsched.{}", key); site_names_.find(own_key))
      return unknown(rest, above.path, write_full_key(own_key));
    if (const std::optional<std::string> meant = queue_names_.respell(rest, !found.setting))
      return misspelt(rest, above.path, fmt::format("{}.{}", above.path, *meant), queue_names_.is_sure(rest));
    if (scheduler_names_.find(rest))
      return misplaced(rest, above.path, "it is a key of the whole scheduler, not of a queue",
                       write_key(rest));
    if (!found.setting) return audit_unknown_setting(key, above);

    const bool wildcard = found.path.ends_with(".*") && found.setting.in_template != nullptr &&
                          found.setting.in_template->id != Key::kManagedTemplate;
    if (wildcard || above.creates_queues) return audit_setting(found);
    if (rest.starts_with("*.")) {
      return misplaced("*", above.path,
                       "a * in a path works only for the templates of auto-queue-creation-v2",
                       "set it on each queue");
    }
    undeclared(above, rest.substr(0, rest.find('.')));
  }

  void audit_unknown_setting(std::string_view key, const Queue& above) {
    const std::size_t dot = key.rfind('.');
    const std::optional<std::string> meant =
        dot > above.path.size() ? queue_names_.respell(key.substr(dot + 1), true) : std::nullopt;
    unknown(key.substr(above.path.size() + 1), above.path,
            meant ? write_key(fmt::format("{}.{}", key.substr(0, dot), *meant)) : "");
  }

  void audit_setting(const Cut& found) {
    const KeySpec& spec = *found.setting.spec;
    const KeySpec* in_template = found.setting.in_template;
    if (!is_in_release(in_template != nullptr ? *in_template : spec, found.path)) return;
    if (found.setting.per_label && spec.scope != KeyScope::kPerLabel) {
      return misplaced(spec.name, found.path, "it cannot be set for one label",
                       write_key(fmt::format("{}.{}", found.path, spec.name)));
    }
    if (found.queue != nullptr) {
      const auto [why, fix] = why_unread(*found.queue, found.setting);
      if (!why.empty()) {
        const bool of_creation = in_template != nullptr || spec.scope == KeyScope::kParent;
        return misplaced(of_creation ? found.path : spec.name, found.path, why, fix);
      }
    }
    check_value(*property_, spec, found.path, substitution_, findings_);
  }

  void audit_scheduler_key(std::string_view key) {
    if (const Setting setting = scheduler_names_.find(key)) {
      if (is_in_release(*setting.spec, ""))
        check_value(*property_, *setting.spec, "", substitution_, findings_);
      return;
    }
    if (queue_names_.find(key))
      return misplaced(key, "", "it is a key of a queue, and names none",
                       write_key(fmt::format("root.QUEUE.{}", key)));
    if (const std::string site_key = fmt::format("yarn.scheduler.{}", key); site_names_.find(site_key))
      return unknown(key, "", "write " + site_key);
    const Cut found = cut(key);
    if (const std::optional<std::string> meant = scheduler_names_.respell(key, !found.setting))
      return misspelt(key, "", *meant, scheduler_names_.is_sure(key));
    if (!found.setting) return unknown(key, "", "");

    const std::string_view first = key.substr(0, key.find('.'));
    const bool is_root_misspelt = declared(fmt::format("root.{}", first)) == nullptr &&
                                  likely_meant(first, std::array<std::string_view, 1>{"root"});
    std::string path = fmt::format("root{}{}", is_root_misspelt ? "" : ".",
                                   found.path.substr(is_root_misspelt ? first.size() : 0));
    if (const std::optional<QueueId> named = tree_.find(std::string(found.path))) path = tree_[*named].path;
    const std::string meant = path + std::string(key.substr(found.path.size()));
    report({.code = code::kUnknownKey,
            .cause = found.path,
            .queue = path,
            .repair = renaming_if(declared(path) != nullptr, meant)},
           "a queue's path starts with root", write_key(meant));
  }

  /// Other programs share these files, so a key of another prefix is suspect only if it looks like ours.
  void audit_outside_prefix() {
    const std::string_view key = property_->key;
    const bool in_scheduler_file =
        property_->file == files_.scheduler_file && !is_from_site(files_, *property_);
    if (const Setting setting = site_names_.find(key)) {
      const Property* in_site = files_.site.find(key);
      const bool in_vain = in_scheduler_file && setting.spec->read == KeyRead::kAtStart &&
                           (in_site == nullptr || trim(in_site->value) != trim(property_->value));
      if (in_vain)
        return misplaced(key, "", "Hadoop takes it from the site files alone", "move it to yarn-site.xml");
      return check_value(*property_, *setting.spec, "", substitution_, findings_);
    }
    if (!in_scheduler_file) return;
    if (key.starts_with("mapred.capacity-scheduler.")) {
      return report({code::kUnknownKey, "mapred"}, "it is a key of Hadoop 1",
                    fmt::format("YARN's keys start with {}; see docs/keys.md", kSchedulerPrefix));
    }
    if (const std::optional<std::string_view> rest = after_mistyped_prefix(key)) {
      // Another program may own a key that lacks the prefix altogether, and is no queue's.
      const bool is_sure =
          rest->starts_with("root.") ? cut(*rest).queue != nullptr : rest->size() < key.size();
      return misspelt(key.substr(0, key.size() - rest->size()), "", *rest, is_sure);
    }
    if (const std::optional<std::string> meant = site_names_.respell(key, true))
      unknown(key, "", "write " + *meant);
  }

  std::optional<std::string_view> after_mistyped_prefix(std::string_view key) {
    std::size_t start = 0;
    for (int parts = 0; parts <= 4 && start < key.size(); ++parts) {
      const std::string_view rest = key.substr(start);
      if (rest.starts_with("root.") && cut(rest).setting) return rest;
      const std::string_view prefix = key.substr(0, start == 0 ? 0 : start - 1);
      if (scheduler_names_.find(rest) &&
          (kSchedulerPrefix.starts_with(prefix) || likely_meant(prefix, std::array{kSchedulerPrefix})))
        return rest;
      start = std::min(key.find('.', start), key.size()) + 1;
    }
    return std::nullopt;
  }

  bool is_in_release(const KeySpec& spec, std::string_view queue) {
    if (knows(tree_.settings.version, spec.id)) return true;
    report({code::kKeyNotInRelease,
            fmt::format("{} {}", spec.name.substr(0, spec.name.find('.')), name_of(spec.since)), queue},
           fmt::format("it came with Hadoop {}, and this is {}", name_of(spec.since),
                       name_of(tree_.settings.version)),
           spec.scope == KeyScope::kScheduler && queue_names_.find(spec.name)
               ? "set it on each queue, or upgrade"
               : "remove it, or upgrade");
    return false;
  }

  void undeclared(const Queue& parent, std::string_view name) {
    if ((parent.is_root() && parent.children.empty()) || is_variable())
      return;  // the first is an error already
    const std::string path = fmt::format("{}.{}", parent.path, name);
    findings_.add({code::kUndeclaredQueue, path, path, property_}, [&] {
      const std::string list = parent.key(name_of(Key::kQueues));
      const Queue* meant = queue_meant(parent, name);
      return Advice{fmt::format("{} is not listed in {}, so nothing reads its keys", path, short_key(list)),
                    meant != nullptr
                        ? fmt::format("write {} if that is the queue meant; or else add {} to {}",
                                      meant->path, name, list)
                        : fmt::format("add {} to {}, or remove its keys", name, list)};
    });
  }

  /// The one queue of that name elsewhere, or a sibling spelt much like it that lacks this key.
  const Queue* queue_meant(const Queue& parent, std::string_view name) {
    if (const std::optional<QueueId> named = tree_.find(std::string(name))) return &tree_[*named];
    if (++queue_guesses_ > kMostQueueGuesses) return nullptr;
    const std::string_view setting = short_key(property_->key).substr(parent.path.size() + name.size() + 2);
    std::vector<std::string_view> names;
    for (const QueueId child : parent.children) {
      if (tree_[child].keys.find(setting) == nullptr) names.emplace_back(tree_[child].name);
    }
    const std::optional<std::string_view> meant = likely_meant(name, names);
    return meant ? declared(fmt::format("{}.{}", parent.path, *meant)) : nullptr;
  }

  [[nodiscard]] std::string write_key(std::string_view rest) const {
    return write_full_key(fmt::format("{}.{}", kSchedulerPrefix, rest));
  }

  /// Mending a key that is also there in its right spelling would override that one.
  [[nodiscard]] std::string write_full_key(const std::string& key) const {
    return files_.properties.find(key) == nullptr ? "write " + key
                                                  : fmt::format("remove it: {} is already set", key);
  }

  void unknown(std::string_view cause, std::string_view queue, std::string_view fix) {
    report({code::kUnknownKey, cause, queue}, "Hadoop has no such key",
           fix.empty() ? "remove it, unless a vendor's build reads it; docs/keys.md lists the keys" : fix);
  }

  /// `meant` follows the scheduler's prefix.
  void misspelt(std::string_view cause, std::string_view queue, std::string_view meant, bool is_sure) {
    report({.code = code::kUnknownKey, .cause = cause, .queue = queue, .repair = renaming_if(is_sure, meant)},
           "Hadoop has no such key", write_key(meant));
  }

  [[nodiscard]] std::optional<Repair> renaming_if(bool is_sure, std::string_view meant) const {
    std::string key = fmt::format("{}.{}", kSchedulerPrefix, meant);
    if (!is_sure || files_.properties.find(key) != nullptr) return std::nullopt;
    return Repair{Repair::Kind::kKey, property_->where(), std::move(key)};
  }

  void misplaced(std::string_view cause, std::string_view queue, std::string_view why, std::string_view fix) {
    report({code::kMisplacedKey, fmt::format("{} {}", cause, why), queue}, why, fix);
  }

  void report(Sighting sighting, std::string_view why, std::string_view fix) {
    if (is_variable()) return;
    sighting.property = property_;
    findings_.add(sighting, [&] {
      return Advice{fmt::format("{} has no effect: {}", short_key(property_->key), why), std::string(fix)};
    });
  }

  /// Whether some value uses the key as a ${variable}.
  bool is_variable() {
    if (!variables_) {
      variables_.emplace();
      for (const Property& property : files_.properties.history()) {
        for (const std::string_view piece : split(property.value, '$')) {
          if (piece.starts_with('{')) variables_->insert(piece.substr(1, piece.find('}') - 1));
        }
      }
    }
    return variables_->contains(property_->key);
  }

  const QueueTree& tree_;
  const Configuration& files_;
  Findings& findings_;
  Substitution substitution_{files_.properties, files_.environment};
  KeyNames site_names_{KeyScope::kSite};
  KeyNames scheduler_names_{KeyScope::kScheduler};
  KeyNames queue_names_{KeyScope::kQueue};
  const Property* property_ = nullptr;  ///< the one being audited
  const Queue* last_queue_ = nullptr;   ///< neighbouring keys are mostly of one queue
  std::string path_buffer_;
  std::optional<std::set<std::string_view>> variables_;
  int queue_guesses_ = 0;
};

}  // namespace

void check_keys(const QueueTree& tree, Findings& findings) { KeyAudit(tree, findings).run(); }

}  // namespace capsched::lint
