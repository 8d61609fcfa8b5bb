#include "config/properties.hpp"

#include <fmt/core.h>

#include <boost/property_tree/ptree.hpp>
#include <set>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

// The tree's keys are views of the properties' own. We split paths ourselves, because Hadoop's may
// have empty parts, but the tree wants to know a path type.
template <>
struct boost::property_tree::path_of<std::string_view> : boost::property_tree::path_of<std::string> {};

namespace capsched {
namespace {

/// Any order serves for lookup, and comparing lengths first settles most cases.
struct ShorterFirst {
  bool operator()(std::string_view a, std::string_view b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};

struct Place {
  const Property* property = nullptr;
  std::uint64_t child_bits = 0;
};

using Tree = boost::property_tree::basic_ptree<std::string_view, Place, ShorterFirst>;

/// Null if there is none.
template <class AnyTree>
AnyTree* child_of(AnyTree& tree, std::string_view part) {
  if ((tree.data().child_bits & KeyNode::bit_of(part)) == 0) return nullptr;
  const auto child = tree.find(part);
  return child == tree.not_found() ? nullptr : &child->second;
}

const Tree& as_tree(const void* tree) { return *static_cast<const Tree*>(tree); }

/// Removes the first part of a dotted path. `more` says whether another follows.
inline std::string_view take_part(std::string_view& path, bool& more) {
  const std::size_t dot = path.find('.');
  const std::string_view part = path.substr(0, dot);
  more = dot != std::string_view::npos;
  path.remove_prefix(more ? dot + 1 : path.size());
  return part;
}

void collect(const Tree& tree, std::vector<const Property*>& found) {
  if (tree.data().property != nullptr) found.push_back(tree.data().property);
  for (const auto& child : tree) collect(child.second, found);
}

}  // namespace

KeyNode::KeyNode(const void* tree)
    : tree_(tree), child_bits_(tree != nullptr ? as_tree(tree).data().child_bits : 0) {}

const Property* KeyNode::property() const { return empty() ? nullptr : as_tree(tree_).data().property; }

KeyNode KeyNode::at(std::string_view dotted_path) const {
  if (empty()) return {};
  const Tree* tree = &as_tree(tree_);
  for (bool more = true; more && tree != nullptr;) tree = child_of(*tree, take_part(dotted_path, more));
  return KeyNode(tree);
}

std::vector<std::pair<std::string_view, KeyNode>> KeyNode::children() const {
  std::vector<std::pair<std::string_view, KeyNode>> found;
  if (empty()) return found;
  for (const auto& [part, child] : as_tree(tree_)) found.emplace_back(part, KeyNode(&child));
  return found;
}

std::vector<const Property*> KeyNode::all() const {
  std::vector<const Property*> found;
  if (!empty()) collect(as_tree(tree_), found);
  return found;
}

struct Properties::State {
  std::deque<Property> history;
  std::set<std::string, std::less<>> files;
  Tree tree;
  std::size_t parts = 0;
  /// The nodes along the last key, each with the offset of the dot after it. Neighbouring keys share most.
  std::vector<std::pair<std::size_t, Tree*>> trail;

  /// Returns the deepest node that the key shares with the last, and takes that prefix off it.
  Tree* resume(std::string_view& key) {
    const std::string_view last = history.size() > 1 ? std::string_view(history[history.size() - 2].key) : "";
    while (!trail.empty() && !key.starts_with(last.substr(0, trail.back().first + 1))) trail.pop_back();
    if (trail.empty()) return &tree;
    key.remove_prefix(trail.back().first + 1);
    return trail.back().second;
  }
};

Properties::Properties() : state_(std::make_unique<State>()) {}
Properties::~Properties() = default;

void Properties::set(Property property) {
  if (property.key.size() > limits::kKeyBytes) {
    throw InputError(code::kLimitExceeded, {std::string(property.file), property.line},
                     fmt::format("a key here is longer than the limit of {} bytes", limits::kKeyBytes));
  }
  auto file = state_->files.find(property.file);
  if (file == state_->files.end()) file = state_->files.emplace(property.file).first;
  property.file = *file;
  Property& stored = state_->history.emplace_back(std::move(property));

  std::string_view path = stored.key;
  Tree* tree = state_->resume(path);
  for (bool more = true; more;) {
    const std::string_view part = take_part(path, more);
    if (Tree* child = child_of(*tree, part)) {
      tree = child;
    } else if (++state_->parts <= limits::kKeyParts) {
      tree->data().child_bits |= KeyNode::bit_of(part);
      tree = &tree->push_back({std::piecewise_construct, std::tuple(part), std::tuple(Place{})})->second;
    } else {
      throw InputError(code::kLimitExceeded, stored.where(),
                       fmt::format("the keys have more than the limit of {} distinct parts",
                                   with_commas(limits::kKeyParts)));
    }
    if (more) state_->trail.emplace_back(stored.key.size() - path.size() - 1, tree);
  }
  stored.replaced = std::exchange(tree->data().property, &stored);
}

KeyNode Properties::root() const { return KeyNode(&state_->tree); }

const std::deque<Property>& Properties::history() const { return state_->history; }

}  // namespace capsched
