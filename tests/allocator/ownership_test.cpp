// Nobody but its owner can write a part of a record, and a trial leaves no trace.
#include <gmock/gmock.h>

#include "allocator/coordinator.hpp"

namespace capsched::alloc {
namespace {

template <class Part>
concept OpenToAll = requires(const Part& part) {
  part.edit();
};
template <class Reached>
concept ReadOnly = std::is_const_v<std::remove_reference_t<Reached>>;

static_assert(!OpenToAll<decltype(Node::usage)> && !OpenToAll<decltype(Ask::counts)>);
// Following pointers from a const record never leads to one that can be written.
static_assert(ReadOnly<decltype(*std::declval<const Container&>().node)> &&
              ReadOnly<decltype(*std::declval<const Ask&>().home->user->leaf->parent)> &&
              ReadOnly<decltype(*std::declval<const Partition&>().queues.front())> &&
              ReadOnly<decltype(*std::declval<const SchedulerState&>().nodes().front())> &&
              ReadOnly<decltype(std::declval<SchedulerState&>().containers()[0])>);

TEST(Trial, MovesUsageOnlyWhileItLives) {
  Coordinator coordinator({});
  const SchedulerState& state = coordinator.state();
  coordinator.set_queues(std::vector<QueueSpec>{{"root"}});
  coordinator.set_node(NodeId{0}, {.name = "n", .capacity = {8192, 8}});
  coordinator.set_app(AppId{1}, {.user = "u"});
  const App& app = *state.find(AppId{1});
  coordinator.set_ask(app, {}, {.size = {1024, 1}, .count = 1});
  const Slot running = state.containers().find(coordinator.adopt({AppId{1}, {}, NodeId{0}, {4096, 1}}));
  const Ask& ask = app.asks.begin()->second;
  const Node& node = *state.find(NodeId{0});
  const auto usage = [&] {
    return std::array{node.used()[kMemory], ask.user().used()[kMemory], ask.leaf().used()[kMemory]};
  };

  Events events(coordinator);
  Ledger ledger(state, events);
  {
    Trial outer = Trials(ledger).begin();
    outer.evict(running);
    EXPECT_THAT(usage(), testing::Each(0));
    {
      Trial inner = Trials(ledger).begin();
      inner.place(ask, node);
      EXPECT_THAT(usage(), testing::Each(1024));
    }
    EXPECT_THAT(usage(), testing::Each(0));
    EXPECT_TRUE(outer.is_evicted(running));
  }
  EXPECT_THAT(usage(), testing::Each(4096));
  EXPECT_THAT(coordinator.audit(), testing::IsEmpty());
}

}  // namespace
}  // namespace capsched::alloc
