#include "diff/keys.hpp"

#include "config/key_reader.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched::diff {
namespace {

std::optional<std::string> value_of(const QueueTree& tree, const std::string& key) {
  const Property* property = tree.configuration->properties.find(key);
  if (property == nullptr) return std::nullopt;
  return expanded(*tree.configuration, *property);
}

std::string queue_of(std::string_view key, const QueueTree& before, const QueueTree& after) {
  std::string path(key);
  for (std::size_t dot = path.rfind('.'); dot != std::string::npos; dot = path.rfind('.')) {
    path.resize(dot);
    if (before.by_path.contains(path) || after.by_path.contains(path)) return path;
  }
  return "";
}

}  // namespace

std::vector<KeyChange> changed_keys(const QueueTree& before, const QueueTree& after) {
  std::vector<KeyChange> changes;
  for (const QueueTree* side : {&after, &before}) {
    for (const Property* property : side->configuration->properties.root().at(kSchedulerPrefix).all()) {
      KeyChange change{.before = value_of(before, property->key), .after = value_of(after, property->key)};
      if (change.before == change.after || (side == &before && change.after)) continue;
      const std::string_view key = short_key(property->key);
      change.queue = queue_of(key, before, after);
      change.setting = key.substr(change.queue.empty() ? 0 : change.queue.size() + 1);
      changes.push_back(std::move(change));
    }
  }
  return changes;
}

}  // namespace capsched::diff
