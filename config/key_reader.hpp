// Typed reading of keys. A value that Hadoop would choke on becomes an error, and its default is used,
// so that one run finds every problem.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "capsched/diagnostic.hpp"
#include "config/keys.hpp"
#include "config/properties.hpp"
#include "config/substitution.hpp"
#include "config/typing_slips.hpp"

namespace capsched {

struct Value {
  const Property* source = nullptr;
  std::string text;  ///< with its variables replaced

  explicit operator bool() const { return source != nullptr; }
};

/// Lets check --fix write `meant` in place of the value.
void add_repair(Diagnostic& diagnostic, const Value& value, std::string meant);

/// Reads the keys below one node, on behalf of one queue or of none.
class KeyReader {
 public:
  KeyReader(KeyNode node, HadoopVersion version, Substitution& substitution, Diagnostics& diagnostics)
      : node_(node), version_(version), substitution_(&substitution), diagnostics_(&diagnostics) {}

  [[nodiscard]] KeyReader at(std::string_view path) const { return for_queue(node_.at(path), queue_); }
  /// A reader of `node` whose diagnostics name the queue. `path` must outlive it.
  [[nodiscard]] KeyReader for_queue(KeyNode node, std::string_view path) const;
  [[nodiscard]] KeyNode node() const { return node_; }
  [[nodiscard]] HadoopVersion version() const { return version_; }
  [[nodiscard]] bool has(Trait trait) const { return capsched::has(version_, trait); }

  /// Unset if this Hadoop version does not know the key.
  [[nodiscard]] Value value(Key key) const { return value(find(key)); }
  [[nodiscard]] Value value(const Property* property) const { return property ? expand(property) : Value(); }

  // Without a fallback, an unset or unreadable key gives the table's default.
  [[nodiscard]] bool boolean(Key key) const;
  [[nodiscard]] int integer(Key key) const;
  [[nodiscard]] std::int64_t long_integer(Key key) const;
  [[nodiscard]] float real(Key key) const;
  [[nodiscard]] int integer(const Value& value, int fallback) const;
  [[nodiscard]] std::int64_t long_integer(const Value& value, std::int64_t fallback) const;
  [[nodiscard]] float real(const Value& value, float fallback) const;
  /// For the few keys that Hadoop reads without trimming.
  [[nodiscard]] int untrimmed_integer(const Value& value, int fallback) const;

  /// The position of `name` among the classes and short names that Hadoop has for a key. A near miss of
  /// one is an error. Anything else is taken for a class of the admin's own, with a warning.
  [[nodiscard]] std::optional<std::size_t> choose_class(const Value& value, std::string_view name,
                                                        std::span<const std::string_view> known) const;

  Diagnostic& report(Severity severity, std::string_view code, SourceLocation where, std::string message,
                     std::string fix) const;
  /// The message follows the key's last words and its value: `state "PAUSED" ` + complaint.
  Diagnostic& reject(std::string_view code, const Value& value, std::string_view complaint,
                     std::string fix) const;
  /// For a value that other releases take. The complaint reads like "is a weight".
  void reject_in_release(std::string_view code, const Value& value, Key key, std::string_view complaint,
                         std::string fix) const;
  /// For a value that can only be a slip for `meant`.
  void reject_slip(std::string_view code, const Value& value, std::string_view complaint,
                   const std::string& meant) const;
  void reject_number(const Value& value, NumberForm form) const;

 private:
  [[nodiscard]] const Property* find(Key key) const;
  [[nodiscard]] Value expand(const Property* property) const;

  KeyNode node_;
  HadoopVersion version_;
  Substitution* substitution_;
  Diagnostics* diagnostics_;
  std::string_view queue_;
};

}  // namespace capsched
