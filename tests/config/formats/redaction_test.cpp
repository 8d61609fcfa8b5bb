#include "config/formats/redaction.hpp"

#include <gmock/gmock.h>

namespace capsched::formats {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(FormRedaction, ShowsTheSchedulersValuesAndNoOthers) {
  for (const char* text : {
           "yarn.scheduler.capacity.root.queues=etl\ndb.password=hunter2\n# hunter2\nhunter2",
           R"({"yarn.scheduler.capacity.root.queues": "etl", "db.password": "hunter2"})",
           R"([{"value": "etl", "name": "yarn.scheduler.capacity.root.queues"},
               {"value": "hunter2", "name": "db.password"}])",
       }) {
    EXPECT_THAT(redact(text), testing::AllOf(HasSubstr("etl"), Not(HasSubstr("hunter2")))) << text;
  }
}

TEST(FormRedaction, HidesAValueWhoseKeyIsInDoubt) {
  for (const char* text : {
           R"({"name": "db.password", "value": "hunter2", "name": "yarn.scheduler.capacity.root.queues"})",
           R"({"yarn.scheduler.capacity.root.queues": "etl" "hunter2"})",
           R"({"db.password": "hunter2)",
       }) {
    EXPECT_THAT(redact(text), Not(HasSubstr("hunter2"))) << text;
  }
}

TEST(FormRedaction, LeavesAClusterFileWhole) {
  const std::string cluster = R"({"nodes": [{"name": "g1", "resources": {"yarn.io/gpu": 8}}]})";
  EXPECT_EQ(redact(cluster), cluster);
}

}  // namespace
}  // namespace capsched::formats
