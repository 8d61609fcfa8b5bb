#include <gmock/gmock.h>

#include <functional>

#include "tests/support/program.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {
namespace {

using testing::HasSubstr;

const Keys kTwoQueues{{"root.queues", "default,etl"},
                      {"root.default.capacity", "33.3"},
                      {"root.etl.capacity", "66.7"},
                      {"root.etl.user-limit-factor", "-1"},
                      {"root.default.user-limit-factor", "-1"}};

/// One line for each key, in which KEY and VALUE are replaced.
std::string each_key(const Keys& keys, const std::string& pattern, const std::string& between = "\n") {
  std::string text;
  for (const auto& [key, value] : keys)
    text += (text.empty() ? "" : between) +
            replace_all(replace_all(pattern, "KEY", "yarn.scheduler.capacity." + key), "VALUE", value);
  return text;
}

std::string as_emr(const Keys& keys) {
  return "[{\"Classification\": \"capacity-scheduler\", \"Properties\": {\n" +
         each_key(keys, R"("KEY": "VALUE")", ",\n") + "}}]";
}

/// Each has its first key on line 2, but for Cloudera's, which has them all there.
std::vector<std::string> in_every_form(const Keys& keys) {
  return {"# pasted\n" + each_key(keys, "KEY=VALUE"), as_emr(keys),
          "{\"property\": [\n" + each_key(keys, R"({"name": "KEY", "value": "VALUE"})", ",\n") + "]}",
          "{\"items\": [{\"type\": \"capacity-scheduler\", \"properties\": {\n" +
              each_key(keys, R"("KEY": "VALUE")", ",\n") + "}}]}",
          "{\"items\": [{\"name\": \"resourcemanager_capacity_scheduler_configuration\",\n\"value\": \"" +
              replace_all(scheduler_xml(keys), "\n", "\\n") + "\"}]}"};
}

std::string queues_of(const std::string& bytes, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"show", "-", "--nodes", "7x100Gi/30", "--acls", "--format", "json"});
  const Outcome outcome = run(more, bytes);
  EXPECT_EQ(outcome.status, 0) << bytes << outcome.out << outcome.err;
  return outcome.out.substr(std::min(outcome.out.find("\"queues\""), outcome.out.size()));
}

std::string figures_of(const std::string& bytes, const std::vector<std::string>& more = {}) {
  const std::string queues = queues_of(bytes, more);
  return queues.substr(0, queues.find("\"acls\""));
}

std::string utf16(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST(Forms, GiveTheSameNumbersHoweverTheyAreSaved) {
  const std::string expected = figures_of(scheduler_xml(kTwoQueues));
  ASSERT_THAT(expected, HasSubstr("238694"));
  for (const std::string& text : in_every_form(kTwoQueues)) {
    for (const std::string& saved :
         {text, replace_all(text, "\n", "\r\n"), replace_all(text, "\n", "\r"), "\xEF\xBB\xBF" + text,
          utf16(text), "\n\n" + replace_all(text, "\n", "\n\n  ") + "\n"})
      EXPECT_EQ(figures_of(saved), expected) << saved;
  }
}

TEST(Forms, DiagnosticsPointIntoTheFileAsGiven) {
  const std::vector<std::string> forms = in_every_form(with(kTwoQueues, {{"root.etl.capacity", "66,7"}}));
  for (const std::string& text : forms) {
    const Outcome outcome = run({"check", "-"}, text);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out,
                HasSubstr(&text == &forms.back() ? "(standard input):2: error" : "(standard input):6: error"))
        << text;
    EXPECT_THAT(outcome.out, HasSubstr(" ^~~~\n")) << text;
  }
}

TEST(Forms, SpacesInKeyValueLinesKeepTheirMeaningInAnAcl) {
  const auto exported = [](const std::string& line) {
    return run({"export", "-"}, each_key(kTwoQueues, "KEY=VALUE") +
                                    "\nyarn.scheduler.capacity.root.acl_submit_applications" + line)
        .out;
  };
  EXPECT_THAT(exported("= ops"), HasSubstr("<value> ops</value>"));
  EXPECT_THAT(exported(" = ann"), HasSubstr("<value>ann</value>"));
  EXPECT_THAT(exported(" =  ops"), HasSubstr("<value> ops</value>"));
  EXPECT_THAT(exported(" = "), HasSubstr("<value> </value>"));
}

TEST(Forms, AFaultyKeyValueLineIsNamed) {
  const std::string start = "yarn.scheduler.capacity.root.queues=a\n";
  EXPECT_THAT(run({"check", "-"}, start + "b,c\n").err, HasSubstr(":2: error: this line is not KEY=VALUE"));
  EXPECT_THAT(run({"check", "-"}, start + "x=caf\xE9\n").err, HasSubstr(":2: error: this line is not UTF-8"));
}

TEST(Forms, EmrIsLaidOverTheStockQueuesOrTheBase) {
  const std::string overlay = as_emr({{"root.default.maximum-capacity", "50"}});
  EXPECT_THAT(run({"check", "-"}, overlay).out, HasSubstr("laid over Hadoop's stock queues"));
  const ScratchFolder folder;
  const std::string base =
      folder.write("base.xml", scheduler_xml(with(kTwoQueues, {{"root.default.maximum-capacity", "40"}})));
  EXPECT_EQ(figures_of(overlay, {"--base", base}),
            figures_of(scheduler_xml(with(kTwoQueues, {{"root.default.maximum-capacity", "50"}}))));
  EXPECT_EQ(figures_of(as_emr({{"root.default.maximum-capacity", ""}}), {"--base", base}),
            figures_of(scheduler_xml(kTwoQueues)));
  EXPECT_EQ(run({"check", "-", "--base", base, "--strict"}, overlay).status, 0)
      << "replacing a key is not repeating it";
}

TEST(Forms, EmrSiteSettingsCountAndAreNotExported) {
  const std::string emr =
      R"([{"classification": "yarn-site", "properties": {"yarn.scheduler.maximum-allocation-mb": 12288}}])";
  EXPECT_THAT(figures_of(emr), HasSubstr("12288"));
  const Outcome exported = run({"export", "-"}, emr);
  EXPECT_THAT(exported.out, testing::Not(HasSubstr("12288")));
  EXPECT_THAT(exported.err, HasSubstr("left out: 1 setting for yarn-site.xml"));
}

Keys shares(const std::string& first, const std::string& second) {
  return {{"root.default.capacity", first}, {"root.etl.capacity", second}};
}

/// Each capitalised word of the pattern stands for a list or an object of keys.
std::string filled(std::string pattern, const std::function<std::string(const Keys&)>& write) {
  for (const auto& [word, keys] : {std::pair("LAUNCH", kTwoQueues), std::pair("WANTED", shares("30", "70")),
                                   std::pair("OTHER", shares("1", "99"))})
    pattern = replace_all(pattern, word, write(keys));
  return pattern;
}

std::string as_object(const Keys& keys) { return "{" + each_key(keys, R"("KEY": "VALUE")", ", ") + "}"; }

TEST(Forms, EmrsMasterOverridesTheClusterKeyByKey) {
  const std::string expected = figures_of(scheduler_xml(with(kTwoQueues, shares("30", "70"))));
  for (
      const char* groups :
      {R"("InstanceGroups": [{"InstanceGroupType": "CORE", "Configurations": OTHER},
                              {"InstanceGroupType": "MASTER", "Configurations": WANTED}])",
       R"("InstanceGroups": [{"InstanceGroupType": "MASTER", "Configurations": OTHER, "ConfigurationsVersion": 2,
            "LastSuccessfullyAppliedConfigurations": WANTED, "LastSuccessfullyAppliedConfigurationsVersion": 1}])",
       R"("InstanceGroups": [{"InstanceGroupType": "MASTER", "Configurations": WANTED, "ConfigurationsVersion": 0,
            "LastSuccessfullyAppliedConfigurations": [], "LastSuccessfullyAppliedConfigurationsVersion": 0}])",
       R"("InstanceFleets": [{"InstanceFleetType": "TASK", "InstanceTypeSpecifications": [{"Configurations": OTHER}]},
            {"InstanceFleetType": "MASTER",
             "InstanceTypeSpecifications": [{"Configurations": WANTED}, {"Configurations": WANTED}]}])",
       R"("Instances": {"MasterInstanceGroup": {"Configurations": WANTED},
                         "CoreInstanceGroup": {"Configurations": OTHER}})"}) {
    const std::string cluster = std::string(R"({"Cluster": {"Configurations": LAUNCH, )") + groups + "}}";
    EXPECT_EQ(figures_of(filled(cluster, as_emr)), expected) << groups;
  }
  EXPECT_THAT(
      run({"check", "-"}, filled(R"([{"Configurations": WANTED}, {"Configurations": OTHER}])", as_emr)).err,
      HasSubstr("a second, different list"));
}

TEST(Forms, ABlueprintIsReadWholeWithTheResourceManagersHostGroup) {
  const std::string blueprint = filled(R"({"configurations": [
      {"yarn-site": {"properties_attributes": {"final": {"yarn.scheduler.maximum-allocation-mb": "true"}},
                     "properties": {"yarn.scheduler.maximum-allocation-mb": "65536",
                                    "yarn.scheduler.capacity.root.etl.capacity": "5"}}},
      {"capacity-scheduler": LAUNCH}],
    "host_groups": [
      {"components": [{"name": "NODEMANAGER"}], "configurations": [{"capacity-scheduler": OTHER}]},
      {"components": [{"name": "RESOURCEMANAGER"}],
       "configurations": [{"capacity-scheduler": {"properties": WANTED}}]}]})",
                                       as_object);
  const ScratchFolder folder;
  folder.write("capacity-scheduler.xml", scheduler_xml(with(kTwoQueues, shares("30", "70"))));
  folder.write("yarn-site.xml", site_xml({{"yarn.scheduler.maximum-allocation-mb", "65536"}}));
  const std::string shown =
      run({"show", folder.path(), "--nodes", "7x100Gi/30", "--acls", "--format", "json"}).out;
  for (const std::string& text : {blueprint, replace_all(blueprint, "\n", "")}) {
    EXPECT_THAT(shown, testing::AllOf(HasSubstr(figures_of(text)), HasSubstr("65536")));
    EXPECT_THAT(run({"export", "-"}, text).out, HasSubstr("<value>70</value>"));
    EXPECT_EQ(run({"check", "-", "--strict"}, text).status, 0);
  }
  EXPECT_THAT(run({"check", "-"}, replace_all(blueprint, "NODEMANAGER", "RESOURCEMANAGER")).err,
              HasSubstr("a second host group with a ResourceManager"));
}

TEST(Forms, AmbarisSectionMayHoldItsLinesInOneString) {
  const std::string lines = each_key(kTwoQueues, "KEY=VALUE", "\\n");
  EXPECT_EQ(figures_of(R"({"capacity-scheduler": {"properties": {"capacity-scheduler": ")" + lines + "\"}}}"),
            figures_of(scheduler_xml(kTwoQueues)));
}

TEST(Forms, OfAmbarisVersionsTheCurrentIsRead) {
  const std::string reply = filled(R"({"items": [
      {"is_current": false, "configurations": [{"type": "capacity-scheduler", "properties": OTHER}]},
      {"is_current": true, "group_name": "Default",
       "configurations": [{"type": "capacity-scheduler", "properties": LAUNCH}]}]})",
                                   as_object);
  EXPECT_EQ(figures_of(reply), figures_of(scheduler_xml(kTwoQueues)));
  EXPECT_THAT(run({"check", "-"}, replace_all(reply, "false", "true")).err, HasSubstr("a second, different"));
}

TEST(Forms, PastedPropertiesNeedABase) {
  const Keys pasted{{"root.default.capacity", "50"}, {"root.etl.capacity", "50"}};
  const std::string fragment = "<?xml version=\"1.0\"?>\n" +
                               each_key(pasted, "<property><name>KEY</name><value>VALUE</value></property>");
  const Outcome alone = run({"check", "-"}, fragment);
  EXPECT_EQ(alone.status, 1);
  EXPECT_THAT(alone.out, HasSubstr("add --base CONF"));
  const ScratchFolder folder;
  folder.write("capacity-scheduler.xml", scheduler_xml(kTwoQueues));
  EXPECT_EQ(figures_of(fragment, {"--base", folder.path()}),
            figures_of(scheduler_xml(with(kTwoQueues, pasted))));
  EXPECT_THAT(run({"check", "-", "--base", folder.path()}, replace_all(fragment, ">50<", ">5o<")).out,
              HasSubstr("(standard input):3: error"));
}

TEST(Forms, OtherFilesAreNamed) {
  const Keys samples{
      {"<allocations><queue name='a'/></allocations>", "Fair Scheduler allocation file"},
      {"# a map\napiVersion: v1\nkind: ConfigMap\ndata:\n  yarn.scheduler.capacity.root.queues=a",
       "Kubernetes manifest holds no"},
      {"Resources:\n  C:\n    Type: AWS::EMR::Cluster\n", "CloudFormation"},
      {R"({"scheduler": {"schedulerInfo": {"capacity": NaN}}})", "reply of /ws/v1/cluster/scheduler,"},
      {"```json\n{}\n```", "Markdown code fence"},
      {"<nodes/>", "reply of /ws/v1/cluster/nodes"},
      {"<!DOCTYPE html><html><body>Sign in<br></body></html>", "web page"},
      {R"([{"Classification": "spark"}])", "holds no Capacity Scheduler settings"},
      {site_xml({{"yarn.resource-types", "gpu"}}), "a resource-types.xml"}};
  for (const auto& [text, name] : samples) {
    const Outcome outcome = run({"check", "-"}, text);
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(name), HasSubstr("fix: ")));
  }
}

TEST(Forms, AFoldersFileIsJudgedAsHadoopWouldReadIt) {
  const ScratchFolder folder;
  folder.write("capacity-scheduler.xml", each_key(kTwoQueues, "KEY=VALUE"));
  EXPECT_EQ(run({"check", folder.path()}).status, 1);
  folder.write("capacity-scheduler.xml", "<allocations/>");
  EXPECT_THAT(run({"check", folder.path()}).out,
              testing::AllOf(HasSubstr("Fair Scheduler"), HasSubstr("Rejected")));
}

TEST(Forms, ExportWritesWhatReadsTheSameAgain) {
  const Keys keys = with(kTwoQueues, {{"root.etl.acl_submit_applications", " r&d,<é>"}});
  const std::string xml = run({"export", "-"}, scheduler_xml(keys)).out;
  EXPECT_THAT(xml, HasSubstr("<value> r&amp;d,&lt;é&gt;</value>"));
  EXPECT_EQ(run({"export", "-"}, xml).out, xml);
  EXPECT_EQ(run({"export", "-"}, in_every_form(keys).front()).out, xml);
  EXPECT_EQ(run({"export", "-"}, "<configuration>").out, "");
}

TEST(SavedNodes, AreACluster) {
  const ScratchFolder folder;
  const std::string nodes = folder.write("nodes.json", R"({"nodes": {"node": [
      {"id": "a:1", "rack": "/r1", "state": "RUNNING", "totalResource": {"memory": 8192, "vCores": 8}},
      {"id": "b:1", "rack": "/r2", "state": "RUNNING", "nodeLabels": ["gpu"], "usedMemoryMB": 1024, "availMemoryMB": 3072,
       "usedVirtualCores": 1, "availableVirtualCores": 1},
      {"id": "c:1", "state": "DECOMMISSIONING", "usedResource": {"memory": 2048, "vCores": 1}, "totalResource": {"memory": 2048, "vCores": 1}},
      {"id": "d:1", "state": "LOST"}]}})");
  const std::string xml = scheduler_xml(kTwoQueues);
  const Outcome shown = run({"show", "-", "--cluster", nodes}, xml);
  EXPECT_THAT(shown.out, testing::AllOf(HasSubstr("without a label: 10 GiB, 9 vcores"),
                                        HasSubstr("Label gpu: 4 GiB, 2 vcores")));
  EXPECT_THAT(run({"show", "-", "--cluster", nodes, "--without", "a"}, xml).out,
              HasSubstr("without a label: 2 GiB"));

  const std::string labels =
      folder.write("labels.json", R"({"nodeLabelInfo": {"name": "gpu", "exclusivity": "false"}})");
  const std::string workload = folder.write(
      "work.json",
      R"({"apps": [{"name": "x", "requests": [{"count": 50, "resources": {"memory-mb": 1024, "vcores": 1}}]}]})");
  const std::vector<std::string> simulate{"simulate",   "-",      "--cluster", nodes,
                                          "--workload", workload, "--format",  "json"};
  std::vector<std::string> shared = simulate;
  shared.insert(shared.end(), {"--labels", labels});
  EXPECT_THAT(run(simulate, xml).out, testing::Not(HasSubstr("\"b\"")));
  EXPECT_THAT(run(shared, xml).out, HasSubstr("\"b\""));
  EXPECT_THAT(run({"show", "-", "--cluster", labels}, xml).err,
              HasSubstr("this is a reply of /ws/v1/cluster/get-node-labels"));
}

}  // namespace
}  // namespace capsched::test
