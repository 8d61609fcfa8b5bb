#include "simulator/requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "plan/remedies.hpp"

namespace capsched::sim {
namespace {

Resources largest_in(const Queue& leaf, const SchedulerSettings& settings) {
  Resources most;
  for (std::size_t type = 0; type < settings.types.size(); ++type) {
    most.set(type, std::clamp<Amount>(std::min(leaf.max_allocation[type], settings.max_allocation[type]), 0,
                                      AllocatorSettings::kMaxAmount));
  }
  return most;
}

/// A label, and the setting that chose it if the workload did not.
struct ChosenLabel {
  std::string name;
  std::optional<Key> by;
};

/// Every resource counts here, whatever the calculator. `cap` is what rounding up stops at.
CheckedAsk check(const Resources& size, const Resources& cap, const ChosenLabel& label, const Queue& leaf,
                 const HostedCluster& host) {
  const SchedulerSettings& settings = host.tree().settings;
  const Resources most = largest_in(leaf, settings);
  const Resources rounded = settings.calculator.normalize(size, cap);
  for (std::size_t type = 0; type < settings.types.size(); ++type) {
    if (size[type] <= most[type] && (type != kMemory || rounded[kMemory] > 0)) continue;
    return with_keys(reason::kMaximumAllocation,
                     fmt::format("it asks for {}, and the largest container in {} is {}",
                                 settings.types.describe_exactly(type, size[type]), leaf.path,
                                 settings.types.describe_exactly(type, most[type])),
                     remedy::largest_container(host.tree(), leaf, type, std::max<Amount>(size[type], 1)));
  }
  const std::optional<LabelId> id = host.cluster().find_label(label.name);
  if (!id) {
    Reason unknown{reason::kUnknownLabel, fmt::format("the cluster has no label {}", quote(label.name))};
    if (label.by == Key::kDefaultLabel) unknown.key = remedy::default_label(host.tree(), leaf);
    if (label.by == Key::kAmLabel) unknown.key = name_of(Key::kAmLabel);
    return unknown;
  }
  return AskSpec{.size = rounded, .label = *id};
}

ChosenLabel label_of_app(const Application& app, const Queue& leaf) {
  return app.label ? ChosenLabel{*app.label}
                   : ChosenLabel{leaf.default_label.value_or(""), Key::kDefaultLabel};
}

}  // namespace

CheckedAsk check_master(const Application& app, const Queue& leaf, const HostedCluster& host) {
  ChosenLabel label{std::string(trim(host.master_label())), Key::kAmLabel};
  if (label.name.empty()) label = label_of_app(app, leaf);
  CheckedAsk ask = check(*app.master, largest_in(leaf, host.tree().settings), label, leaf, host);
  if (std::holds_alternative<AskSpec>(ask) && !leaf.can_access(label.name)) {
    return no_label_access(host.tree(), leaf, label.name);
  }
  return ask;
}

CheckedAsk check_request(const Request& request, const Application& app, const Queue& leaf,
                         const HostedCluster& host) {
  CheckedAsk ask = check(request.size, host.tree().settings.max_allocation,
                         request.label ? ChosenLabel{*request.label} : label_of_app(app, leaf), leaf, host);
  if (auto* spec = std::get_if<AskSpec>(&ask)) {
    spec->gang = request.gang;
    spec->prefer = request.prefer;
  }
  return ask;
}

}  // namespace capsched::sim
