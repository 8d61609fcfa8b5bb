#include "analysis/edit/mutation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/edit/carried_keys.hpp"
#include "analysis/edit/xml_writer.hpp"
#include "config/keys.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

using Keys = std::map<std::string, std::string>;
using Changes = std::map<std::string, std::optional<std::string>>;

Keys keys_of(const Configuration& files) {
  Keys keys;
  for (const Property* property : sort_scheduler_file(files).carried) keys[property->key] = property->value;
  return keys;
}

bool is_declared(const Queue& queue) {
  return !queue.created_from && !queue.shadowed && queue.kind != QueueKind::kReservation;
}

bool declares(const QueueTree& tree, const std::string& path) {
  const auto id = tree.by_path.find(path);
  return id != tree.by_path.end() && is_declared(tree[id->second]);
}

/// An entry without a value removes its key.
std::string entries(const Changes& changes, std::string_view indent) {
  std::string xml;
  for (const auto& [key, value] : changes)
    xml += fmt::format("{}<entry><key>{}</key>{}</entry>\n", indent, xml_text(key),
                       value ? "<value>" + xml_text(*value) + "</value>" : "");
  return xml;
}

std::string queue_element(std::string_view element, const std::string& path, const Changes& changes) {
  return fmt::format("  <{0}>\n    <queue-name>{1}</queue-name>\n    <params>\n{2}    </params>\n  </{0}>\n",
                     element, xml_text(path), entries(changes, "      "));
}

/// Hadoop removes queues, adds queues, and then sets keys. The first two change more keys than they name, so
/// `store_` follows them, and the last step sets whatever then differs.
class Mutation {
 public:
  Mutation(const QueueTree& before, const QueueTree& after, const Configuration& files)
      : before_(before), after_(after), store_(keys_of(*before.configuration)), wanted_(keys_of(files)) {
    // A key that the new file has and the body may not carry, such as a former variable, stays as it is.
    for (const Property* property : sort_scheduler_file(files).left_out) store_.erase(property->key);
  }

  std::string run() {
    for (const Queue& queue : before_.queues) {
      if (is_declared(queue) && !declares(after_, queue.path) &&
          declares(after_, before_[queue.parent].path) && is_plainly_listed(queue))
        remove(queue);
    }
    for (const Queue& queue : after_.queues) {
      if (is_declared(queue) && !declares(before_, queue.path)) add(queue);
    }
    std::map<std::string, Changes> by_queue;
    for (const auto& [key, value] : differences()) {
      const std::string path = owner_of(key);
      by_queue[path][path.empty() ? key : key.substr(kSchedulerPrefix.size() + path.size() + 2)] = value;
    }
    for (const auto& [path, changes] : by_queue) {
      if (!path.empty()) xml_ += queue_element("update-queue", path, changes);
    }
    if (by_queue.contains(""))
      xml_ += "  <global-updates>\n" + entries(by_queue[""], "    ") + "  </global-updates>\n";
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<sched-conf>\n" + xml_ + "</sched-conf>\n";
  }

 private:
  /// Hadoop 3.3 looks for a queue to remove in its parent's list without trimming the names, and every
  /// release rewrites the list with its variables replaced. From any but a plain list, the last step removes
  /// the queue.
  [[nodiscard]] bool is_plainly_listed(const Queue& queue) const {
    const auto list = store_.find(before_[queue.parent].key("queues"));
    if (list == store_.end() || list->second.find('$') != std::string::npos) return false;
    const std::vector<std::string_view> names = split(list->second, ',');
    return names == split_list(list->second) && std::ranges::count(names, queue.name) == 1;
  }

  /// A parent that loses its last child or gets its first also loses its ordering policy.
  void relist(const Queue& parent, const std::string& child, bool adds) {
    const std::string key = parent.key("queues");
    const std::string listed = store_[key];
    std::vector<std::string_view> names = split_list(listed);
    std::erase(names, child);
    if (names.empty()) store_.erase(parent.key(name_of(Key::kOrderingPolicy)));
    if (adds) names.emplace_back(child);
    store_[key] = fmt::to_string(fmt::join(names, ","));
    if (names.empty()) store_.erase(key);
    if (listed.find('$') != std::string::npos) store_[key].clear();  // so that the last step sets it
  }

  /// Hadoop takes the path for a pattern, which may be anywhere in a key and whose dots match anything.
  void remove(const Queue& queue) {
    xml_ += fmt::format("  <remove-queue>{}</remove-queue>\n", xml_text(queue.path));
    relist(before_[queue.parent], queue.name, false);
    const std::string pattern = queue.path + '\0';
    const auto matches = [](char typed, char wanted) {
      return wanted == '.' || typed == (wanted == '\0' ? '.' : wanted);
    };
    std::erase_if(store_, [&](const auto& entry) {
      const std::string& key = entry.first;
      return std::search(key.begin(), key.end(), pattern.begin(), pattern.end(), matches) != key.end();
    });
  }

  void add(const Queue& queue) {
    relist(after_[queue.parent], queue.name, true);
    const std::string prefix = queue.key("");
    Changes own;
    for (auto entry = wanted_.lower_bound(prefix); entry != wanted_.end() && entry->first.starts_with(prefix);
         ++entry) {
      if (owner_of(entry->first) != queue.path || entry->first == queue.key("queues")) continue;
      own[entry->first.substr(prefix.size())] = store_[entry->first] = entry->second;
    }
    xml_ += queue_element("add-queue", queue.path, own);
  }

  [[nodiscard]] Changes differences() const {
    Changes changes;
    for (const auto& [key, value] : store_) {
      if (!wanted_.contains(key)) changes[key] = std::nullopt;
    }
    for (const auto& [key, value] : wanted_) {
      if (const auto stored = store_.find(key); stored == store_.end() || stored->second != value)
        changes[key] = value;
    }
    return changes;
  }

  /// The deepest queue that the key names, or "".
  [[nodiscard]] std::string owner_of(std::string_view key) const {
    if (!key.starts_with(fmt::format("{}.root.", kSchedulerPrefix))) return "";
    std::string path(key.substr(kSchedulerPrefix.size() + 1));
    do path.resize(path.rfind('.'));
    while (!declares(after_, path));
    return path;
  }

  const QueueTree& before_;
  const QueueTree& after_;
  Keys store_;
  Keys wanted_;
  std::string xml_;
};

}  // namespace

std::string mutation(const QueueTree& before, const QueueTree& after, const Configuration& files) {
  return Mutation(before, after, files).run();
}

}  // namespace capsched::edit
