// In the recorded cluster, root.a is guaranteed 4 GiB. Alice's application holds 5 GiB there, and carol's has
// no AM yet.
#include "rest/why.hpp"

#include <gmock/gmock.h>

#include "labels/rest_replies.hpp"
#include "rest/live_tree.hpp"
#include "tests/input_errors.hpp"
#include "tests/rest/fake_cluster.hpp"

namespace capsched::rest {
namespace {

Verdict why_recorded(const std::string& list, std::size_t position) {
  FakeCluster cluster;
  cluster.serve("/ws/v1/cluster/scheduler", recorded("scheduler.json"));
  cluster.serve("/ws/v1/cluster/nodes", recorded("nodes.json"));
  cluster.serve("/ws/v1/cluster/apps", recorded(list));
  Manager manager = cluster.connect();
  const QueueTree tree =
      live_start_up(manager, live_settings(manager, HadoopVersion::k35, {}, {}), HadoopVersion::k35).tree;
  return why(listed_in(manager.applications().root(), "apps", "app").at(position),
             live_queues(manager.scheduler()), tree,
             read_nodes_reply(manager.get("/ws/v1/cluster/nodes").root(), tree.settings.types));
}

TEST(RestWhy, NamesTheUserLimitAndItsKey) {
  const Verdict verdict = why_recorded("apps-admin.json", 0);
  ASSERT_EQ(verdict.waiting.size(), 1);
  EXPECT_EQ(verdict.waiting[0].containers, 16);
  EXPECT_EQ(verdict.waiting[0].reason.code, "USER_LIMIT");
  EXPECT_EQ(verdict.waiting[0].reason.key, "yarn.scheduler.capacity.root.a.user-limit-factor");
}

TEST(RestWhy, NamesTheAmLimit) {
  const Verdict verdict = why_recorded("apps-admin.json", 1);
  ASSERT_EQ(verdict.waiting.size(), 1);
  EXPECT_TRUE(verdict.waiting[0].is_am);
  EXPECT_EQ(verdict.waiting[0].reason.code, "MASTER_LIMIT");
}

TEST(RestWhy, RefusesAnApplicationThatAclsHide) {
  EXPECT_THAT(input_error_of([] { why_recorded("apps-anonymous.json", 0); }),
              testing::HasSubstr("APPLICATIONS_HIDDEN"));
}

}  // namespace
}  // namespace capsched::rest
