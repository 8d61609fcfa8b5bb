// A resource manager in miniature: two queues with guarantees of 1:3 compete for four nodes.
#include <capsched/allocator.hpp>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace {

using namespace capsched;

// A failed call has changed nothing, so a real host would log it and carry on.
template <class T>
void check(const Result<T>& result) {
  if (result) return;
  std::cerr << result.error().message << '\n';
  std::exit(EXIT_FAILURE);
}

void describe_cluster(Allocator& allocator) {
  for (std::size_t node = 0; node < 4; ++node) {
    check(
        allocator.set_node(id_at<NodeId>(node), {.name = "n" + std::to_string(node), .capacity = {8192, 8}}));
  }
  const std::vector<QueueSpec> queues{{.path = "root"},
                                      {.path = "root.small", .user_limit_factor = -1},
                                      {.path = "root.large", .user_limit_factor = -1}};
  const Resources total = allocator.label_total(kNoLabel);
  const std::vector<QueueLimits> limits{{total, total}, {{8192, 8}, total}, {{24576, 24}, total}};
  check(allocator.set_queues(queues));
  check(allocator.set_limits(kNoLabel, limits));
}

void submit(Allocator& allocator, AppId app, QueueId queue) {
  check(allocator.set_app(app, {.queue = queue, .user = "alice"}));
  check(allocator.set_ask(app, {}, {.size = {1024, 1}, .count = 100}));
}

}  // namespace

int main() {
  Result<Allocator> allocator = Allocator::create({.calculator = Calculator::kDominant});
  check(allocator);
  describe_cluster(*allocator);
  submit(*allocator, AppId{1}, QueueId{1});
  submit(*allocator, AppId{2}, QueueId{2});

  const Millis now = 0;
  do {
    for (const Proposal& proposal : allocator->decide(now, 256)) {
      // Start proposal.containers here, or call reject() if they cannot start.
      check(allocator->confirm(proposal.id));
    }
  } while (allocator->next_wake_up() == now);

  const Amount small = allocator->queue_usage(QueueId{1}, kNoLabel)[kVcores];
  const Amount large = allocator->queue_usage(QueueId{2}, kNoLabel)[kVcores];
  std::cout << "root.small holds " << small << " vcores and root.large " << large << '\n';
  return small == 8 && large == 24 ? EXIT_SUCCESS : EXIT_FAILURE;
}
