#include "plugin/native/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "plugin/native/gang_terms.hpp"

namespace capsched::yarn {
namespace {

constexpr std::string_view kScheduler = "yarn.scheduler.capacity.";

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

constexpr std::array kWithoutEffect{
    Switch{"yarn.scheduler.capacity.lazy-preemption-enabled", "true",
           "capsched always kills for a placement that follows at once"},
    Switch{"yarn.scheduler.capacity.ordering-policy.priority-utilization.underutilized-preemption.enabled",
           "true", "capsched does not preempt for the priorities of queues"},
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

}  // namespace

void report_unmodelled(const std::vector<ConfigProperty>& properties, const CapacityPlan& plan,
                       Report& report) {
  const auto refuse = [&](const ConfigProperty& property, std::string_view what) {
    report.refusals.push_back(fmt::format(
        "{} is {}, and the engine does not model {}; change it, or set capsched.mode to shadow or off",
        property.key, property.value, what));
  };
  for (const ConfigProperty& property : properties) {
    const std::string value = bare(property.value);
    for (const Switch& refused : kRefused) {
      if (property.key == refused.key && value == refused.value) refuse(property, refused.what);
    }
    for (const Switch& idle : kWithoutEffect) {
      if (property.key == idle.key && value == idle.value)
        report.warnings.push_back(fmt::format("{} has no effect: {}", idle.key, idle.what));
    }
    if (is_unmodelled_class(property.key, value)) refuse(property, "that class");
  }
  if (const auto preemption = plan.preemption(); !preemption)
    report.refusals.push_back(line_of(preemption.error()));
}

void report_diagnostics(const Diagnostics& diagnostics, Report& report) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::kError) report.errors.push_back(line_of(diagnostic));
    if (diagnostic.severity == Severity::kWarning) report.warnings.push_back(line_of(diagnostic));
  }
}

}  // namespace capsched::yarn
