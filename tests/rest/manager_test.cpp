#include "rest/manager.hpp"

#include <gmock/gmock.h>

#include "tests/input_errors.hpp"
#include "tests/rest/fake_cluster.hpp"

namespace capsched::rest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The error of connecting to a server that gives this reply.
std::string error_for(Reply reply) {
  FakeCluster cluster;
  cluster.replies["http://rm/ws/v1/cluster/scheduler"] = std::move(reply);
  return input_error_of([&] { cluster.connect(); });
}

TEST(RestManager, AsksForEachPathOnceEvenIfItIsRefused) {
  FakeCluster cluster;
  Manager manager = cluster.connect();
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(manager.release(), "3.5.0");
    EXPECT_EQ(manager.find("/conf"), nullptr);
  }
  EXPECT_THAT(cluster.requests, ElementsAre("http://rm/ws/v1/cluster/scheduler",
                                            "http://rm/ws/v1/cluster/info", "http://rm/conf"));
}

TEST(RestManager, StaysWithTheActiveOneAfterAStandbysRedirect) {
  FakeCluster cluster;
  cluster.replies["http://standby/ws/v1/cluster/scheduler"] =
      cluster.replies["http://rm/ws/v1/cluster/scheduler"];
  Manager manager = cluster.connect("http://standby");
  EXPECT_EQ(manager.url(), "http://rm");
  EXPECT_EQ(manager.release(), "3.5.0");
}

TEST(RestManager, SendsTheUserNameAlwaysAndTheFilterOnlyForApplications) {
  FakeCluster cluster;
  cluster.serve("/ws/v1/cluster/scheduler?user.name=ann",
                cluster.replies["http://rm/ws/v1/cluster/scheduler"].body);
  cluster.serve("/ws/v1/cluster/apps?queue=a&user.name=ann", R"({"apps": null})");
  Manager manager = cluster.connect("http://rm/ws/v1/cluster/apps?user.name=ann&queue=a");
  EXPECT_TRUE(manager.applications().root().find("apps"));
}

TEST(RestManager, ARefusalSaysWhatToDo) {
  EXPECT_THAT(error_for({.status = 401, .wants_kerberos = true}), HasSubstr("run kinit"));
  EXPECT_THAT(error_for({403}), HasSubstr("add ?user.name=NAME"));
  EXPECT_THAT(error_for({503, "Can not find any active RM."}), HasSubstr("is a standby"));
  EXPECT_THAT(error_for({500, R"({"RemoteException": {"message": "out of order"}})"}),
              HasSubstr("HTTP 500: \"out of order\" (see the ResourceManager's log)"));
}

TEST(RestManager, RefusesWhatIsNoCapacityScheduler) {
  EXPECT_THAT(error_for({200, "<html>Sign in</html>"}), HasSubstr("a web page or XML, not JSON"));
  EXPECT_THAT(error_for({200, R"({"scheduler": {"schedulerInfo": {"type": "fairScheduler"}}})"}),
              HasSubstr("yarn fs2cs"));
  for (const char* body : {"", "{}", "[]", R"({"scheduler": {"schedu)"})
    EXPECT_THAT(error_for({200, body}), HasSubstr("BAD_INPUT")) << body;
}

}  // namespace
}  // namespace capsched::rest
