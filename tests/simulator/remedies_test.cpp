// A reason names a key that helps, and no passing cause is given once nothing more can happen.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "core/text.hpp"
#include "tests/simulator/scenario.hpp"

namespace capsched::sim {
namespace {

using Keys = std::map<std::string, std::string>;
using KeyNames = std::vector<std::string>;

/// As a Scenario takes them.
KeyNames keys_named_by(const Reason& reason) {
  KeyNames keys;
  std::string sentence = reason.sentence();
  std::erase_if(sentence, [](char c) { return c == ',' || c == ';' || c == ')'; });
  for (const std::string_view word : split(sentence, ' ')) {
    if (word.starts_with("yarn.") || word.starts_with("capsched."))
      keys.push_back(replace_all(word, "yarn.scheduler.capacity.", ""));
  }
  return keys;
}

/// Changes each key as an admin would who wants the limit out of the way.
Scenario with_lifted(Scenario scenario, const KeyNames& keys) {
  static const std::vector<std::pair<std::string_view, std::string_view>> lifted{
      {"maximum-capacity", "100"},
      {".capacity", "1000w"},
      {"am-resource-percent", "1"},
      {"user-limit-factor", "1000"},
      {"user-limit-percent", "100"},
      {".weight", "1"},
      {"max-parallel-apps", "99"},
      {"maximum-applications", "9999"},
      {".capability", "[vcores=999]"},
      {"accessible-node-labels", "gpu"},
      {"label-expression", " "},
      {".state", "RUNNING"},
      {"acl_submit_applications", "*"},
      {"locality-delay", "0"},
      {"additional-delay", "0"},
      {"max-queues", "99"},
      {"max_wait_before_kill", "0"},
      {"monitor.enable", "true"},
      {"preemption.enabled", "true"},
      {"over_capacity", "0"},
      {"per_round", "1"},
      {"reserved_containers", "true"},
      {"minimum-threshold", "0"},
      {"termination_factor", "1"}};
  const auto largest = [&] {
    const auto typed = scenario.keys.find("yarn.scheduler.maximum-allocation-mb");
    return typed == scenario.keys.end() ? "8192" : typed->second;
  };
  if (std::ranges::count(keys, "yarn.scheduler.maximum-allocation-mb") > 0)
    scenario.keys["yarn.scheduler.maximum-allocation-mb"] = "16384";
  for (const std::string& key : keys) {
    const auto row =
        std::ranges::find_if(lifted, [&](const auto& each) { return key.ends_with(each.first); });
    if (row != lifted.end()) {
      scenario.keys[key] = row->second;
    } else if (key.ends_with("lifetime")) {
      scenario.keys[key] = std::to_string(std::stoi(scenario.keys.at(key)) + 10);
    } else {
      EXPECT_THAT(key, testing::HasSubstr("maximum-allocation"));
      scenario.keys[key] = key.ends_with("-mb") ? largest() : "vcores=4,memory-mb=" + largest();
    }
  }
  return scenario;
}

/// Such as "request 2" or "the AM"; empty if it is the whole application's.
std::string subject_of(const Reason& reason) {
  const bool of_ask = reason.message.starts_with("request ") || reason.message.starts_with("the AM ");
  return of_ask ? reason.message.substr(0, reason.message.find(' ', 8)) : "";
}

const Reason* same_cause(const AppOutcome& app, const Reason& reason) {
  const auto found = std::ranges::find_if(app.waiting, [&](const Reason& other) {
    return other.code == reason.code && subject_of(other) == subject_of(reason);
  });
  return found == app.waiting.end() ? nullptr : &*found;
}

/// The cause is gone, or the limit has let something more through before it binds again.
bool is_better(const Outcome& before, const Outcome& after, std::size_t app, const Reason& reason) {
  if (same_cause(after.apps[app], reason) == nullptr) return true;
  for (std::size_t at = 0; at < before.apps.size(); ++at) {
    const AppOutcome& old = before.apps[at];
    const AppOutcome& now = after.apps[at];
    if (now.containers > old.containers || (now.admitted && !old.admitted) ||
        now.queue.size() > old.queue.size() || now.finished > old.finished)
      return true;
  }
  return false;
}

/// Where two limits bind, lifting the first shows the second, which must not have been enough by itself.
void expect_help(const Scenario& scenario, const std::string& apps, const Outcome& before, std::size_t app,
                 const Reason& reason) {
  SCOPED_TRACE(fmt::format("app{}: {}", app, reason.sentence()));
  const KeyNames keys = keys_named_by(reason);
  // A template raises the siblings as much, so no value of it takes a queue past an equal part.
  if (reason.code == reason::kNodesFull && reason.key.ends_with("template.capacity")) return;
  const Outcome after = with_lifted(scenario, keys).play(apps);
  if (is_better(before, after, app, reason)) return;
  const Reason& next = *same_cause(after.apps[app], reason);
  SCOPED_TRACE("then: " + next.sentence());
  ASSERT_NE(next.message, reason.message);
  ASSERT_NE(keys_named_by(next), keys);
  EXPECT_NE(same_cause(with_lifted(scenario, keys_named_by(next)).play(apps).apps[app], reason), nullptr);
}

class RandomLimits {
 public:
  explicit RandomLimits(unsigned seed) : random_(seed) {
    scenario.cluster =
        R"({"labels": [{"name": "gpu", "exclusive": )" + pick({"true", "false"}) + R"(}], "nodes": [
        {"name": "a", "count": 2, "rack": "/a", "resources": {"memory-mb": 16384, "vcores": 16}},
        {"name": "b", "rack": "/b", "resources": {"memory-mb": 16384, "vcores": 16}},
        {"name": "g", "count": 2, "rack": "/g", "label": "gpu", "resources": {"memory-mb": 16384, "vcores": 16}}]})";
    scenario.keys = {{"root.queues", "a,b,made"},
                     {"root.a.queues", "x,y"},
                     {"root.made.auto-queue-creation-v2.enabled", "true"}};
    maybe("legacy-queue-mode.enabled", 40, {"false"});
    maybe("resource-calculator", 40, {"org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"});
    maybe("maximum-am-resource-percent", 60, {"0.3", "1"});
    maybe("user-limit-factor", 50, {"0.5", "-1", "3"});
    maybe("max-parallel-apps", 8, {"2"});
    maybe("yarn.resourcemanager.scheduler.monitor.enable", 30, {"true"});
    maybe("user.max-parallel-apps", 5, {"1"});
    maybe("maximum-applications", 8, {"4", "12"});
    for (const std::string queue : {"root.a.", "root.b.", "root.made.", "root.a.x.", "root.a.y."})
      limit(queue);
    limit("root.made.auto-queue-creation-v2." + pick({"template.", "leaf-template."}));
    for (int app = 0, count = 2 + below(5); app < count; ++app)
      apps += (app > 0 ? ",\n" : "") + application();
  }

  Scenario scenario;
  std::string apps;

 private:
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
  std::string pick(std::initializer_list<const char*> values) {
    return values.begin()[below(static_cast<int>(values.size()))];
  }
  std::string sometimes(int percent, std::initializer_list<const char*> values) {
    return below(100) < percent ? pick(values) : "";
  }
  void maybe(const std::string& key, int percent, std::initializer_list<const char*> values) {
    if (below(100) < percent) scenario.keys[key] = pick(values);
  }

  void limit(const std::string& queue) {
    scenario.keys[queue + "capacity"] = pick({"1w", "1w", "3w", "8w", queue == "root.b." ? "0w" : "2w"});
    maybe(queue + "maximum-capacity", 35, {"20", "50", "80", "100"});
    maybe(queue + "accessible-node-labels.gpu.capacity", 85, {"1w", "3w"});
    if (scenario.keys.contains(queue + "accessible-node-labels.gpu.capacity"))
      maybe(queue + "accessible-node-labels.gpu.maximum-capacity", 25, {"30", "60"});
    maybe(queue + "accessible-node-labels", 8, {" "});
    maybe(queue + "maximum-am-resource-percent", 20, {"0.05", "0.5", "1"});
    maybe(queue + "user-limit-factor", 30, {"0.4", "1", "-1"});
    maybe(queue + "minimum-user-limit-percent", 30, {"25", "50"});
    maybe(queue + "user-settings.ann.weight", 10, {"0.5"});
    maybe(queue + "max-parallel-apps", 6, {"1"});
    maybe(queue + "maximum-applications", 6, {"1", "2"});
    maybe(queue + "maximum-allocation-mb", 6, {"2048", "8192"});
    maybe(queue + "maximum-allocation", 3, {"memory-mb=3072,vcores=4"});
    maybe(queue + "maximum-application-lifetime", 3, {"60", "100"});
    maybe(queue + "default-application-lifetime", 3, {"30", "60"});
    maybe(queue + "default-node-label-expression", 3, {"gpu", "gone"});
    maybe(queue + "state", 2, {"STOPPED"});
    if (queue.find("template") == std::string::npos)
      maybe("capsched." + queue + "capability", 15, {"[vcores=4]"});
  }

  std::string application() {
    std::string text = R"({"user": ")" + pick({"ann", "bob", "cy"});
    text += R"(", "queue": ")" + pick({"x", "x", "y", "b", "root.made.one", "root.made.two"}) + '"';
    text += sometimes(25, {R"(, "label": "gpu")"});
    text += sometimes(30, {R"(, "submit_ms": 7000)", R"(, "submit_ms": 20000)"});
    text += sometimes(60, {R"(, "master": null)", R"(, "master": {"memory-mb": 4096})"});
    text += R"(, "requests": [{"count": )" + pick({"3", "6", "40"});
    text +=
        R"(, "resources": {"memory-mb": )" + pick({"1024", "1024", "2048", "4096", "4096", "7168", "9216"});
    text += R"(, "vcores": )" + pick({"1", "1", "4"}) + "}";
    text += sometimes(15, {R"(, "duration_ms": 9000)"});
    return text + sometimes(35, {R"(, "gang": {})", R"(, "prefer": ["/b"])", R"(, "prefer": ["/g"])"}) +
           "}]}";
  }

  std::mt19937 random_;
};

bool hadoop_accepts(const Scenario& scenario) try {
  return !scenario.tree().queues.empty();
} catch (const std::logic_error&) {
  return false;
}

/// Adds the codes of the reasons that have a key.
void expect_help_for_all(const Scenario& scenario, const std::string& apps,
                         std::set<std::string_view>& seen) {
  const std::set<std::string_view> passing{reason::kLocalityDelay, reason::kNotYet, reason::kPreempting,
                                           reason::kRoomHeld, reason::kHeartbeats};
  const Outcome outcome = scenario.play(apps);
  if (outcome.cut_short) return;
  for (std::size_t app = 0; app < outcome.apps.size(); ++app) {
    for (const Reason& reason : outcome.apps[app].waiting) {
      EXPECT_FALSE(passing.contains(reason.code)) << reason.message;
      // Only Hadoop keeps a reservation that can never be met.
      if (outcome.scheduler == SchedulerKind::kCapsched) {
        EXPECT_THAT(reason.message, testing::Not(testing::HasSubstr(" held for ")));
      }
      if (reason.key.empty()) continue;
      seen.insert(reason.code);
      EXPECT_NO_THROW(expect_help(scenario, apps, outcome, app, reason)) << reason.sentence();
    }
  }
}

TEST(Remedies, HelpOnRandomTrees) {
  std::set<std::string_view> seen;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const RandomLimits random(seed);
    if (!hadoop_accepts(random.scenario)) continue;
    std::string keys;
    for (const auto& [key, value] : random.scenario.keys) keys += fmt::format("{}={}\n", key, value);
    for (const SchedulerKind scheduler : kBothSchedulers) {
      SCOPED_TRACE(fmt::format("seed {} under {}\n{}{}", seed, name_of(scheduler), keys, random.apps));
      expect_help_for_all(random.scenario.under(scheduler), random.apps, seen);
    }
  }
  EXPECT_THAT(seen, testing::IsSupersetOf({reason::kQueueStopped, reason::kMaximumApplications,
                                           reason::kMaximumAllocation, reason::kUnknownLabel,
                                           reason::kNoLabelAccess, reason::kMaxParallelApps, reason::kAmLimit,
                                           reason::kUserAmLimit, reason::kNotAdmitted, reason::kCapability,
                                           reason::kUserLimit, reason::kQueueMaximum, reason::kLifetime}));
}

/// The last application's first reason must name those keys, and no others.
void expect_remedy(const Scenario& scenario, const std::string& apps, std::string_view code,
                   const KeyNames& keys) {
  const Outcome outcome = scenario.play(apps);
  const Reason& reason = outcome.apps.back().waiting.at(0);
  EXPECT_EQ(reason.code, code) << reason.message;
  EXPECT_THAT(keys_named_by(reason), testing::UnorderedElementsAreArray(keys)) << reason.message;
  EXPECT_TRUE(is_better(outcome, with_lifted(scenario, keys).play(apps), outcome.apps.size() - 1, reason));
}

constexpr const char* kGreedy =
    R"({"queue": "x", "master": null, "requests": [{"count": 99, "resources": {"memory-mb": 4096}}]})";

Scenario nested(Keys keys) {
  keys.insert({{"root.queues", "a,b"},
               {"root.a.queues", "x,y"},
               {"root.a.capacity", "30"},
               {"root.b.capacity", "70"},
               {"root.a.x.capacity", "50"},
               {"root.a.y.capacity", "50"},
               {"root.a.x.user-limit-factor", "100"}});
  return {keys};
}

TEST(Remedies, NameTheAncestorWhoseMaximumBinds) {
  for (const HadoopVersion version : kHadoopVersions) {
    Scenario scenario = nested({{"root.a.maximum-capacity", "50"}});
    scenario.version = version;
    expect_remedy(scenario, kGreedy, reason::kQueueMaximum, {"root.a.maximum-capacity"});
  }
  const Outcome absolute = nested({{"root.a.capacity", "[memory=8192,vcores=8]"},
                                   {"root.b.capacity", "[memory=8192,vcores=8]"},
                                   {"root.a.x.capacity", "[memory=4096,vcores=4]"},
                                   {"root.a.y.capacity", "[memory=4096,vcores=4]"},
                                   {"root.a.maximum-capacity", "[memory=16384,vcores=16]"}})
                               .play(kGreedy);
  EXPECT_THAT(keys_named_by(absolute.apps[0].waiting.at(0)), testing::ElementsAre("root.a.maximum-capacity"));
}

TEST(Remedies, NameNoKeyForAFullCluster) {
  const Reason reason = nested({}).play(kGreedy).apps[0].waiting.at(0);
  EXPECT_EQ(std::pair(reason.code, reason.key), std::pair(reason::kNodesFull, std::string()));
}

TEST(Remedies, NameTheTemplateOfAnAutoCreatedLeaf) {
  Scenario scenario{{{"root.queues", "users"},
                     {"root.users.capacity", "100"},
                     {"queue-mappings", "u:%user:users.%user"},
                     {"root.users.auto-create-child-queue.enabled", "true"},
                     {"root.users.leaf-queue-template.capacity", "10"}}};
  const std::string app = replace_all(kGreedy, R"("x")", R"("default")");
  for (const HadoopVersion version : kHadoopVersions) {
    scenario.version = version;
    expect_remedy(scenario, app, reason::kUserLimit, {"root.users.leaf-queue-template.user-limit-factor"});
  }
}

TEST(Remedies, NameAListThatCountsForAnAutoCreatedLeaf) {
  Scenario scenario{{{"root.queues", "users"},
                     {"root.users.capacity", "1w"},
                     {"yarn.acl.enable", "true"},
                     {"root.acl_submit_applications", " "},
                     {"root.acl_administer_queue", " "},
                     {"root.users.auto-queue-creation-v2.enabled", "true"}}};
  scenario.in_site = true;
  expect_remedy(scenario, R"({"queue": "root.users.ann"})", "ACCESS_DENIED",
                {"root.users.acl_submit_applications"});
}

TEST(Remedies, NameTheLimitOnAutoCreatedQueues) {
  const Scenario scenario{{{"root.queues", "users"},
                           {"root.users.capacity", "1w"},
                           {"root.users.auto-queue-creation-v2.enabled", "true"},
                           {"root.users.auto-queue-creation-v2.max-queues", "1"}}};
  expect_remedy(scenario, R"({"queue": "root.users.ann"}, {"queue": "root.users.bob"})",
                "CANNOT_CREATE_QUEUE", {"root.users.auto-queue-creation-v2.max-queues"});
}

TEST(Remedies, NameTheDelaysThatARequestWaitsOut) {
  Scenario scenario{{{"user-limit-factor", "-1"}}};
  scenario.options.scheduler = SchedulerKind::kCapsched;
  scenario.until = 10;
  const std::string app =
      R"({"master": null, "blacklist": ["/a"],
          "requests": [{"count": 4, "resources": {"memory-mb": 8192}, "prefer": ["/a"]}]})";
  expect_remedy(scenario, app, reason::kLocalityDelay,
                {"rack-locality-additional-delay", "node-locality-delay"});
  scenario.keys["rack-locality-additional-delay"] = "0";
  expect_remedy(scenario, app, reason::kLocalityDelay, {"node-locality-delay"});
}

TEST(Remedies, NameTheWaitBeforeAKill) {
  Scenario scenario = nested({{"yarn.resourcemanager.scheduler.monitor.enable", "true"}});
  scenario.until = 10'000;
  const std::string apps = kGreedy + std::string(R"(, {"queue": "b", "submit_ms": 1000})");
  const std::string policy = "yarn.resourcemanager.monitor.capacity.preemption.";
  expect_remedy(scenario.under(SchedulerKind::kCapsched), apps, reason::kPreempting,
                {policy + "max_wait_before_kill"});
  expect_remedy(scenario, apps, reason::kPreempting,
                {policy + "max_wait_before_kill", policy + "natural_termination_factor"});
}

TEST(Remedies, GiveNoLocalityDelayToARequestThatNeverHasATurn) {
  Scenario scenario = nested({{"root.b.user-limit-factor", "-1"}});
  scenario.cluster = R"({"labels": [{"name": "gpu"}], "nodes": [
      {"name": "a", "rack": "/a", "label": "gpu", "resources": {"memory-mb": 8192, "vcores": 8}},
      {"name": "b", "rack": "/b", "resources": {"memory-mb": 65536, "vcores": 64}}]})";
  // The room is kept for the large request, which is first in line and does not fit.
  const Outcome outcome = scenario.play(R"(
      {"queue": "b", "master": null, "requests": [{"count": 60, "resources": {"memory-mb": 1024}}]},
      {"queue": "x", "master": null, "submit_ms": 1, "requests": [{"resources": {"memory-mb": 8192}}]},
      {"queue": "b", "master": null, "submit_ms": 2, "requests": [{"count": 4, "resources": {"memory-mb": 1024}, "prefer": ["/a"]}]})");
  EXPECT_FALSE(outcome.cut_short);
  EXPECT_THAT(codes_of(outcome.apps[2]), testing::ElementsAre(reason::kNodesFull));
}

}  // namespace
}  // namespace capsched::sim
