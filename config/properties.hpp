// A configuration's keys and values as Hadoop sees them, each with the place where it was typed.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capsched/diagnostic.hpp"

namespace capsched {

/// What is left of a property without its CDATA sections.
struct OutsideCdata {
  std::string key;
  std::string value;
};

struct Property {
  std::string key;
  std::string value;  ///< as typed, before ${variables} are replaced
  std::string_view file;
  int line = 0;
  bool is_final = false;
  const Property* replaced = nullptr;  ///< the earlier property of the same key that this one overrides
  std::shared_ptr<const OutsideCdata> outside_cdata;  ///< null if it has no such section

  [[nodiscard]] SourceLocation where() const { return {std::string(file), line, key}; }
};

/// A place in the hierarchy of dotted keys. It may be a place that no key reaches; then it is empty.
class KeyNode {
 public:
  KeyNode() = default;

  [[nodiscard]] bool empty() const { return tree_ == nullptr; }
  /// The property whose key ends here.
  [[nodiscard]] const Property* property() const;
  [[nodiscard]] KeyNode at(std::string_view dotted_path) const;
  [[nodiscard]] const Property* find(std::string_view dotted_path) const {
    return at(dotted_path).property();
  }
  /// Most lookups are for keys that are not set. Each child sets one bit, which turns nearly all of those
  /// away unsearched. This knows the children that there were when the node was looked up.
  [[nodiscard]] bool may_have_child(std::uint64_t bit) const { return (child_bits_ & bit) != 0; }
  [[nodiscard]] static constexpr std::uint64_t bit_of(std::string_view part) {
    const std::size_t last = part.empty() ? 0 : static_cast<unsigned char>(part.back());
    return std::uint64_t{1} << ((part.size() + 7 * last) % 64);
  }
  /// The next parts of the keys that pass through here, in the order of their first use.
  [[nodiscard]] std::vector<std::pair<std::string_view, KeyNode>> children() const;
  /// Every property here or below.
  [[nodiscard]] std::vector<const Property*> all() const;

 private:
  friend class Properties;
  explicit KeyNode(const void* tree);
  const void* tree_ = nullptr;  // a Boost.PropertyTree node, hidden to keep this header light
  std::uint64_t child_bits_ = 0;
};

/// Properties keep their addresses for as long as this lives.
class Properties {
 public:
  Properties();
  ~Properties();

  /// Overrides an earlier property of the same key. Throws InputError past the limits on keys.
  void set(Property property);

  [[nodiscard]] KeyNode root() const;
  [[nodiscard]] const Property* find(std::string_view key) const { return root().find(key); }
  /// In the order of setting, with those that were overridden.
  [[nodiscard]] const std::deque<Property>& history() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace capsched
