#include "config/formats/other_files.hpp"

#include <gmock/gmock.h>

namespace capsched::formats {
namespace {

std::string kind_of_file(std::string_view text) { return identify(text).value_or(Identity{"unknown"}).what; }

TEST(OtherFiles, AreNamedByTheirContent) {
  EXPECT_EQ(kind_of_file("<?xml version='1.0'?><!-- <a> --><allocations/>"),
            "a Fair Scheduler allocation file");
  EXPECT_EQ(kind_of_file("<!DOCTYPE html><HTML>"), "a web page, perhaps of a login or an error");
  EXPECT_EQ(kind_of_file("<configuration>fs.defaultFS</configuration>"), "a core-site.xml, with no queues");
  EXPECT_EQ(kind_of_file("apiVersion: v1\nkind: ConfigMap\n"), "YAML");
  EXPECT_EQ(kind_of_file("HTTP/1.1 200 OK\r\n\r\n{}"), "a reply that was saved with its HTTP headers");
}

TEST(OtherFiles, AClusterFileIsToldFromAReplyOfNodes) {
  EXPECT_EQ(kind_of_file(R"({"nodes": []})"), "a cluster file");
  EXPECT_EQ(kind_of_file(R"({"nodes": {"node": []}})"), "a reply of /ws/v1/cluster/nodes");
}

TEST(OtherFiles, SchedulerSettingsAndBrokenFilesAreNotNamed) {
  for (const char* text :
       {"<configuration>fs.defaultFS yarn.scheduler.capacity.root.queues</configuration>",
        "yarn.scheduler.capacity.queue-mappings=u:ann: a", "{\"nodes\": ", "<!-- open", ""})
    EXPECT_EQ(kind_of_file(text), "unknown") << text;
}

}  // namespace
}  // namespace capsched::formats
