// Changes each key of the key table in turn: diff must show every one.
#include <gmock/gmock.h>

#include <map>

#include "config/keys.hpp"
#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

/// A new value for a key whose type does not suggest one.
struct Edit {
  std::string value;
  std::string shown_as;  ///< a part of the row, if the row's subject is not the key
  Keys needs;            ///< in both scheduler files
};

const std::string kJsonRule = R"({"rules": [{"type": "user", "matches": "ann", "policy": "reject"}]})";
const std::string kNodeOrder =
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy";
const Keys kWithNodeOrder{{"multi-node-sorting.policy.mine.class", kNodeOrder}};

const std::map<Key, Edit> kEdits{
    {Key::kResourceTypes, {"yarn.io/gpu", "", {kDominant}}},
    {Key::kConfigurationStore, {"memory"}},
    {Key::kPlacementRules, {"user-group,app-name"}},
    {Key::kAppNameMappings, {"spark:a", "spark:a"}},
    {Key::kResourceCalculator, {kDominant.second}},
    {Key::kQueueMappings, {"u:ann:a", "u:ann:a"}},
    {Key::kMappingRuleFormat, {"json"}},
    {Key::kMappingRuleJson, {kJsonRule, R"("placement")", {{"mapping-rule-format", "json"}}}},
    {Key::kWorkflowPriorities, {"nightly:root.a:2"}},
    {Key::kMultiNodePolicies, {"default"}},
    {Key::kMultiNodePolicyClass, {kNodeOrder}},
    {Key::kDefaultMultiNodePolicy, {"mine", "", kWithNodeOrder}},
    {Key::kMultiNodePolicy, {"mine", "", kWithNodeOrder}},
    {Key::kQueues, {"x", R"("root.a.x")", {{"root.a.x.capacity", "1w"}}}},
    {Key::kCapacity, {"3w", R"("guarantee")"}},
    {Key::kMaximumCapacity, {"80", R"("maximum")"}},
    {Key::kAmShare, {"0.5", R"("amLimit")"}},
    {Key::kState, {"STOPPED", R"("state")"}},
    {Key::kQueueMaxAllocation, {"memory-mb=4096,vcores=2"}},
    {Key::kQueueMaxAllocationMb, {"4096", R"("maximum-allocation")"}},
    {Key::kQueueMaxAllocationVcores, {"2", R"("maximum-allocation")"}},
    {Key::kOrderingPolicy, {"fifo-with-partitions"}},
    {Key::kSubmitAcl, {"ann", "user ann"}},
    {Key::kAdministerAcl, {"ann", "user ann"}},
    {Key::kMaxApplications, {"77", R"("applications")"}},
    {Key::kPriorityAcl, {"[user=ann max_priority=2]"}},
    {Key::kMaxAllocationMb, {"16384"}},
    {Key::kMaxAllocationVcores, {"8"}},
};

/// A leaf, a parent, a managed parent, a parent with flexible auto-creation, and a reservable queue.
const Keys kEveryKind{{"root.queues", "a,p,m,f,r"},
                      {"root.acl_submit_applications", " "},
                      {"root.acl_administer_queue", " "},
                      {"root.a.capacity", "1w"},
                      {"root.p.capacity", "1w"},
                      {"root.p.queues", "x"},
                      {"root.p.x.capacity", "1w"},
                      {"root.m.capacity", "1w"},
                      {"root.m.auto-create-child-queue.enabled", "true"},
                      {"root.f.capacity", "1w"},
                      {"root.f.auto-queue-creation-v2.enabled", "true"},
                      {"root.r.capacity", "1w"},
                      {"root.r.reservable", "true"}};

std::string setting_of(const KeySpec& spec) {
  const bool names_queue = spec.id == Key::kCapability || spec.id == Key::kLendingLimit;
  const char* name = names_queue ? "root.a" : spec.scope == KeyScope::kSite ? "vcores" : "mine";
  return replace_all(replace_all(spec.name, "NAME", name), "KEY", "user-limit-factor");
}

std::string path_for(const KeySpec& spec) {
  if (spec.scope == KeyScope::kSite || spec.scope == KeyScope::kScheduler) return "";
  if (spec.scope == KeyScope::kReservable) return "root.r.";
  if (spec.scope != KeyScope::kParent) return "root.a.";
  return spec.id == Key::kAllowZeroSum         ? "root.p."
         : spec.name.starts_with("auto-queue") ? "root.f."
                                               : "root.m.";
}

Edit edit_of(const KeySpec& spec) {
  if (const auto special = kEdits.find(spec.id); special != kEdits.end()) return special->second;
  if (spec.type == KeyType::kBoolean) return {spec.fallback == "true" ? "false" : "true"};
  if (spec.type == KeyType::kFloat) return {"0.75"};
  if (spec.type == KeyType::kInt || spec.type == KeyType::kLong) return {spec.fallback == "3" ? "2" : "3"};
  return {"com.example.Other"};
}

class DiffOfKeys : public ::testing::Test {
 protected:
  /// The text of the result's `changes`.
  std::string changes_after(const KeySpec& spec, const Edit& edit) {
    const Keys keys = with(kEveryKind, edit.needs);
    const Keys changed{{path_for(spec) + setting_of(spec), edit.value}};
    const bool of_site = spec.scope == KeyScope::kSite;
    folder_.write("old/capacity-scheduler.xml", scheduler_xml(keys));
    folder_.write("old/yarn-site.xml", site_xml({}));
    folder_.write("new/capacity-scheduler.xml", scheduler_xml(of_site ? keys : with(keys, changed)));
    folder_.write("new/yarn-site.xml", site_xml(of_site ? changed : Keys{}));
    std::string out = run({"diff", folder_.path() + "/old", folder_.path() + "/new", "--nodes", "10x100Gi/32",
                           "--format", "json"})
                          .out;
    const std::size_t start = out.find(R"("changes")");
    if (start == std::string::npos) return out;
    return out.substr(start, out.find(R"("notCompared")") - start);
  }

 private:
  ScratchFolder folder_;
};

TEST_F(DiffOfKeys, ShowsAChangeOfEachKeyOfTheTable) {
  for (const KeySpec& spec : all_keys()) {
    const Edit edit = edit_of(spec);
    EXPECT_THAT(changes_after(spec, edit),
                ::testing::HasSubstr(edit.shown_as.empty() ? '"' + setting_of(spec) + '"' : edit.shown_as))
        << spec.name;
  }
}

TEST_F(DiffOfKeys, ShowsNothingWhereADefaultIsSpeltOut) {
  for (const KeySpec& spec : all_keys()) {
    if (spec.fallback.empty() || spec.id == Key::kCapacity) continue;
    EXPECT_THAT(changes_after(spec, {std::string(spec.fallback)}),
                ::testing::ContainsRegex(R"("changes": ?\[\])"))
        << spec.name;
  }
}

}  // namespace
}  // namespace capsched::test
