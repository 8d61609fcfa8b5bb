#include "config/gaps.hpp"
#include "engine/placement/access.hpp"
#include "render/derivation.hpp"
#include "render/json/json.hpp"

namespace capsched::render {
namespace {

void write_names(JsonWriter& json, const Acl& acl) {
  write_array(json.field("everyone", acl.everyone).key("users"), acl.users);
  write_array(json.key("groups"), acl.groups);
}

void write_right(JsonWriter& json, const QueueTree& tree, QueueId id, Right right) {
  write_names(json.begin_object(), effective_acl(tree, id, right));
  write_objects(json, "from", grants_of(tree, id, right), [&](const Grant& grant) {
    json.field("queue", grant.queue->path).field("key", grant.queue->key(name_of(grant.key)));
    if (const Property* source = grant.acl->source)
      json.field("file", source->file).field("line", source->line);
    write_names(json, *grant.acl);
  });
  json.end_object();
}

void write_acls(JsonWriter& json, const QueueTree& tree, const std::vector<commands::AclListing>& acls) {
  if (!lacks_site(*tree.configuration)) json.field("aclsEnabled", tree.placement.acls_enabled);
  write_objects(json, "acls", acls, [&](const commands::AclListing& listing) {
    json.field("path", tree[listing.queue].path);
    write_right(json.key("submit"), tree, listing.queue, Right::kSubmit);
    write_right(json.key("administer"), tree, listing.queue, Right::kAdminister);
    write_objects(json, "priorities", listing.priorities, [&](const PriorityAcl& acl) {
      write_names(json.field("max", acl.max_priority), acl.who);
      if (acl.default_priority) json.field("default", *acl.default_priority);
    });
  });
}

void write_derivation(JsonWriter& json, const std::vector<Explanation>& explanations) {
  write_objects(json, "derivation", explanations, [&](const Explanation& explanation) {
    if (explanation.label) json.field("label", *explanation.label);
    write_array(json.field("figure", explanation.figure).field("value", explanation.value).key("steps"),
                explanation.steps);
  });
}

}  // namespace

void write_fields(JsonWriter& json, const commands::ShowResult& result, const Style& /*style*/) {
  const Checked& checked = result.checked;
  if (!checked.accepted()) return;
  write_queues(json, checked);
  if (!checked.tree.settings.tier_names.empty())
    write_array(json.key("tierNames"), checked.tree.settings.tier_names);
  if (!result.acls.empty()) write_acls(json, checked.tree, result.acls);
  if (result.queue) write_derivation(json, explain_queue(checked, *result.queue));
}

}  // namespace capsched::render
