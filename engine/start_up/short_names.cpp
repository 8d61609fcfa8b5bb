#include "engine/start_up/short_names.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

void report_taken_name(const Queue& leaf, const Queue& holder, const KeyReader& scheduler) {
  const std::string rule =
      fmt::format("and in Hadoop {} the names of leaves must differ", name_of(scheduler.version()));
  const bool is_repeat = leaf.path == holder.path;
  Diagnostic& made =
      scheduler.for_queue(leaf.keys, leaf.path)
          .report(
              Severity::kError, code::kLeafNameTaken, leaf.declaration->where(),
              is_repeat ? fmt::format("{} is listed twice, {}", leaf.path, rule)
                        : fmt::format("{} has the name of {}, {}", leaf.path, holder.path, rule),
              is_repeat ? "list it once" : "rename one of the two; from Hadoop 3.3, only paths must differ");
  made.gist = "has the name of an earlier leaf, " + rule;
}

/// Hadoop builds a parent after its children, and each queue takes its name from any earlier holder.
void give_out_below(QueueTree& tree, QueueId parent, const KeyReader& scheduler) {
  for (const QueueId id : tree[parent].children) {
    give_out_below(tree, id, scheduler);
    const Queue& queue = tree[id];
    std::vector<QueueId>& holder = tree.by_name[queue.name];
    if (queue.is_leaf() && tree[parent].kind != QueueKind::kPlan && !holder.empty() &&
        tree[holder[0]].is_leaf())
      report_taken_name(queue, tree[holder[0]], scheduler);
    holder = {id};
  }
}

}  // namespace

void give_out_names(QueueTree& tree, const KeyReader& scheduler) {
  give_out_below(tree, kRootQueue, scheduler);
  tree.by_name.erase("root");
  for (Queue& queue : tree.queues) {
    if (tree.has_lost_name(queue)) queue.acls = {};
  }
}

}  // namespace capsched
