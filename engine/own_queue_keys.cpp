#include "engine/own_queue_keys.hpp"

#include <fmt/format.h>

#include <array>

#include "config/borrowed_values.hpp"
#include "config/key_table.hpp"
#include "config/substitution.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "engine/placement/targets.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched {
namespace {

constexpr std::string_view kOwnPrefix = "capsched.";
constexpr std::string_view kLabelInfix = ".accessible-node-labels.";

/// The nearest declared ancestor of a queue that is not declared, if that one creates queues.
const Queue* creator_of(const QueueTree& tree, std::string path) {
  for (std::size_t dot = path.rfind('.'); dot != std::string::npos; dot = path.rfind('.')) {
    path.resize(dot);
    if (const Queue* above = tree.at_path(path)) return above->creates_queues ? above : nullptr;
  }
  return nullptr;
}

/// Nothing if the queue is declared, or may be auto-created.
std::optional<Diagnostic> unknown_owner(const QueueTree& tree, const std::string& path,
                                        std::string_view word) {
  if (tree.by_path.contains(path)) return std::nullopt;
  if (const Queue* creator = creator_of(tree, path)) {
    static const KeyTable kOfQueue(KeyScope::kQueue);
    const std::string below = fmt::format("{}.{}", path.substr(creator->path.size() + 1), word);
    if (kOfQueue.find(below).in_template == nullptr) return std::nullopt;
    return own_key_fault("a template cannot set it",
                         "set it on " + creator->path + ", or on each queue by its full path");
  }
  if (const std::optional<QueueId> named = tree.find(path))
    return own_key_fault("it needs the queue's full path", "write " + tree[*named].path);
  Obstacle why = not_found(tree, path);
  return own_key_fault(std::move(why.cause), std::move(why.fix));
}

/// Tried both ways, because a shortened word is allowed fewer slips than the whole one.
bool is_slip_of(std::string_view typed, std::string_view meant) {
  // A "capacity" is taken for Hadoop's key under a mistyped prefix, and reported as that.
  return typed != "capacity" &&
         (likely_meant(typed, std::array{meant}) || likely_meant(meant, std::array{typed}));
}

std::optional<Diagnostic> read_own_key(const OwnQueueKey& own, const QueueTree& tree,
                                       const Property& property, const OwnQueueKey::Take& take) {
  const std::string_view key = property.key;
  const std::size_t last_dot = key.rfind('.');
  if (last_dot == std::string_view::npos || last_dot < kOwnPrefix.size()) return std::nullopt;
  const auto warning = [&](Diagnostic fault, std::string_view effect) {
    fault.code = own.code;
    fault.message = fmt::format("{} {} {}: {}", key, own.verb, effect, fault.message);
    fault.where = property.where();
    mask_borrowed(Substitution(tree.configuration->properties, tree.configuration->environment), key,
                  fault.message, fault.fix);
    return fault;
  };
  if (const std::string_view word = key.substr(last_dot + 1); word != own.word) {
    if (!is_slip_of(word, own.word)) return std::nullopt;
    return warning(own_key_fault(quote(word) + " is no setting", fmt::format("write {}", own.word)),
                   "nothing");
  }
  const std::string_view owner = key.substr(0, last_dot).substr(kOwnPrefix.size());
  const std::string path(owner.substr(0, owner.find(kLabelInfix)));
  const std::string value = expanded(*tree.configuration, property);
  std::optional<Diagnostic> fault;
  if (const std::string_view text = trim(value); !text.empty()) {
    const bool is_misplaced = !own.why_not_root.empty() && path == tree[kRootQueue].path;
    fault = is_misplaced ? own_key_fault(std::string(own.why_not_root), "set it on a queue below the root")
                         : take(property.key, text);
  }
  if (const std::optional<Diagnostic> unknown = unknown_owner(tree, path, own.word))
    return warning(*unknown, "no queue of this configuration");
  return fault ? std::optional(warning(*fault, "nothing")) : std::nullopt;
}

}  // namespace

Result<NamedAmounts> parse_named_amounts(std::string_view text, const ResourceTypes& types) {
  const std::string example = "write absolute amounts, such as [memory=64Gi,vcores=8]";
  if (!text.starts_with('[') || !text.ends_with(']'))
    return own_key_fault(quote(text) + " is not a list in brackets", example);
  NamedAmounts amounts;
  for (const std::string_view item : split_list(text.substr(1, text.size() - 2))) {
    const std::vector<std::string_view> sides = split(item, '=');
    if (sides.size() != 2) return own_key_fault(quote(item) + " is not NAME=AMOUNT", example);
    const std::string_view name = trim(sides[0]);
    const std::optional<std::size_t> type = name == "memory" ? kMemory : types.find(name);
    if (!type) {
      return own_key_fault(quote(name) + " is no resource type",
                           "the types are " + list_of(types.names()) + "; yarn.resource-types declares more");
    }
    const Result<Amount> most = parse_amount(trim(sides[1]), types[*type].unit);
    if (!most) return own_key_fault(fmt::format("in {}, {}", quote(item), most.error().message), example);
    if (!amounts.emplace(*type, *most).second)
      return own_key_fault(quote(name) + " is named twice", "keep one of the two");
  }
  return amounts;
}

std::string describe(const NamedAmounts& amounts, const ResourceTypes& types) {
  std::vector<std::string> texts;
  for (const auto& [type, amount] : amounts) texts.push_back(types.describe(type, amount));
  return fmt::format("{}", fmt::join(texts, ", "));
}

Diagnostic own_key_fault(std::string message, std::string fix) {
  return {Severity::kWarning, {}, std::move(message), std::move(fix)};
}

std::string start_of_label_keys(std::string_view path) {
  return fmt::format("{}{}{}", kOwnPrefix, path, kLabelInfix);
}

std::string OwnQueueKey::of(std::string_view path, std::string_view label) const {
  return fmt::format("{}{}{}{}.{}", kOwnPrefix, path, label.empty() ? "" : kLabelInfix, label, word);
}

Diagnostics OwnQueueKey::read(const QueueTree& tree, const Take& take) const {
  Diagnostics faults;
  for (const Property* property : tree.configuration->properties.root().at("capsched").all()) {
    if (std::optional<Diagnostic> fault = read_own_key(*this, tree, *property, take))
      faults.push_back(std::move(*fault));
  }
  return faults;
}

}  // namespace capsched
