#include "tuning/draft.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.hpp"

namespace capsched::tuning {
namespace {

/// A donor keeps at least this share of what it has.
constexpr double kLeastKept = 0.25;

std::string capacity_key(const Queue& queue, const std::string& label) {
  return queue.key(name_of(Key::kCapacity), label);
}

std::string maximum_key(const Queue& queue, const std::string& label) {
  return queue.key(name_of(Key::kMaximumCapacity), label);
}

/// As -1, and 0 in a vector, are.
bool is_no_maximum(const CapacityText::Part& part) { return part.number <= 0; }

void scale_part(CapacityText::Part& part, double factor) {
  const bool is_percent = part.kind == CapacityKind::kPercent;
  if (is_percent && part.number < 0) part.number = 100;
  if (!is_no_maximum(part)) part.number = round_like(part, part.number * factor);
  if (is_percent) part.number = std::min(part.number, 100.0);
}

}  // namespace

std::optional<std::string> Draft::value(const std::string& key) const {
  if (const auto found = settings_.find(key); found != settings_.end()) return found->second;
  const Property* typed = tree().configuration->properties.find(key);
  return typed == nullptr ? std::nullopt : std::optional(std::string(trim(typed->value)));
}

bool Draft::set(const std::string& key, const std::string& to) {
  const auto is_already = [&](const std::optional<std::string>& now) {
    const std::optional<CapacityText> number = CapacityText::read(now.value_or(""), tree().settings.types);
    return now && (to_lower(*now) == to || (number && number->text() == to));
  };
  if (problem_->file_for(key).empty() || is_already(value(key))) return false;
  settings_.erase(key);
  if (!is_already(value(key))) settings_[key] = to;
  return true;
}

bool Draft::climb(const std::string& key, double unset, std::span<const double> ladder, int rungs) {
  const std::optional<std::string> typed = value(key);
  std::optional<double> now = typed ? parse_all<double>(*typed) : unset;
  if (!now) return false;
  if (*now < 0) now = std::numeric_limits<double>::infinity();
  constexpr double kFloatError = 1e-6;
  const auto above = std::ranges::upper_bound(ladder, *now * (1 + kFloatError)) - ladder.begin();
  const auto below = std::ranges::lower_bound(ladder, *now * (1 - kFloatError)) - ladder.begin();
  if (rungs > 0 ? above == std::ssize(ladder) : below == 0) return false;
  const auto rung =
      std::clamp<std::ptrdiff_t>(rungs > 0 ? above + rungs - 1 : below + rungs, 0, std::ssize(ladder) - 1);
  return set(key, decimal(ladder[static_cast<std::size_t>(rung)], 4));
}

std::optional<CapacityText> Draft::read(const std::string& key) const {
  return CapacityText::read(value(key).value_or(""), tree().settings.types);
}

std::optional<CapacityText> Draft::capacity_of(QueueId queue, const std::string& label) const {
  return read(capacity_key(tree()[queue], label));
}

/// The maximum rises with the guarantee, where it would be less.
bool Draft::add_to(QueueId queue, const std::string& label, const Part& kind, double change) {
  std::optional<CapacityText> capacity = capacity_of(queue, label);
  Part* part = capacity ? capacity->like(kind) : nullptr;
  if (part == nullptr || (part->number += change) < 0 ||
      !set(capacity_key(tree()[queue], label), capacity->text()))
    return false;
  const std::string key = maximum_key(tree()[queue], label);
  std::optional<CapacityText> maximum = read(key);
  Part* most = maximum ? maximum->like(kind) : nullptr;
  if (most == nullptr || is_no_maximum(*most) || most->number >= part->number) return true;
  most->number = part->number;
  return set(key, maximum->text());
}

/// Children's amounts must fit in their parent's, so the largest gives up what no longer does.
bool Draft::take_below(QueueId parent, const std::string& label, const Part& kind, double amount) {
  const auto amount_of = [&](QueueId queue) {
    std::optional<CapacityText> capacity = capacity_of(queue, label);
    const Part* part = capacity ? capacity->like(kind) : nullptr;
    return part != nullptr ? part->number : 0;
  };
  const std::vector<QueueId>& children = tree()[parent].children;
  double excess = -amount_of(parent);
  for (const QueueId child : children) excess += amount_of(child);
  if (excess <= 0) return true;
  const QueueId largest = std::ranges::max(children, {}, amount_of);
  return add_to(largest, label, kind, -std::min(excess, amount)) && take_below(largest, label, kind, amount);
}

bool Draft::grow(QueueId queue, QueueId leaf, const std::string& label, double share,
                 std::optional<QueueId> donor) {
  std::optional<CapacityText> own = capacity_of(queue, label);
  std::optional<CapacityText> theirs = donor ? capacity_of(*donor, label) : std::nullopt;
  if (!own || (donor && !theirs)) return false;
  bool has_grown = false;
  for (const Part& part : own->parts) {
    const Part* source = theirs ? theirs->like(part) : nullptr;
    const bool is_amount = part.kind == CapacityKind::kAbsolute;
    if (part.kind == CapacityKind::kWeight) {
      const double change = round_like(part, part.number * (1 + share)) - part.number;
      has_grown |= change > 0 && add_to(queue, label, part, change);
      continue;
    }
    // A queue that has none of a resource, such as GPUs, is meant to have none.
    if ((part.number == 0 && part.type > kVcores) || (donor && source == nullptr)) continue;
    double change = round_like(part, (part.number > 0 || !source ? part.number : source->number / 4) * share);
    if (source != nullptr) {
      const double spare = source->number * (1 - kLeastKept);
      if (change > spare) change = round_like(part, spare * 0.7);
      if (change > spare) continue;
      if (!add_to(*donor, label, part, -change) || (is_amount && !take_below(*donor, label, part, change)))
        return false;
    }
    if (!add_to(queue, label, part, change)) return false;
    for (QueueId below = leaf; is_amount && below != queue; below = tree()[below].parent)
      std::ignore = Draft(*this).add_to(below, label, part, change) && add_to(below, label, part, change);
    has_grown = true;
  }
  return has_grown;
}

bool Draft::shrink(QueueId queue, const std::string& label, double factor) {
  const std::optional<CapacityText> own = capacity_of(queue, label);
  if (!own) return false;
  bool has_shrunk = false;
  for (const Part& part : own->parts) {
    const double change = round_like(part, part.number * factor) - part.number;
    if (part.kind == CapacityKind::kPercent || change >= 0) continue;
    if (!add_to(queue, label, part, change)) return false;
    if (part.kind == CapacityKind::kAbsolute && !take_below(queue, label, part, -change)) return false;
    has_shrunk = true;
  }
  return has_shrunk;
}

bool Draft::scale_maximum(const std::string& key, double factor) {
  std::optional<CapacityText> maximum = read(key);
  if (!maximum) return false;
  for (Part& part : maximum->parts) scale_part(part, factor);
  return set(key, maximum->text());
}

bool Draft::scale_maximum(QueueId queue, const std::string& label, double factor) {
  const std::string key = maximum_key(tree()[queue], label);
  const std::optional<LabelId> on = problem_->given.cluster.value().find_label(label);
  std::optional<CapacityText> guarantee = capacity_of(queue, label);
  if (!on || !guarantee || (!value(key) && factor > 1)) return false;
  const Resources& parents = problem_->given.figures().at(tree()[queue].parent, *on).max;
  std::optional<CapacityText> maximum = read(key);
  if (!value(key)) {
    const auto is_amount = [](const Part& part) { return part.kind == CapacityKind::kAbsolute; };
    maximum = std::ranges::all_of(guarantee->parts, is_amount) ? guarantee : CapacityText{{Part{}}};
    for (Part& part : maximum->parts)
      part.number = is_amount(part) ? static_cast<double>(parents[part.type]) : 100;
  }
  if (!maximum) return false;
  for (Part& part : maximum->parts) {
    const double before = part.number;
    scale_part(part, factor);
    if (part.kind == CapacityKind::kAbsolute)
      part.number = std::min(part.number, std::max(before, static_cast<double>(parents[part.type])));
    const Part* least = guarantee->like(part);
    if (least != nullptr && !is_no_maximum(part)) part.number = std::max(part.number, least->number);
  }
  return set(key, maximum->text());
}

bool Draft::hand_back(const std::string& key, const std::string& sibling) {
  std::optional<CapacityText> now = read(key);
  settings_.erase(key);
  const std::optional<CapacityText> given = read(key);
  std::optional<CapacityText> other = read(sibling);
  if (!now || !given || !other) return false;
  for (const Part& part : given->parts) {
    const Part* changed = now->like(part);
    Part* taker = other->like(part);
    if (changed == nullptr || taker == nullptr || (taker->number += changed->number - part.number) < 0)
      return false;
  }
  return set(sibling, other->text());
}

}  // namespace capsched::tuning
