#include "cli/acl_output.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "cli/text_output.hpp"
#include "config/gaps.hpp"
#include "engine/placement/access.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched::cli {
namespace {

template <class Visit>
void visit_branch(const QueueTree& tree, QueueId top, const Visit& visit) {
  if (tree[top].shadowed) return;
  visit(top);
  for (const QueueId child : tree[top].children) visit_branch(tree, child, visit);
}

/// Once a list admits everyone, the narrower ones say nothing.
std::vector<Grant> telling_grants(const QueueTree& tree, QueueId id, Right right) {
  std::vector<Grant> grants = grants_of(tree, id, right);
  if (effective_acl(tree, id, right).everyone)
    std::erase_if(grants, [](const Grant& grant) { return !grant.acl->everyone; });
  return grants;
}

/// The tree's are cut to the cluster's highest priority, which only the site gives.
std::vector<PriorityAcl> priorities_of(const QueueTree& tree, QueueId id, const MonitorReader& reader) {
  if (tree[id].acls.priorities.empty() || !lacks_site(*tree.configuration)) return tree[id].acls.priorities;
  const KeyReader keys = reader.of(tree[id]);
  return parse_priority_acls(keys, keys.value(Key::kPriorityAcl), std::numeric_limits<int>::max());
}

std::string origin(const Grant& grant) {
  const Property* source = grant.acl->source;
  return fmt::format("{} of {}, {}", name_of(grant.key), grant.queue->path,
                     source == nullptr   ? "by default"
                     : source->line == 0 ? "as it runs"
                                         : fmt::format("line {}", source->line));
}

void add_right(Table& table, const QueueTree& tree, QueueId id, Right right) {
  std::string queue = right == Right::kSubmit ? tree[id].path : "";
  std::string verb = right == Right::kSubmit ? "submit" : "administer";
  const std::vector<Grant> grants = telling_grants(tree, id, right);
  if (grants.empty()) table.add_row({queue, verb, "nobody"});
  for (const Grant& grant : grants)
    table.add_row({std::exchange(queue, ""), std::exchange(verb, ""), grant.acl->describe(), origin(grant)});
}

void write_names(JsonWriter& json, const Acl& acl) {
  json.field("everyone", acl.everyone).key("users").begin_array();
  for (const std::string& user : acl.users) json.value(user);
  json.end_array().key("groups").begin_array();
  for (const std::string& group : acl.groups) json.value(group);
  json.end_array();
}

void write_right(JsonWriter& json, const QueueTree& tree, QueueId id, Right right) {
  write_names(json.begin_object(), effective_acl(tree, id, right));
  json.key("from").begin_array();
  for (const Grant& grant : grants_of(tree, id, right)) {
    json.begin_object().field("queue", grant.queue->path).field("key", grant.queue->key(name_of(grant.key)));
    if (const Property* source = grant.acl->source)
      json.field("file", source->file).field("line", source->line);
    write_names(json, *grant.acl);
    json.end_object();
  }
  json.end_array().end_object();
}

}  // namespace

void print_acls(const QueueTree& tree, QueueId focus) {
  if (lacks_site(*tree.configuration)) {
    print_line("yarn.acl.enable is unknown, as is the cluster's highest priority. With it on:");
    print_line();
  } else if (!tree.placement.acls_enabled) {
    print_line("yarn.acl.enable is off, so everyone may do everything. With it on in yarn-site.xml:");
    print_line();
  }
  const MonitorReader reader(tree);
  Table table;
  for (const char* heading : {"QUEUE", "MAY", "WHO", "FROM"}) table.add_column(heading, Table::Align::kLeft);
  visit_branch(tree, focus, [&](QueueId id) {
    add_right(table, tree, id, Right::kSubmit);
    add_right(table, tree, id, Right::kAdminister);
    for (const PriorityAcl& acl : priorities_of(tree, id, reader)) {
      table.add_row({"", fmt::format("use priority {}", acl.max_priority), acl.who.describe(),
                     origin({&tree[id], Key::kPriorityAcl, &acl.who})});
    }
  });
  table.print();
  print_line();
}

void write_acls(JsonWriter& json, const QueueTree& tree, QueueId focus) {
  if (!lacks_site(*tree.configuration)) json.field("aclsEnabled", tree.placement.acls_enabled);
  json.key("acls").begin_array();
  const MonitorReader reader(tree);
  visit_branch(tree, focus, [&](QueueId id) {
    json.begin_object().field("path", tree[id].path);
    write_right(json.key("submit"), tree, id, Right::kSubmit);
    write_right(json.key("administer"), tree, id, Right::kAdminister);
    json.key("priorities").begin_array();
    for (const PriorityAcl& acl : priorities_of(tree, id, reader)) {
      write_names(json.begin_object().field("max", acl.max_priority), acl.who);
      if (acl.default_priority) json.field("default", *acl.default_priority);
      json.end_object();
    }
    json.end_array().end_object();
  });
  json.end_array();
}

}  // namespace capsched::cli
