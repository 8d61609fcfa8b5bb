#include "analysis/edit/queues/conversion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "analysis/edit/apportion.hpp"
#include "analysis/edit/queues/capacities.hpp"
#include "core/text.hpp"
#include "engine/placement/templates.hpp"

namespace capsched::edit {
namespace {

/// What a float, or a percentage of five decimals, can be off by.
constexpr double kFloatStep = 3e-7;

/// The percentages with the fewest decimals that come to `parts` of `whole`, but for rounding.
std::vector<double> shortest_percents(const std::vector<double>& parts, double whole, double total) {
  for (int decimals = 0;; ++decimals) {
    std::vector<double> percents = apportion(parts, total, decimals);
    const auto is_near = [whole](double percent, double part) {
      return std::abs(percent / 100 * whole - part - 0.5) <= 1;
    };
    if (decimals == kMostDecimals || std::ranges::equal(percents, parts, is_near)) return percents;
  }
}

class Converter {
 public:
  Converter(EditPlan& plan, const Checked& before, CapacityKind kind)
      : plan_(plan), before_(before), tree_(before.tree), kind_(kind), capacities_(before, plan) {}

  Diagnostics run() {
    Diagnostics remarks;
    for (const Queue& parent : tree_.queues) {
      const QueueList children = capacities_.children_of(parent);
      if (parent.is_flexible_parent() && kind_ != CapacityKind::kWeight && !children.empty()) {
        remarks.push_back(
            {Severity::kWarning, std::string(code::kNotConverted),
             fmt::format("the children of {} stay as they are: the queues that it creates get weights, "
                         "and need a share beside them",
                         parent.path),
             "", tree_.locate(parent, name_of(Key::kAutoCreateFlexible)), parent.path});
        continue;
      }
      for (const LabelTotal& label : before_.figures().labels) convert_family(parent, children, label.name);
    }
    return remarks;
  }

 private:
  void convert_family(const Queue& parent, QueueList children, const std::string& label) {
    // In legacy mode a queue is absolute on every label that it names.
    const bool fills_in = kind_ == CapacityKind::kAbsolute && tree_.settings.legacy_mode;
    std::erase_if(children, [&](const Queue* child) {
      return child->shadowed ||
             (fills_in ? child->settings_for(label) == nullptr : capacities_.of(*child, label).empty());
    });
    const std::optional<CapacityKind> kind = capacities_.common_kind(children, label);
    if (children.empty() || kind == kind_) return;
    std::vector vectors(children.size(), capacities_.uniform(kind_, 0));
    const bool are_shares = kind && kind != CapacityKind::kAbsolute && kind_ != CapacityKind::kAbsolute;
    for (std::size_t type = 0; type < tree_.settings.types.size(); ++type) {
      const std::vector<double> values = are_shares ? from_shares(parent, children, label, type)
                                                    : from_figures(parent, children, label, type, vectors);
      for (std::size_t at = 0; at < children.size(); ++at) vectors[at][type].value = values[at];
    }
    for (std::size_t at = 0; at < children.size(); ++at) {
      capacities_.put(*children[at], label, vectors[at]);
      if (!are_shares && tree_.settings.legacy_mode) convert_limits(*children[at], label);
    }
  }

  [[nodiscard]] std::vector<double> from_shares(const Queue& parent, const QueueList& children,
                                                const std::string& label, std::size_t type) const {
    std::vector<double> values;
    values.reserve(children.size());
    for (const Queue* child : children) values.push_back(capacities_.of(*child, label)[type].value);
    if (kind_ == CapacityKind::kWeight) return values;
    const bool has_some =
        std::accumulate(values.begin(), values.end(), 0.0) > 0 && !has_nothing(parent, label);
    return apportion(values, has_some ? 100 : 0, kMostDecimals);
  }

  /// Under a percentage of 0, legacy mode wants children of 0.
  [[nodiscard]] bool has_nothing(const Queue& parent, const std::string& label) const {
    const CapacityVector own = capacities_.of(parent, label);
    return tree_.settings.legacy_mode && !parent.is_root() && (own.empty() || own[kMemory].value == 0);
  }

  /// `made` has the values for memory, unless that is `type`.
  [[nodiscard]] std::vector<double> from_figures(const Queue& parent, const QueueList& children,
                                                 const std::string& label, std::size_t type,
                                                 const std::vector<CapacityVector>& made) const {
    const auto whole = static_cast<double>(figures_of(parent, label).min[type]);
    std::vector<double> parts;
    if (kind_ == CapacityKind::kAbsolute) {
      std::ranges::transform(children, std::back_inserter(parts),
                             [&](const Queue* child) { return amount_for(*child, label, type); });
      return parts;
    }
    std::vector<double> as_memory;
    bool follows_memory = true;
    for (std::size_t at = 0; at < children.size(); ++at) {
      parts.push_back(static_cast<double>(figures_of(*children[at], label).min[type]));
      follows_memory &=
          std::abs(as_memory.emplace_back(made[at][kMemory].value) / 100 * whole - parts.back()) < 1;
    }
    if (type != kMemory && (tree_.settings.legacy_mode || follows_memory)) return as_memory;
    const double sum = std::accumulate(parts.begin(), parts.end(), 0.0);
    // Only percentages outside legacy mode can leave some of the parent to nobody.
    const bool is_whole = whole - sum <= static_cast<double>(parts.size()) || tree_.settings.legacy_mode ||
                          kind_ == CapacityKind::kWeight;
    return shortest_percents(parts, whole, sum == 0 ? 0 : is_whole ? 100 : 100 * sum / whole);
  }

  /// Hadoop rounds each queue on its own, so the children's figures can come to a little more than their
  /// parent's.
  [[nodiscard]] double amount_for(const Queue& queue, const std::string& label, std::size_t type) const {
    double below = 0;
    for (const Queue* child : capacities_.children_of(queue))
      below += child->shadowed ? 0 : amount_for(*child, label, type);
    return std::max(below, static_cast<double>(figures_of(queue, label).min[type]));
  }

  /// In legacy mode a maximum, and a leaf template, count only if they are of the queue's own kind.
  void convert_limits(const Queue& queue, const std::string& label) {
    const Partition& own = figures_of(queue, label);
    const Resources& above = figures_of(tree_[queue.parent], label).max;
    const std::string key = queue.key(name_of(Key::kMaximumCapacity), label);
    const CapacitySetting& typed = queue.settings_for(label)->max;
    if (own.max != above) {
      CapacityVector most = part_of(own.max, above);
      for (std::size_t type = 0; type < most.size() && kind_ == CapacityKind::kAbsolute; ++type)
        most[type].value = std::max(most[type].value, amount_for(queue, label, type));
      plan_.set(key, text_of(most, tree_.settings.types));
    } else if (typed.source != nullptr && (typed.is_absolute || typed.fraction != 1)) {
      plan_.unset(key);
    }
    if (queue.kind != QueueKind::kManagedParent || !tree_.settings.has(Trait::kAbsoluteTemplates)) return;
    for (const Key side : {Key::kCapacity, Key::kMaximumCapacity}) {
      const std::string setting = queue.key(name_of(side), label).substr(queue.key("").size());
      convert_template(queue.key(fmt::format("{}.{}", kLeafTemplate, setting)),
                       side == Key::kCapacity ? own.min : own.max);
    }
  }

  void convert_template(const std::string& key, const Resources& whole) {
    const std::string typed = plan_.value(key).value_or("-1");
    if (trim(typed) == "-1") return;
    const CapacityVector vector = parse_capacity(typed, tree_.settings);
    Resources amounts;
    for (std::size_t type = 0; type < vector.size(); ++type) {
      const double unit =
          vector[type].kind == CapacityKind::kAbsolute ? 1 : static_cast<double>(whole[type]) / 100;
      amounts.set(type, static_cast<Amount>(vector[type].value * unit));
    }
    plan_.set(key, text_of(part_of(amounts, whole), tree_.settings.types));
  }

  /// As amounts, or as a percentage.
  [[nodiscard]] CapacityVector part_of(const Resources& part, const Resources& whole) const {
    if (kind_ != CapacityKind::kAbsolute) {
      const auto all = static_cast<double>(whole[kMemory]);
      const double own = std::min(static_cast<double>(part[kMemory]), all);
      return capacities_.uniform(CapacityKind::kPercent,
                                 shortest_percents({own, std::max(all - own - 1, 0.0)}, all, 100).front());
    }
    CapacityVector amounts = capacities_.uniform(kind_, 0);
    for (std::size_t type = 0; type < amounts.size(); ++type)
      amounts[type].value = static_cast<double>(part[type]);
    return amounts;
  }

  [[nodiscard]] const Partition& figures_of(const Queue& queue, const std::string& label) const {
    if (!before_.cluster)
      refuse_change("amounts and shares can be turned into each other only on a given cluster",
                    "add --cluster FILE or --nodes 40x256Gi/64");
    const std::optional<LabelId> id = before_.cluster->find_label(label);
    if (!id || before_.figures().labels[index_of(*id)].total[kMemory] == 0) {
      refuse_change(fmt::format("{} has children with capacity{}, where the cluster has no usable node",
                                queue.path, on_label(label)),
                    "describe those nodes too, or remove the label's keys");
    }
    return before_.figures().at(tree_.by_path.at(queue.path), *id);
  }

  EditPlan& plan_;
  const Checked& before_;
  const QueueTree& tree_;
  CapacityKind kind_;
  Capacities capacities_;
};

[[noreturn]] void refuse_moved(const Checked& before, const Queue& queue, const std::string& label,
                               bool of_maximum, std::size_t type, Amount was, Amount now) {
  const auto words = [&](Amount amount) {
    return before.shares ? decimal(Shares::percent(static_cast<double>(amount)), 4) + "%"
                         : before.tree.settings.types.describe_exactly(type, amount);
  };
  refuse_change(
      fmt::format("nothing was changed: the {} of {}{} would go from {} to {}",
                  of_maximum ? "maximum" : "guarantee", queue.path, on_label(label), words(was), words(now)),
      type != kMemory && before.tree.settings.legacy_mode
          ? "in legacy mode a queue has one share of all resources: bring its amounts into the cluster's "
            "proportion, or "
            "set yarn.scheduler.capacity.legacy-queue-mode.enabled to false"
          : "weights, and percentages in legacy mode, hand out all that a parent has, and no more: make the "
            "children's "
            "capacities total the parent's, each within its maximum, first",
      before.tree.locate(queue, name_of(of_maximum ? Key::kMaximumCapacity : Key::kCapacity), label));
}

}  // namespace

Diagnostics convert_capacities(EditPlan& plan, const Checked& before, CapacityKind kind) {
  return Converter(plan, before, kind).run();
}

void require_same_figures(const Checked& before, const Checked& after) {
  const Resolution& old_figures = before.figures();
  const Resolution& new_figures = after.figures();
  for (std::size_t index = 0; index < before.tree.queues.size(); ++index) {
    const auto id = id_at<QueueId>(index);
    const Queue& queue = before.tree[id];
    for (std::size_t at = 0; at < old_figures.labels.size(); ++at) {
      const LabelTotal& label = old_figures.labels[at];
      const auto same = std::ranges::find(new_figures.labels, label.name, &LabelTotal::name);
      if (same == new_figures.labels.end() || queue.settings_for(label.name) == nullptr) continue;
      const Partition& was = old_figures.at(id, id_at<LabelId>(at));
      const Partition& now =
          new_figures.at(id, id_at<LabelId>(static_cast<std::size_t>(same - new_figures.labels.begin())));
      for (std::size_t type = 0; type < before.tree.settings.calculator.counted(); ++type) {
        // Each level rounds its parent's figure, and outside legacy mode the last sibling makes up for the
        // others.
        const double slack = (queue.depth + 1) * (1 + kFloatStep * static_cast<double>(label.total[type])) +
                             (before.tree.settings.legacy_mode
                                  ? 0
                                  : static_cast<double>(before.tree[queue.parent].children.size()));
        if (static_cast<double>(std::abs(was.min[type] - now.min[type])) > slack)
          refuse_moved(before, queue, label.name, false, type, was.min[type], now.min[type]);
        if (static_cast<double>(std::abs(was.max[type] - now.max[type])) > slack)
          refuse_moved(before, queue, label.name, true, type, was.max[type], now.max[type]);
      }
    }
  }
}

}  // namespace capsched::edit
