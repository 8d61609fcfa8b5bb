// Rules on whose containers may be preempted.
#include <fmt/core.h>

#include "plan/monitor_reader.hpp"
#include "plan/preemption_keys.hpp"
#include "plan/remedies.hpp"
#include "policy/judges.hpp"

namespace capsched::policy {
namespace {

/// The key that keeps preemption from killing anything, if one does.
std::optional<Key> switched_off_by(const QueueTree& tree) {
  const std::optional<PlannedPreemption> planned = read_preemption(tree);
  if (planned)
    return planned->settings.observe_only ? std::optional(Key::kPreemptionObserveOnly) : std::nullopt;
  return MonitorReader(tree).all().boolean(Key::kMonitorsEnabled) ? Key::kMonitorPolicies
                                                                  : Key::kMonitorsEnabled;
}

/// Preemption is on.
std::optional<Breach> preemption_breach(bool preemptable, const QueueTree& tree, const std::string& path) {
  const QueueId leaf = tree.by_path.at(path);
  const std::optional<QueueId> protector = remedy::preemption_disabler(tree, leaf, Key::kDisablePreemption);
  if (protector.has_value() != preemptable) return std::nullopt;
  const std::string key = remedy::own(tree, tree[protector.value_or(leaf)], Key::kDisablePreemption);
  return Breach{path,
                fmt::format("the containers of {} {} be preempted", path, preemptable ? "cannot" : "can"),
                fmt::format("set {} to {}", short_key(key), !preemptable), locate_key(tree, key)};
}

}  // namespace

std::vector<Breach> judge(const PreemptionRule& form, const Case& at) {
  at.require_site();
  const std::vector<ScopedQueue> leaves = at.scope(at.rule.queue).leaves();
  std::vector<Breach> breaches;
  if (const std::optional<Key> off = switched_off_by(at.tree())) {
    const std::string key(name_of(*off));
    if (form.preemptable && !leaves.empty()) {
      breaches.push_back({leaves.front().path,
                          fmt::format("nothing is preempted, so {} is not either", at.rule.queue),
                          fmt::format("turn preemption on, with {}", key), locate_key(at.tree(), key)});
    }
    return breaches;
  }
  for (const ScopedQueue& leaf : leaves) {
    std::optional breach =
        leaf.exists ? preemption_breach(form.preemptable, at.tree(), leaf.path)
                    : preemption_breach(form.preemptable, with_leaf(at.tree(), leaf.path).value(), leaf.path);
    if (breach) breaches.push_back(std::move(*breach));
  }
  return breaches;
}

}  // namespace capsched::policy
