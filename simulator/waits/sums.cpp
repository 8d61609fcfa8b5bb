#include "simulator/waits/sums.hpp"

#include <algorithm>
#include <utility>

namespace capsched::sim {
namespace {

/// One entry for each cause, the longest first.
void consolidate(std::vector<Waited>& waited) {
  std::ranges::sort(waited, {}, &Waited::cause);
  std::size_t kept = 0;
  for (const Waited& next : waited) {
    if (kept == 0 || waited[kept - 1].cause != next.cause) {
      waited[kept++] = next;
    } else {
      // Many applications may each wait until the end of time.
      waited[kept - 1].time = std::min(waited[kept - 1].time + next.time, kEndOfTime);
    }
  }
  waited.resize(kept);
  std::ranges::sort(waited, {}, [](const Waited& one) { return std::pair(-one.time, one.cause); });
}

std::size_t nearest_queue(const QueueTree& tree, std::string path) {
  while (!tree.by_path.contains(path)) path.erase(path.rfind('.'));
  return index_of(tree.by_path.at(path));
}

template <class Item>
void add_all(std::vector<Item>& to, const std::vector<Item>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

void add_up_waiting(Outcome& outcome, const QueueTree& tree) {
  std::vector<std::vector<Millis>> waits(outcome.queues.size());
  std::vector<std::vector<Millis>> turnarounds(outcome.queues.size());
  for (AppOutcome& app : outcome.apps) {
    if (app.queue.empty()) continue;
    for (const WaitSpell& spell : app.spells) {
      const auto known = std::ranges::find(app.waited, spell.cause, &Waited::cause);
      (known != app.waited.end() ? *known : app.waited.emplace_back(Waited{spell.cause})).time +=
          spell.to - spell.from;
    }
    consolidate(app.waited);
    const std::size_t at = nearest_queue(tree, app.queue);
    ++outcome.queues[at].apps;
    add_all(outcome.queues[at].waited, app.waited);
    if (const std::optional<Millis> wait = app.wait()) waits[at].push_back(*wait);
    if (const std::optional<Millis> turnaround = app.turnaround()) turnarounds[at].push_back(*turnaround);
  }
  // Children come after their parents, so each is complete when it is added to its parent.
  for (std::size_t at = outcome.queues.size(); at-- > 0;) {
    QueueOutcome& queue = outcome.queues[at];
    consolidate(queue.waited);
    if (at != index_of(kRootQueue)) {
      const std::size_t parent = index_of(tree.queues[at].parent);
      outcome.queues[parent].apps += queue.apps;
      add_all(outcome.queues[parent].waited, queue.waited);
      add_all(waits[parent], waits[at]);
      add_all(turnarounds[parent], turnarounds[at]);
    }
    queue.wait = spread_of(std::move(waits[at]));
    queue.turnaround = spread_of(std::move(turnarounds[at]));
  }
}

}  // namespace capsched::sim
