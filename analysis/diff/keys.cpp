#include "analysis/diff/keys.hpp"

#include <fmt/core.h>

#include "config/key_reader.hpp"
#include "config/key_table.hpp"
#include "core/text.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched::diff {
namespace {

class KeyComparer {
 public:
  KeyComparer(const Side& before, const Side& after)
      : before_(before.tree),
        after_(after.tree),
        typed_(after.files != nullptr ? *after.files : *after.tree.configuration) {}

  std::vector<KeyChange> run() {
    const Properties& running = before_.configuration->properties;
    for (const Property& property : typed_.properties.history()) {
      if (typed_.properties.find(property.key) == &property) compare(property.key);
    }
    for (const Property& property : running.history()) {
      if (running.find(property.key) == &property && typed_.properties.find(property.key) == nullptr)
        compare(property.key);
    }
    for (const OldDefault& old : kOldDefaults) {
      const std::string key = fmt::format("{}.{}", kSchedulerPrefix, name_of(old.key));
      if (running.find(key) == nullptr && typed_.properties.find(key) == nullptr) compare(key);
    }
    return std::move(changes_);
  }

 private:
  struct Reading {
    const Configuration& files;
    HadoopVersion version;
  };

  /// Whether only the other side's release has the key.
  [[nodiscard]] bool is_unread(const Reading& side, const KeySpec* spec) const {
    return spec != nullptr && !knows(side.version, spec->id) &&
           (knows(before_.settings.version, spec->id) || knows(after_.settings.version, spec->id));
  }

  void compare(const std::string& key) {
    KeyChange change = classify(key);
    if (change.spec == nullptr && change.setting == key) return;  // another program's
    const bool waits = change.spec != nullptr && change.spec->read == KeyRead::kAtStart;
    const bool is_new = !change.queue.empty() && !before_.by_path.contains(change.queue);
    const Configuration& old_files = is_new ? blank_ : *before_.configuration;
    const Configuration& new_files = waits ? typed_ : *after_.configuration;
    const Reading was{old_files, before_.settings.version};
    const Reading now{new_files, after_.settings.version};
    if (value_in(was, key, change.spec) == value_in(now, key, change.spec)) return;
    change.before = is_new ? std::string(kNoQueue) : in_words(was, key, change.spec);
    change.after = in_words(now, key, change.spec);
    change.is_default =
        old_files.properties.find(key) == nullptr && new_files.properties.find(key) == nullptr;
    if (change.before == change.after) change.after += " (changed)";
    changes_.push_back(std::move(change));
  }

  [[nodiscard]] KeyChange classify(std::string_view key) const {
    const std::string_view rest = short_key(key);
    if (rest.size() == key.size()) return {.setting = std::string(key), .spec = of_site_.find(key).spec};
    KeyChange change{.queue = queue_of(rest)};
    change.setting = rest.substr(change.queue.empty() ? 0 : change.queue.size() + 1);
    const KeyTable::Setting found = (change.queue.empty() ? of_scheduler_ : of_queue_).find(change.setting);
    if (!found || found.in_template != nullptr) return change;
    if (found.per_label && found.spec->scope != KeyScope::kPerLabel) return change;
    change.spec = found.spec;
    if (found.per_label) change.label = split(change.setting, '.').at(1);
    return change;
  }

  [[nodiscard]] std::string queue_of(std::string_view key) const {
    std::string path(key);
    for (std::size_t dot = path.rfind('.'); dot != std::string::npos; dot = path.rfind('.')) {
      path.resize(dot);
      if (before_.by_path.contains(path) || after_.by_path.contains(path)) return path;
    }
    return "";
  }

  [[nodiscard]] std::string value_in(const Reading& side, const std::string& key, const KeySpec* spec) const {
    const Configuration& files = is_unread(side, spec) ? blank_ : side.files;
    if (spec != nullptr) return value_as_read(files, key, *spec, side.version);
    const Property* property = files.properties.find(key);
    return property != nullptr ? expanded(files, *property) : "";
  }

  /// Spaces at the ends count in a list of users and groups.
  [[nodiscard]] std::string in_words(const Reading& side, const std::string& key, const KeySpec* spec) const {
    if (is_unread(side, spec)) return "not read";
    const std::string value = value_in(side, key, spec);
    if (value.empty()) return "unset";
    const std::string shown = value_to_show(side.files, key, value);
    return trim(shown) == shown ? shown : '"' + shown + '"';
  }

  const QueueTree& before_;
  const QueueTree& after_;
  const Configuration& typed_;
  Configuration blank_;
  KeyTable of_site_{KeyScope::kSite};
  KeyTable of_scheduler_{KeyScope::kScheduler};
  KeyTable of_queue_{KeyScope::kQueue};
  std::vector<KeyChange> changes_;
};

}  // namespace

std::vector<KeyChange> changed_keys(const Side& before, const Side& after) {
  return KeyComparer(before, after).run();
}

}  // namespace capsched::diff
