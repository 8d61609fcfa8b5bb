#include "engine/placement/access.hpp"

namespace capsched {
namespace {

Acl read_acl(const KeyReader& keys, Key key, bool of_root) {
  const Value value = keys.value(key);
  if (!value) return {.everyone = of_root};
  Acl made = parse_acl(value.text);
  made.source = value.source;
  return made;
}

}  // namespace

std::vector<Grant> own_grants(const Queue& queue, Right right) {
  std::vector<Grant> grants;
  if (right == Right::kSubmit && !queue.acls.submit.is_empty())
    grants.push_back({&queue, Key::kSubmitAcl, &queue.acls.submit});
  if (!queue.acls.administer.is_empty())
    grants.push_back({&queue, Key::kAdministerAcl, &queue.acls.administer});
  return grants;
}

std::vector<Grant> grants_of(const QueueTree& tree, QueueId queue, Right right) {
  std::vector<Grant> grants;
  for (;; queue = tree[queue].parent) {
    for (const Grant& grant : own_grants(tree[queue], right)) grants.push_back(grant);
    if (tree[queue].is_root()) return grants;
  }
}

Acl effective_acl(const QueueTree& tree, QueueId queue, Right right) {
  Acl all;
  for (const Grant& grant : grants_of(tree, queue, right)) all.merge(*grant.acl);
  return all;
}

void read_queue_acls(Queue& queue, const KeyReader& keys, const SchedulerSettings& settings) {
  queue.acls.submit = read_acl(keys, Key::kSubmitAcl, queue.is_root());
  queue.acls.administer = read_acl(keys, Key::kAdministerAcl, queue.is_root());
  if (!queue.takes_applications()) return;
  if (const Value value = keys.value(Key::kPriorityAcl))
    queue.acls.priorities = parse_priority_acls(keys, value, settings.max_app_priority);
}

}  // namespace capsched
