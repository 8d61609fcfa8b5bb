#include "rest/unpublished.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "analysis/lint/key_names.hpp"
#include "config/gaps.hpp"
#include "labels/rest_replies.hpp"
#include "rest/switches.hpp"

namespace capsched::rest {
namespace {

/// A queue's key, and the field of the report that gives its effect. Older releases lack some fields.
struct Reported {
  Key key;
  std::string_view field;
  bool of_leaves_only = false;  ///< though a parent's is inherited
};

constexpr std::array<Reported, 28> kReported{{
    {Key::kQueues, "queueName"},
    {Key::kCapacity, "capacities"},
    {Key::kMaximumCapacity, "capacities"},
    {Key::kAmShare, "capacities"},
    {Key::kState, "state"},
    {Key::kAccessibleLabels, "capacities"},
    {Key::kDefaultLabel, "capacities"},
    {Key::kQueueMaxAllocation, "maximumAllocation"},
    {Key::kQueueMaxAllocationMb, "maximumAllocation"},
    {Key::kQueueMaxAllocationVcores, "maximumAllocation"},
    {Key::kPriority, "queuePriority"},
    {Key::kOrderingPolicy, "orderingPolicyInfo"},
    {Key::kMaxParallelApps, "maxParallelApps"},
    {Key::kMaxLifetime, "maxApplicationLifetime", true},
    {Key::kDefaultLifetime, "defaultApplicationLifetime", true},
    {Key::kReservable, "hideReservationQueues"},
    {Key::kAutoCreateLeaves, "queueName"},
    {Key::kAutoCreateFlexible, "autoCreationEligibility"},
    {Key::kSubmitAcl, "queueAcls"},
    {Key::kAdministerAcl, "queueAcls"},
    {Key::kPriorityAcl, "queueAcls"},
    {Key::kUserLimitPercent, "userLimit"},
    {Key::kUserLimitFactor, "userLimitFactor"},
    {Key::kMaxApplications, "maxApplications"},
    {Key::kDefaultAppPriority, "defaultPriority"},
    {Key::kManagedTemplate, "leafQueueTemplate"},
    {Key::kDisablePreemption, "preemptionDisabled", true},
    {Key::kDisableInnerPreemption, "intraQueuePreemptionDisabled", true},
}};

/// Scheduler-wide keys that are no more than the default of a queue's.
constexpr std::array<std::pair<Key, Key>, 5> kQueueDefaults{{
    {Key::kDefaultAmShare, Key::kAmShare},
    {Key::kDefaultUserLimitPercent, Key::kUserLimitPercent},
    {Key::kDefaultUserLimitFactor, Key::kUserLimitFactor},
    {Key::kDefaultMaxParallelApps, Key::kMaxParallelApps},
    {Key::kGlobalQueueMaxApplications, Key::kMaxApplications},
}};

constexpr std::string_view kOwnPrefix = "capsched.";

class GapFinder {
 public:
  GapFinder(const QueueTree& running, const std::vector<LiveQueue>& queues, const QueueTree& other)
      : running_(running), files_(*running.configuration), other_(other) {
    for (const LiveQueue& queue : queues) {
      for (const JsonValue& field : queue.json.members()) fields_.insert(field.key());
      if (!queue.is_dynamic) declared_.emplace(queue.path, &queue);
    }
    for (const Switch& one : kSwitches) {
      if (!one.is_readable(queues, files_)) fields_.erase(one.field);
      if (one.is_evident(queues)) reported_site_keys_.insert(one.of_site);
      for (const LiveQueue& leaf : queues) {
        if (!one.is_masked(leaf)) continue;
        for (const LiveQueue* above = &leaf; masked_.emplace(one.of_queue, above->path).second;)
          above = &queues[above->parent];
      }
    }
    for (const Queue& queue : running.queues) {
      if (!queue.creates_queues) continue;
      for (const Queue* above = &queue; creating_.insert(above->path).second;)
        above = &running[above->parent];
    }
  }

  [[nodiscard]] Unpublished run() const {
    Unpublished found;
    const Configuration& theirs = *other_.configuration;
    for (const Property* property : theirs.properties.root().all()) {
      const bool is_lacking =
          is_from_site(theirs, *property)
              ? lacks_site(files_)
              : lacks_scheduler_keys(files_) && files_.site.find(property->key) == nullptr;
      if (is_lacking && !is_published(property->key)) found.typed.push_back(property->key);
    }
    const bool has_site = !theirs.site.history().empty() && !lacks_site(theirs);
    for (const KeySpec& spec : all_keys()) {
      const bool names_queue = spec.id == Key::kCapability || spec.id == Key::kLendingLimit;
      const bool is_lacking = spec.scope != KeyScope::kSite || names_queue ? lacks_scheduler_keys(files_)
                                                                           : lacks_site(files_) && has_site;
      if (!is_lacking || !may_matter(spec) || is_published(spec)) continue;
      std::string key = spec.scope == KeyScope::kSite
                            ? std::string(spec.name)
                            : fmt::format("{}.{}{}", kSchedulerPrefix,
                                          spec.scope == KeyScope::kScheduler ? "" : "QUEUE.", spec.name);
      if (std::ranges::count(found.typed, key) == 0) found.others.push_back(std::move(key));
    }
    return found;
  }

 private:
  [[nodiscard]] bool may_matter(const KeySpec& spec) const {
    if (!knows(running_.settings.version, spec.id)) return false;
    if (spec.scope == KeyScope::kReservable)
      return std::ranges::count(running_.queues, QueueKind::kPlan, &Queue::kind) > 0;
    return !spec.name.starts_with("auto-") || !creating_.empty();
  }

  /// `path` is the queue whose key it is; the root stands for all.
  [[nodiscard]] bool is_published(const KeySpec& spec, const std::string& path = "root") const {
    if (spec.scope == KeyScope::kSite) return reported_site_keys_.contains(spec.id);
    if (spec.id == Key::kFlexibleTemplate || spec.id == Key::kFlexibleLeafTemplate ||
        spec.id == Key::kFlexibleParentTemplate)
      return fields_.contains("autoQueueTemplateProperties");
    if (masked_.contains({spec.id, path})) return false;
    // What a queue that is yet to be auto-created would get shows nowhere.
    const auto given = std::ranges::find(kQueueDefaults, spec.id, &std::pair<Key, Key>::first);
    const bool is_default = given != kQueueDefaults.end();
    const auto reported = std::ranges::find(kReported, is_default ? given->second : spec.id, &Reported::key);
    return reported != kReported.end() && fields_.contains(reported->field) &&
           !((is_default || reported->of_leaves_only) && creating_.contains(path));
  }

  /// A key that has nothing to do with scheduling counts as published: nobody misses it.
  [[nodiscard]] bool is_published(const std::string& key) const {
    if (!key.starts_with(fmt::format("{}.", kSchedulerPrefix))) {
      const lint::Setting setting = site_names_.find(key);
      return setting ? is_published(*setting.spec) : !key.starts_with(kOwnPrefix);
    }
    const std::string rest = key.substr(kSchedulerPrefix.size() + 1);
    std::string path = rest;
    for (std::size_t dot = path.rfind('.'); dot != std::string::npos; dot = path.rfind('.')) {
      path.resize(dot);
      if (declared_.contains(path)) return is_published(*declared_.at(path), rest.substr(dot + 1));
      // A queue that only the other side declares has no running keys.
      const auto id = other_.by_path.find(path);
      if (id != other_.by_path.end() && !other_[id->second].created_from) return true;
    }
    const lint::Setting setting = scheduler_names_.find(rest);
    return setting && is_published(*setting.spec);
  }

  [[nodiscard]] bool is_published(const LiveQueue& queue, const std::string& name) const {
    const lint::Setting setting = queue_names_.find(name);
    if (setting.in_template != nullptr) return is_published(*setting.in_template, queue.path);
    if (!setting || setting.spec->id != Key::kUserWeight)
      return setting && is_published(*setting.spec, queue.path);
    return std::ranges::any_of(listed_in(queue.json, "users", "user"), [&name](const JsonValue& user) {
      return user.optional("userWeight") && weight_setting(user) == name;
    });
  }

  const QueueTree& running_;
  const Configuration& files_;
  const QueueTree& other_;
  lint::KeyNames site_names_{KeyScope::kSite};
  lint::KeyNames scheduler_names_{KeyScope::kScheduler};
  lint::KeyNames queue_names_{KeyScope::kQueue};
  std::set<Key> reported_site_keys_{Key::kResourceTypes, Key::kResourceUnits, Key::kResourceMaxAllocation,
                                    Key::kMaxAllocationMb, Key::kMaxAllocationVcores};
  std::set<std::string_view> fields_;  ///< that some queue of the report has
  std::map<std::string, const LiveQueue*> declared_;
  std::set<std::pair<Key, std::string>> masked_;  ///< switches that a leaf at or below a path does not tell
  std::set<std::string> creating_;                ///< queues that auto-create others, and their ancestors
};

}  // namespace

Unpublished unpublished_keys(const QueueTree& running, const std::vector<LiveQueue>& queues,
                             const QueueTree& other) {
  return GapFinder(running, queues, other).run();
}

}  // namespace capsched::rest
