// Reads the keys capsched.PATH.WORD and capsched.PATH.accessible-node-labels.LABEL.WORD.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "capsched/result.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// By resource type. A type that is not named is absent, which is not the same as 0.
using NamedAmounts = std::map<std::size_t, Amount>;

/// Reads "[memory=64Gi,vcores=8]". An error has only a message and a fix.
[[nodiscard]] Result<NamedAmounts> parse_named_amounts(std::string_view text, const ResourceTypes& types);

/// "4 GiB, 0 vcores".
[[nodiscard]] std::string describe(const NamedAmounts& amounts, const ResourceTypes& types);

/// A fault of a value, for OwnQueueKey::read() to complete.
[[nodiscard]] Diagnostic own_key_fault(std::string message, std::string fix);

/// What the queue's keys for labels start with.
[[nodiscard]] std::string start_of_label_keys(std::string_view path);

/// One setting that capsched adds to a queue.
struct OwnQueueKey {
  std::string_view word;          ///< the last part of the key
  std::string_view code;          ///< of its warnings
  std::string_view verb;          ///< for "KEY caps nothing"
  std::string_view why_not_root;  ///< empty if the root may have it

  /// Keeps the value of a key, or returns what is wrong with it. The text is trimmed, and not empty.
  using Take = std::function<std::optional<Diagnostic>(const std::string& key, std::string_view text)>;

  [[nodiscard]] std::string of(std::string_view path, std::string_view label) const;
  /// Returns warnings on the keys that have no effect, misspelt ones included.
  [[nodiscard]] Diagnostics read(const QueueTree& tree, const Take& take) const;
};

/// Kept by path, so they also hold for a queue that is auto-created later, or that outlives auto-creation.
template <class Setting>
class OwnQueueSettings {
 public:
  /// Null if the queue has none on that label.
  [[nodiscard]] const Setting* find(const Queue& queue, std::string_view label) const {
    return queue.shadowed ? nullptr : find(queue.path, label);
  }
  [[nodiscard]] const Setting* find(std::string_view path, std::string_view label) const {
    if (by_key_.empty()) return nullptr;
    const auto found = by_key_.find(key_.of(path, label));
    return found == by_key_.end() ? nullptr : &found->second;
  }
  /// Whether the queue has one on any label.
  [[nodiscard]] bool is_set_for(const Queue& queue) const {
    if (find(queue, "") != nullptr) return true;
    const std::string start = start_of_label_keys(queue.path);
    const auto next = by_key_.lower_bound(start);
    return !queue.shadowed && next != by_key_.end() && next->first.starts_with(start);
  }
  [[nodiscard]] bool is_empty() const { return by_key_.empty(); }
  /// Warnings on the keys that have no effect.
  [[nodiscard]] const Diagnostics& faults() const { return faults_; }

 protected:
  using Parse = Result<Setting> (*)(std::string_view text, const ResourceTypes& types);

  OwnQueueSettings() = default;
  /// A value that reads as Setting(), as "[]" does, sets nothing.
  OwnQueueSettings(const QueueTree& tree, const OwnQueueKey& key, Parse parse) : key_(key) {
    faults_ =
        key.read(tree, [&](const std::string& name, std::string_view text) -> std::optional<Diagnostic> {
          Result<Setting> setting = parse(text, tree.settings.types);
          if (!setting) return setting.error();
          if (*setting != Setting()) by_key_.emplace(name, std::move(*setting));
          return std::nullopt;
        });
  }

 private:
  OwnQueueKey key_;
  std::map<std::string, Setting> by_key_;
  Diagnostics faults_;
};

}  // namespace capsched
