#include "plugin/native/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "plugin/native/gang_terms.hpp"

namespace capsched::yarn {
namespace {

constexpr std::string_view kScheduler = "yarn.scheduler.";

struct Switch {
  std::string_view key;
  std::string_view value;
  std::string_view what;
};

constexpr std::array kRefused{
    Switch{"yarn.resourcemanager.reservation-system.enable", "true", "the reservation system"},
    Switch{"yarn.scheduler.capacity.multi-node-placement-enabled", "true", "multi-node policies"},
    Switch{"yarn.resourcemanager.placement-constraints.handler", "scheduler",
           "placement constraints, which placement-processor can handle instead"},
};

/// These matter only while preemption kills, as do the next two tables.
constexpr std::array kRefusedPreemption{
    Switch{"yarn.scheduler.capacity.ordering-policy.priority-utilization.underutilized-preemption.enabled",
           "true", "preemption for the priorities of queues"},
    Switch{"yarn.resourcemanager.monitor.capacity.preemption.preemption-to-balance-queue-after-satisfied."
           "enabled",
           "true", "preemption for queues that have their guarantee"},
};

/// With memory alone, both values of these keys take the same containers.
constexpr std::array kRefusedDominantPreemption{
    Switch{"yarn.resourcemanager.monitor.capacity.preemption.conservative-drf", "true",
           "preemption that stops at the first resource that is no longer owed"},
    Switch{"yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.conservative-drf",
           "false", "preemption within a queue that goes on while any resource is owed"},
};

constexpr std::array kWithoutEffect{
    Switch{"yarn.scheduler.capacity.lazy-preemption-enabled", "true",
           "capsched always kills for a placement that follows at once"},
    Switch{"yarn.resourcemanager.monitor.capacity.preemption.select_based_on_reserved_containers", "true",
           "capsched always clears room for a whole container on one node"},
    Switch{"yarn.resourcemanager.monitor.capacity.preemption.additional_res_balance_based_on_reserved_"
           "containers",
           "true", "capsched reserves no container, and always clears room for a whole one"},
};

/// A key that names a class, with the last words of the classes and short names that the engine models.
struct Choice {
  std::string_view ending;
  std::string_view modelled;
};

constexpr std::array kChoices{
    Choice{".ordering-policy",
           " fifo fair utilization priority-utilization fifoorderingpolicy fairorderingpolicy "
           "priorityutilizationqueueorderingpolicy "},
    Choice{".resource-calculator", " defaultresourcecalculator dominantresourcecalculator "},
    Choice{".app-placement-allocator.class", " localityappplacementallocator "},
};

std::string bare(const std::string& value) {
  const std::size_t first = value.find_first_not_of(" \t\r\n");
  if (first == std::string::npos) return "";
  return lower_case(value.substr(first, value.find_last_not_of(" \t\r\n") - first + 1));
}

bool is_unmodelled_class(const std::string& key, const std::string& value) {
  if (!key.starts_with(kScheduler) || value.empty()) return false;
  const std::string last_word = fmt::format(" {} ", value.substr(value.rfind('.') + 1));
  return std::ranges::any_of(kChoices, [&](const Choice& choice) {
    return key.ends_with(choice.ending) && choice.modelled.find(last_word) == std::string_view::npos;
  });
}

std::string line_of(const Diagnostic& diagnostic) {
  std::string line = fmt::format("{}: {}", diagnostic.code, diagnostic.message);
  if (!diagnostic.where.key.empty()) line += fmt::format(" ({})", diagnostic.where.key);
  if (!diagnostic.fix.empty()) line += "; fix: " + diagnostic.fix;
  return line;
}

void refuse_setting(const ConfigProperty& property, std::string_view what, Report& report) {
  report.refusals.push_back(fmt::format(
      "{} is {}, and the engine does not model {}; change it, or set capsched.mode to shadow or off",
      property.key, property.value, what));
}

const Switch* switch_set_by(const ConfigProperty& property, std::span<const Switch> switches) {
  const auto found = std::ranges::find(switches, property.key, &Switch::key);
  return found != switches.end() && found->value == bare(property.value) ? &*found : nullptr;
}

void refuse_switch(const ConfigProperty& property, std::span<const Switch> refused, Report& report) {
  if (const Switch* set = switch_set_by(property, refused)) refuse_setting(property, set->what, report);
}

void report_preemption_key(const ConfigProperty& property, Calculator calculator, Report& report) {
  refuse_switch(property, kRefusedPreemption, report);
  if (calculator != Calculator::kMemoryOnly) refuse_switch(property, kRefusedDominantPreemption, report);
  if (const Switch* idle = switch_set_by(property, kWithoutEffect))
    report.warnings.push_back(fmt::format("{} has no effect: {}", idle->key, idle->what));
}

}  // namespace

void report_unmodelled(const std::vector<ConfigProperty>& properties, const CapacityPlan& plan,
                       Report& report) {
  const auto preemption = plan.preemption();
  const bool kills = preemption && *preemption && !(*preemption)->settings.observe_only;
  for (const ConfigProperty& property : properties) {
    refuse_switch(property, kRefused, report);
    if (is_unmodelled_class(property.key, bare(property.value)))
      refuse_setting(property, "that class", report);
    if (kills) report_preemption_key(property, plan.calculator(), report);
  }
  if (!preemption) report.refusals.push_back(line_of(preemption.error()));
}

void report_diagnostics(const Diagnostics& diagnostics, Report& report) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::kError) report.errors.push_back(line_of(diagnostic));
    if (diagnostic.severity == Severity::kWarning) report.warnings.push_back(line_of(diagnostic));
  }
}

}  // namespace capsched::yarn
