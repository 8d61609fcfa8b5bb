#include "plan/scheduler/requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "plan/reasons.hpp"
#include "plan/remedies.hpp"
#include "plan/scheduler/refusals.hpp"

namespace capsched::scheduling {
namespace {

Resources largest_in(const Queue& leaf, const SchedulerSettings& settings) {
  Resources most;
  for (std::size_t type = 0; type < settings.types.size(); ++type) {
    most.set(type, std::clamp<Amount>(std::min(leaf.max_allocation[type], settings.max_allocation[type]), 0,
                                      AllocatorSettings::kMaxAmount));
  }
  return most;
}

/// A label, and the setting that chose it if the application did not.
struct ChosenLabel {
  std::string name;
  std::optional<Key> by;
};

/// Every resource counts here, whatever the calculator. `cap` is what rounding up stops at.
Result<AskSpec> normalize(const Resources& size, const Resources& cap, const ChosenLabel& label,
                          const Queue& leaf, const HostedCluster& host) {
  const SchedulerSettings& settings = host.tree().settings;
  const Resources most = largest_in(leaf, settings);
  const Resources rounded = settings.calculator.normalize(size, cap);
  for (std::size_t type = 0; type < settings.types.size(); ++type) {
    if (size[type] <= most[type] && (type != kMemory || rounded[kMemory] > 0)) continue;
    return as_error(
        with_keys(reason::kMaximumAllocation,
                  fmt::format("it asks for {}, and the largest container in {} is {}",
                              settings.types.describe_exactly(type, size[type]), leaf.path,
                              settings.types.describe_exactly(type, most[type])),
                  remedy::largest_container(host.tree(), leaf, type, std::max<Amount>(size[type], 1))));
  }
  const std::optional<LabelId> id = host.find_label(label.name);
  if (!id) {
    Reason unknown{reason::kUnknownLabel, fmt::format("the cluster has no label {}", quote(label.name))};
    if (label.by == Key::kDefaultLabel) unknown.key = remedy::default_label(host.tree(), leaf);
    if (label.by == Key::kAmLabel) unknown.key = name_of(Key::kAmLabel);
    return as_error(std::move(unknown));
  }
  return AskSpec{.size = rounded, .label = *id};
}

ChosenLabel label_or_default(const std::optional<std::string>& label, const Queue& leaf) {
  return label ? ChosenLabel{*label} : ChosenLabel{leaf.default_label.value_or(""), Key::kDefaultLabel};
}

}  // namespace

Result<AskSpec> normalize_am(const Resources& size, const std::optional<std::string>& app_label,
                             const Queue& leaf, const HostedCluster& host) {
  ChosenLabel label{std::string(trim(host.am_label())), Key::kAmLabel};
  if (label.name.empty()) label = label_or_default(app_label, leaf);
  Result<AskSpec> ask = normalize(size, largest_in(leaf, host.tree().settings), label, leaf, host);
  if (ask && !leaf.can_access(label.name)) return as_error(no_label_access(host.tree(), leaf, label.name));
  return ask;
}

Result<AskSpec> normalize_request(const ContainerRequest& request,
                                  const std::optional<std::string>& app_label, const Queue& leaf,
                                  const HostedCluster& host) {
  Result<AskSpec> ask =
      normalize(request.size, host.tree().settings.max_allocation,
                label_or_default(request.label ? request.label : app_label, leaf), leaf, host);
  if (ask) {
    ask->gang = request.gang;
    ask->prefer = request.prefer;
  }
  return ask;
}

}  // namespace capsched::scheduling
