#include "commands/show.hpp"

#include <limits>

#include "commands/inputs.hpp"
#include "config/gaps.hpp"
#include "engine/placement/targets.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched::commands {
namespace {

QueueId find_queue(const QueueTree& tree, const std::string& name) {
  if (const std::optional<QueueId> found = tree.find(name)) return *found;
  const Obstacle why = not_found(tree, name);
  refuse_request("--queue: " + why.cause, why.fix);
}

/// The tree's are cut to the cluster's highest priority, which only the site gives.
std::vector<PriorityAcl> priorities_of(const QueueTree& tree, QueueId id, const MonitorReader& reader) {
  if (tree[id].acls.priorities.empty() || !lacks_site(*tree.configuration)) return tree[id].acls.priorities;
  const KeyReader keys = reader.of(tree[id]);
  return parse_priority_acls(keys, keys.value(Key::kPriorityAcl), std::numeric_limits<int>::max());
}

void list_acls(const QueueTree& tree, QueueId top, const MonitorReader& reader,
               std::vector<AclListing>& acls) {
  if (tree[top].shadowed) return;
  acls.push_back({top, priorities_of(tree, top, reader)});
  for (const QueueId child : tree[top].children) list_acls(tree, child, reader, acls);
}

}  // namespace

ShowResult run_show(const ShowRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session);
  ShowResult result{.checked = inputs.load()};
  result.verdict = inputs.verdict_on(result.checked.diagnostics);
  if (!result.checked.accepted()) return result;
  const QueueTree& tree = result.checked.tree;
  if (!request.queue.empty()) result.queue = find_queue(tree, request.queue);
  if (request.acls) list_acls(tree, result.queue.value_or(kRootQueue), MonitorReader(tree), result.acls);
  return result;
}

}  // namespace capsched::commands
