#include <gmock/gmock.h>

#include "labels/cluster_input.hpp"
#include "tests/input_errors.hpp"

namespace capsched {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

ResourceTypes with_gpus() {
  ResourceTypes types;
  types.add({"yarn.io/gpu", "m"});
  return types;
}

Cluster cluster_of(std::string_view json, const Words& nodes = {}, const Words& without = {}) {
  const JsonDocument document(json, "cluster.json");
  return make_cluster(&document, nodes, without, with_gpus());
}

std::string error_of(std::string_view json, const Words& nodes = {}, const Words& without = {}) {
  return input_error_of([&] { return label_totals(cluster_of(json, nodes, without)); });
}

Words names_of(const Cluster& cluster) {
  Words names;
  for (const Node& node : cluster.nodes) names.push_back(node.name);
  return names;
}

constexpr std::string_view kNoNodes = R"({"nodes": []})";
constexpr std::string_view kRacks = R"({"nodes": [
  {"name": "a", "rack": "/s1/r1", "resources": {"memory-mb": 1024, "vcores": 1}},
  {"name": "b", "rack": "/s1-b/r1", "resources": {"memory-mb": 2048, "vcores": 2}},
  {"name": "c", "rack": "s1/r10/", "resources": {"memory-mb": 4096, "vcores": 4}}]})";

TEST(Cluster, ReadsLabelsUnitsAndDefaults) {
  const Cluster cluster = cluster_of(R"({"labels": [{"name": "gpu", "exclusive": false}], "nodes": [
    {"count": 2, "resources": {"memory-mb": 1024, "vcores": 4}},
    {"name": "g", "count": 2, "label": "gpu", "resources": {"memory-mb": "2Gi", "vcores": 1, "yarn.io/gpu": 500}},
    {"label": "ssd", "resources": {"memory-mb": 1}}]})");
  EXPECT_THAT(names_of(cluster), ElementsAre("node0", "node1", "g0", "g1", "node4"));
  EXPECT_EQ(cluster.nodes[0].rack, "/default-rack");
  EXPECT_FALSE(cluster.labels[1].exclusive);
  EXPECT_TRUE(cluster.labels[2].exclusive);
  const LabelTotals totals = label_totals(cluster);
  EXPECT_EQ(totals[0].total, (Resources{2048, 8, 0}));
  EXPECT_EQ(totals[1].total, (Resources{4096, 2, 1000}));
  EXPECT_EQ(totals[2].name, "ssd");
}

TEST(Cluster, GeneratedNamesAvoidGivenOnes) {
  EXPECT_THAT(names_of(cluster_of(R"({"nodes": [{"resources": {}}, {"name": "node0", "resources": {}}]})")),
              ElementsAre("node0-2", "node0"));
}

TEST(Cluster, OnlyRunningAndSilentNodesAddUp) {
  const Cluster cluster = cluster_of(R"({"nodes": [
    {"name": "a", "resources": {"memory-mb": 1024, "vcores": 1}},
    {"name": "b", "state": "SILENT", "resources": {"memory-mb": 2048, "vcores": 2}},
    {"name": "c", "state": "DECOMMISSIONING", "resources": {"memory-mb": 4096, "vcores": 4}},
    {"name": "d", "state": "unhealthy", "resources": {"memory-mb": 8192, "vcores": 8}}]})");
  EXPECT_EQ(label_totals(cluster)[0].total, (Resources{3072, 3}));
  const Diagnostics left_out = describe_left_out(cluster, with_gpus());
  ASSERT_EQ(left_out.size(), 1);
  EXPECT_EQ(left_out[0].message,
            "3 nodes take no containers: c (DECOMMISSIONING); b (SILENT); d (UNHEALTHY). "
            "The default partition loses 12 GiB, 12 vcores");
  const std::vector<Resources> in_use{{}, {}, {1024, 1}, {}};
  EXPECT_THAT(describe_left_out(cluster, with_gpus(), in_use)[0].message, HasSubstr("11 GiB, 11 vcores"));
}

TEST(Cluster, NodesOptionsStandInForAFile) {
  const LabelTotals totals = label_totals(
      make_cluster(nullptr, {"40x256Gi/64", "box=8x1024/2,yarn.io/gpu=500"}, {"node0"}, with_gpus()));
  EXPECT_EQ(totals[0].total, (Resources{Amount{39} * 262144, Amount{39} * 64}));
  EXPECT_EQ(totals[1].name, "box");
  EXPECT_EQ(totals[1].total, (Resources{8192, 16, 4000}));
}

TEST(Cluster, WithoutTakesWholeDomainsOnly) {
  const auto vcores_without = [](const std::string& part) {
    return label_totals(cluster_of(kRacks, {}, {part}))[0].total[kVcores];
  };
  EXPECT_EQ(vcores_without("b"), 5);
  EXPECT_EQ(vcores_without("/s1/r1"), 6);
  EXPECT_EQ(vcores_without("/s1/"), 2);
  EXPECT_EQ(vcores_without("/"), 0);
  EXPECT_THAT(error_of(kRacks, {}, {"/s1/r"}), HasSubstr("\"/s1/r\" is no node or domain"));
}

TEST(Cluster, NamesWhatIsWrongInAFile) {
  const auto node_error = [](const std::string& fields) {
    return error_of("{\"nodes\": [\n{" + fields + "}]}");
  };
  EXPECT_EQ(node_error(R"("resources": {"memory": 1})"),
            "cluster.json:2: BAD_INPUT: nodes[0].resources.memory is an unknown resource type "
            "(did you mean \"memory-mb\"?)");
  EXPECT_THAT(node_error(R"("resources": {"fpga": 1})"), HasSubstr("add \"fpga\" to yarn.resource-types"));
  EXPECT_THAT(node_error(R"("resources": {"vcores": "500m"})"), HasSubstr("not a whole number"));
  EXPECT_THAT(node_error(R"("resources": {}, "state": "RUNING")"), HasSubstr("did you mean \"RUNNING\""));
  EXPECT_THAT(node_error(R"("resources": {}, "count": 1e12)"), HasSubstr("limit of 200,000 nodes"));
  EXPECT_THAT(node_error(R"("resources": {"vcores": 9223372036854775807}, "count": 2)"),
              HasSubstr(":2: BAD_INPUT: the cluster's total overflows"));
  EXPECT_THAT(node_error(R"("name": "a", "resources": {}}, {"name": "a", "resources": {})"),
              HasSubstr("repeats the node \"a\""));
}

TEST(Cluster, NamesWhatIsWrongInANodesOption) {
  EXPECT_THAT(error_of(kNoNodes, {"40"}), HasSubstr("is not [LABEL=]COUNTxMEMORY/VCORES"));
  EXPECT_THAT(error_of(kNoNodes, {"4x-1/1"}), HasSubstr("negative"));
  EXPECT_THAT(error_of(kNoNodes, {"4x1/1,tpu=1"}), HasSubstr("unknown resource type \"tpu\""));
  EXPECT_THAT(error_of(kNoNodes, {"999999999x1/1"}), HasSubstr("LIMIT_EXCEEDED"));
}

}  // namespace
}  // namespace capsched
