#include <utility>

#include "config/gaps.hpp"
#include "engine/placement/access.hpp"
#include "render/derivation.hpp"
#include "render/text/text.hpp"

namespace capsched::render {
namespace {

/// Once a list admits everyone, the narrower ones say nothing.
std::vector<Grant> telling_grants(const QueueTree& tree, QueueId id, Right right) {
  std::vector<Grant> grants = grants_of(tree, id, right);
  if (effective_acl(tree, id, right).everyone)
    std::erase_if(grants, [](const Grant& grant) { return !grant.acl->everyone; });
  return grants;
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

void print_acls(Printer& out, const QueueTree& tree, const std::vector<commands::AclListing>& acls) {
  if (lacks_site(*tree.configuration)) {
    out.paragraph("yarn.acl.enable is unknown, as is the cluster's highest priority. With it on:");
  } else if (!tree.placement.acls_enabled) {
    out.paragraph("yarn.acl.enable is off, so everyone may do everything. With it on in yarn-site.xml:");
  }
  Table table({"QUEUE", "MAY", "WHO", "FROM"});
  for (const auto& [id, priorities] : acls) {
    add_right(table, tree, id, Right::kSubmit);
    add_right(table, tree, id, Right::kAdminister);
    for (const PriorityAcl& acl : priorities) {
      table.add_row({"", fmt::format("use priority {}", acl.max_priority), acl.who.describe(),
                     origin({&tree[id], Key::kPriorityAcl, &acl.who})});
    }
  }
  out.table(table);
}

void print_explanations(Printer& out, const Queue& queue, const std::vector<Explanation>& explanations) {
  for (std::size_t index = 0; index < explanations.size(); ++index) {
    const Explanation& explanation = explanations[index];
    if (index == 0 || explanation.label != explanations[index - 1].label) {
      if (index > 0) out.line();
      out.line(queue.path + (!explanation.label           ? ""
                             : explanation.label->empty() ? " on nodes without a label"
                                                          : " on label " + *explanation.label));
    }
    out.line("  {}: {}", explanation.figure, explanation.value);
    for (const std::string& step : explanation.steps) out.line("      " + step);
  }
  out.line();
}

}  // namespace

void print(Printer& out, const commands::ShowResult& result) {
  const Checked& checked = result.checked;
  if (!result.acls.empty()) {
    print_acls(out, checked.tree, result.acls);
  } else if (checked.accepted()) {
    print_queue_tables(out, checked, result.queue.value_or(kRootQueue));
    if (result.queue)
      print_explanations(out, checked.tree[*result.queue], explain_queue(checked, *result.queue));
  }
  print(out, result.verdict);
}

}  // namespace capsched::render
