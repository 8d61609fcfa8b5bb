#include "workbench/controls.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "render/html/tree_data.hpp"
#include "render/words.hpp"

namespace capsched::workbench {
namespace {

constexpr std::array kUsualSettings{Key::kMaximumCapacity,
                                    Key::kState,
                                    Key::kUserLimitFactor,
                                    Key::kUserLimitPercent,
                                    Key::kAmShare,
                                    Key::kMaxApplications,
                                    Key::kMaxParallelApps,
                                    Key::kOrderingPolicy,
                                    Key::kSubmitAcl,
                                    Key::kAdministerAcl,
                                    Key::kAccessibleLabels,
                                    Key::kDefaultLabel,
                                    Key::kQueueMaxAllocation,
                                    Key::kPriority,
                                    Key::kDisablePreemption};

/// A number inside a capacity's text, which a drag moves.
struct Slider {
  double value = 0;
  double most = 100;
  double step = 1;
  std::string_view before;
  std::string_view after;
};

const CapacitySetting* capacity_on(const Queue& queue, const std::string& label) {
  const LabelSettings* settings = queue.settings_for(label);
  return settings != nullptr ? &settings->min : nullptr;
}

double first_figure(const CapacitySetting* capacity) {
  return capacity == nullptr || capacity->vector.empty() ? 0 : capacity->vector[kMemory].typed;
}

/// Of a vector, the memory is dragged. `scale` is the sum of the siblings' figures of its kind, and `pool`
/// the memory of their parent, if that is known.
std::optional<Slider> slider_for(const CapacitySetting* capacity, double scale, double pool) {
  if (capacity == nullptr || capacity->source == nullptr) return Slider{};
  const std::string_view text = trim(capacity->text);
  if (capacity->refused || capacity->vector.empty() || trim(capacity->source->value) != text)
    return std::nullopt;
  const CapacityKind kind = capacity->vector[kMemory].kind;
  Slider slider{.value = first_figure(capacity)};
  if (text.starts_with('[')) {
    const std::size_t equals = text.find('=', std::min(text.find("memory"), text.size()));
    if (equals == std::string_view::npos) return std::nullopt;
    slider.before = text.substr(0, equals + 1);
    slider.after = text.substr(std::min(text.find_first_of(",]", equals), text.size()));
  }
  if (kind == CapacityKind::kWeight) slider.most = std::max(10.0, std::ceil(scale));
  if (kind == CapacityKind::kAbsolute) {
    slider.most = std::max(slider.value, pool > 0 ? pool : 2 * scale);
    slider.step = slider.most >= 16'384 ? 1024 : 128;
  }
  return slider;
}

void write_capacity(render::PageWriter& out, const CapacitySetting* capacity, double scale, double pool) {
  const bool is_set = capacity != nullptr && capacity->source != nullptr;
  out.begin_array().value(is_set ? trim(capacity->source->value) : "");
  if (const std::optional<Slider> slider = slider_for(capacity, scale, pool)) {
    const CapacityKind kind = is_set ? capacity->vector[kMemory].kind : CapacityKind::kPercent;
    const bool needs_sign = kind == CapacityKind::kPercent && !slider->before.empty();
    const std::string unit = kind == CapacityKind::kWeight ? "w" : needs_sign ? "%" : "";
    out.value(slider->value).value(slider->most).value(slider->step);
    out.value(slider->before).value(unit + std::string(slider->after));
  }
  out.end_array();
}

}  // namespace

void write_capacity_controls(render::PageWriter& out, const Checked& checked, const std::string& label) {
  const QueueTree& tree = checked.tree;
  if (tree.queues.empty()) return;
  const Queue& root = tree[kRootQueue];
  out.field("capacityKey", root.key(name_of(Key::kCapacity), label).substr(root.key("").size()));

  std::vector<std::array<double, 3>> sums(tree.queues.size());  // by parent and CapacityKind
  const auto sum_for = [&](const Queue& queue) -> double& {
    const CapacitySetting* capacity = capacity_on(queue, label);
    const bool has_kind = capacity != nullptr && !capacity->vector.empty();
    return sums[index_of(queue.parent)].at(has_kind ? static_cast<std::size_t>(capacity->vector[kMemory].kind)
                                                    : 0);
  };
  for (const Queue& queue : std::span(tree.queues).subspan(1))
    sum_for(queue) += first_figure(capacity_on(queue, label));

  const std::optional<LabelId> id = render::label_in(checked, label);
  out.key("capacities").begin_array();
  for (const Queue& queue : tree.queues) {
    const bool knows_pool =
        id && render::basis_of(checked, queue.parent, *id, kMemory, false) == Basis::kAmount;
    const Amount pool = knows_pool ? checked.figures().at(queue.parent, *id).min[kMemory] : 0;
    write_capacity(out, capacity_on(queue, label), sum_for(queue), static_cast<double>(pool));
  }
  out.end_array();
}

void write_settings(render::PageWriter& out, const QueueTree& tree, const Queue& queue,
                    const std::string& label) {
  std::vector<Key> keys(kUsualSettings.begin(), kUsualSettings.end());
  std::erase_if(keys, [&](Key key) {
    return !knows(tree.settings.version, key) || (spec_of(key).scope == KeyScope::kLeaf && !queue.is_leaf());
  });
  out.list("settings", keys, [&](Key key) {
    const KeySpec& spec = spec_of(key);
    const std::string full = queue.key(spec.name, spec.scope == KeyScope::kPerLabel ? label : "");
    const Property* typed = tree.configuration->properties.find(full);
    out.field("name", spec.name).field("key", full).field("summary", spec.summary);
    out.field("value", typed != nullptr ? typed->value : "");
  });
}

}  // namespace capsched::workbench
