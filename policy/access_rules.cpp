// Rules on who may submit to a queue or administer it, and on where a submission lands.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "config/gaps.hpp"
#include "core/text.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/placement/access.hpp"
#include "engine/placement/creation.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/remedies.hpp"
#include "policy/judges.hpp"
#include "policy/routes.hpp"

namespace capsched::policy {
namespace {

/// The search for routes stops once so many leaves have one.
constexpr std::size_t kMostRoutes = 20;

std::string describe(const Who& who) {
  const std::string groups = who.groups.empty() ? "" : " in " + list_of(who.groups);
  return who.user.empty() ? (groups.empty() ? "anybody" : "a user" + groups) : who.user + groups;
}

/// Such as `by asking for "etl", which the rule "u:%user:etl" sends there`.
std::string describe(const Route& route, const QueueTree& tree) {
  const Submission& sent = route.submission;
  std::string words = sent.queue == kDefaultQueue ? "asking for no queue" : "asking for " + quote(sent.queue);
  if (sent.name != Submission().name) words += ", with the application's name " + quote(sent.name);
  if (sent.priority) words += fmt::format(", at priority {}", *sent.priority);
  if (route.placement.rule)
    words += ", through the rule " + quote(tree.placement.rules[*route.placement.rule].text);
  return words;
}

void require_decidable(const Case& at) {
  at.require_site();
  const QueueTree& tree = at.tree();
  if (const Diagnostic* gap = find_gap(*tree.configuration, code::kLiveKeysUnknown))
    at.policy.refuse(at.rule.line, "this rule depends on keys that the ResourceManager does not publish",
                     gap->fix);
  if (!tree.placement.rules_complete) {
    at.policy.refuse(
        at.rule.line,
        "this rule cannot be decided: some placement rules are in a class or a file that cannot be read",
        "put the rules' file beside capacity-scheduler.xml");
  }
  const std::string authorizer(trim(MonitorReader(tree).site().value(Key::kAuthorizer).text));
  if (tree.placement.acls_enabled && !authorizer.empty() &&
      !authorizer.ends_with(".ConfiguredYarnAuthorizer")) {
    at.policy.refuse(at.rule.line,
                     fmt::format("this rule cannot be decided: {} grants access, and not the queues' ACLs",
                                 quote(authorizer)),
                     "check it in that system");
  }
}

/// The nearest list that gives the user the right.
std::optional<Grant> grant_to(const Submission& user, const QueueTree& tree, QueueId queue, Right right) {
  for (const Grant& grant : grants_of(tree, queue, right)) {
    if (grant.acl->allows(user.user, user.groups)) return grant;
  }
  return std::nullopt;
}

/// `message` says what the user can do.
Breach allowed_by(const std::optional<Grant>& grant, const QueueTree& tree, const std::string& path,
                  std::string message) {
  if (!grant || !tree.placement.acls_enabled) {
    const std::string key(name_of(Key::kAclsEnabled));
    return {path, fmt::format("{}: {} is off, so no ACL counts", message, key),
            "set it to true in yarn-site.xml", locate_key(tree, key)};
  }
  const std::string key = remedy::own(tree, *grant->queue, grant->key);
  const bool is_default = grant->acl->source == nullptr;
  return {path,
          fmt::format("{}: {} of {} admits {}{}", message, name_of(grant->key), grant->queue->path,
                      grant->acl->describe(), is_default ? ", by default" : ""),
          is_default ? fmt::format("set {} to one space, or to those who need it", short_key(key))
                     : fmt::format("narrow {}", short_key(key)),
          locate_key(tree, key)};
}

Breach breach_by(const Route& route, const QueueTree& tree, const Who& who, std::string_view proviso) {
  const Placement& placement = route.placement;
  const std::optional grown =
      placement.to_create.empty() ? std::nullopt : std::optional(with_queues(tree, placement.to_create));
  const QueueTree& standing = grown ? *grown : tree;
  // A template's lists count only for the submission that creates the queue.
  QueueId nearest = placement.leaf;
  while (!grown && standing[nearest].created_from) nearest = standing[nearest].parent;
  return allowed_by(grant_to(route.submission, standing, nearest, Right::kSubmit), standing, placement.path,
                    fmt::format("{} can submit to {}{}{}, by {}", describe(who), placement.path,
                                grown ? ", which is then auto-created" : "", proviso, describe(route, tree)));
}

void add_routes(const QueueTree& tree, const Resolution& figures, const QueueScope& scope, const Who& who,
                std::string_view proviso, std::vector<Breach>& breaches) {
  const Routes routes(tree, figures, who);
  const auto is_new = [&](const std::string& path) {
    return scope.covers(path) && std::ranges::count(breaches, path, &Breach::queue) == 0;
  };
  for (const ScopedQueue& leaf : scope.leaves()) {
    const bool is_shut = leaf.exists && tree.placement.acls_enabled &&
                         !grant_to(routes.plain(), tree, tree.by_path.at(leaf.path), Right::kSubmit);
    if (is_shut || breaches.size() == kMostRoutes || !is_new(leaf.path)) continue;
    if (const std::optional<Route> route = routes.find(leaf.path, is_new))
      breaches.push_back(breach_by(*route, tree, who, proviso));
  }
}

/// With the leaves that others may have had created, and that a rule which creates none could then choose.
QueueTree with_likely_leaves(QueueTree tree, const QueueScope& scope, const Who& who) {
  std::set<std::string> paths;
  for (const ScopedQueue& leaf : scope.leaves()) {
    if (leaf.exists) continue;
    paths.insert(leaf.path);
    std::vector<std::string> names = who.groups;
    names.push_back(who.user);
    for (const capsched::Rule& rule : tree.placement.rules)
      names.push_back(rule.target.substr(rule.target.rfind('.') + 1));
    for (const std::string& name : names)
      paths.insert(leaf.path.substr(0, leaf.path.rfind('.') + 1) + replace_all(name, ".", "_dot_"));
  }
  for (const std::string& path : paths) {
    if (tree.by_path.contains(path) || path.find('%') != std::string::npos) continue;
    if (Result<std::vector<Queue>> plan = plan_queues(tree, path))
      tree = with_queues(std::move(tree), std::move(*plan));
  }
  return tree;
}

std::vector<Breach> ways_in(const Who& who, const QueueScope& scope, const Case& at) {
  std::vector<Breach> breaches;
  std::vector users{who};
  // Every real user has a primary group, which rules may go by.
  if (who.groups.empty()) users.push_back({who.user, {std::string(kAnyOtherName)}});
  for (const Who& user : users) {
    if (breaches.empty()) add_routes(at.tree(), at.checked.figures(), scope, user, "", breaches);
  }
  if (!breaches.empty() || std::ranges::all_of(scope.leaves(), &ScopedQueue::exists)) return breaches;
  const QueueTree later = with_likely_leaves(at.tree(), scope, who);
  const std::optional<Cluster>& cluster = at.checked.cluster;
  add_routes(later, cluster ? resolve(later, label_totals(*cluster)) : Shares(later).resolution(), scope,
             users.back(), ", once it has been auto-created", breaches);
  return breaches;
}

Breach refused(const Route& route, const QueueTree& tree, const std::string& path,
               const std::string& complaint) {
  const Placement& placement = route.placement;
  const SourceLocation mappings =
      locate_key(tree, fmt::format("{}.{}", kSchedulerPrefix, name_of(Key::kQueueMappings)));
  if (const std::optional<Diagnostic>& refusal = placement.refusal) {
    return {path, fmt::format("{}: {}", complaint, refusal->message), refusal->fix,
            refusal->where.key.empty() ? mappings : refusal->where};
  }
  const std::string message =
      fmt::format("{}: {} leads to {}", complaint, describe(route, tree), placement.path);
  if (placement.rule)
    return {path, message, "change that rule, or put another before it",
            tree.placement.rules[*placement.rule].where};
  const std::vector<capsched::Rule>& rules = tree.placement.rules;
  return {path, message + ", as no rule places it", "add a rule that does",
          rules.empty() ? mappings : rules.front().where};
}

std::vector<Breach> leaves_out_of_reach(const Who& who, const QueueScope& scope, const Case& at) {
  const Routes routes(at.tree(), at.checked.figures(), who);
  std::vector<Breach> breaches;
  const std::vector<ScopedQueue> leaves = scope.leaves();
  for (const ScopedQueue& leaf : leaves) {
    // Of those that a parent could create, one will do.
    const std::size_t made_up = leaf.path.find(kAnyOtherName);
    if (made_up != leaf.path.rfind(kAnyOtherName) ||
        (made_up != std::string::npos && !leaf.path.ends_with(kAnyOtherName)))
      continue;
    const std::string parent = leaf.path.substr(0, leaf.path.rfind('.') + 1);
    // A queue that is yet to be made is meant as a leaf, though it could be made as a parent too.
    if (made_up != std::string::npos &&
        std::ranges::count(leaves, parent.substr(0, parent.size() - 1), &ScopedQueue::path) > 0)
      continue;
    const auto will_do = [&](const std::string& path) {
      return made_up == std::string::npos ? path == leaf.path
                                          : path.starts_with(parent) && scope.covers(path);
    };
    if (routes.find(leaf.path, will_do)) continue;
    breaches.push_back(refused(routes.submit(leaf.path, routes.plain().name), at.tree(), leaf.path,
                               fmt::format("{} cannot submit to {}", describe(who), leaf.path)));
  }
  return breaches;
}

std::optional<Breach> breach_as_admin(const AccessRule& form, const QueueTree& tree,
                                      const std::string& path) {
  const Submission user{form.who.user.empty() ? std::string(kAnyOtherName) : form.who.user, form.who.groups};
  const QueueId queue = tree.by_path.at(path);
  // A template's list is dropped once the queue exists, so it cannot be relied on.
  QueueId declared = queue;
  while (tree[declared].created_from) declared = tree[declared].parent;
  const std::optional<Grant> grant =
      grant_to(user, tree, form.is_allowed ? declared : queue, Right::kAdminister);
  const bool may = grant || !tree.placement.acls_enabled;
  if (form.is_allowed) {
    if (may) return std::nullopt;
    const std::string key = tree[declared].key(name_of(Key::kAdministerAcl));
    return Breach{path,
                  fmt::format("{} may not administer {}, which admits {}", describe(form.who), path,
                              effective_acl(tree, declared, Right::kAdminister).describe()),
                  fmt::format("add the user or one of their groups to {}", short_key(key)),
                  locate_key(tree, key)};
  }
  const std::string message = fmt::format("{} can administer {}", describe(form.who), path);
  if (may) return allowed_by(grant, tree, path, message);
  const std::string key(name_of(Key::kAdminAcl));
  const Value typed = MonitorReader(tree).site().value(Key::kAdminAcl);
  const Acl admins = parse_acl(typed ? typed.text : spec_of(Key::kAdminAcl).fallback);
  if (!admins.allows(user.user, user.groups)) return std::nullopt;
  return Breach{path,
                fmt::format("{}: {} admits {}{}, and they may kill any application", message, key,
                            admins.describe(), typed ? "" : ", by default"),
                "narrow it in yarn-site.xml", locate_key(tree, key)};
}

}  // namespace

std::vector<Breach> judge(const AccessRule& form, const Case& at) {
  const QueueScope scope = at.scope(at.rule.queue);
  require_decidable(at);
  if (!form.administers) return (form.is_allowed ? leaves_out_of_reach : ways_in)(form.who, scope, at);
  std::vector<Breach> breaches;
  for (const ScopedQueue& queue : form.is_allowed ? scope.matched() : scope.leaves()) {
    std::optional breach = queue.exists
                               ? breach_as_admin(form, at.tree(), queue.path)
                               : breach_as_admin(form, with_leaf(at.tree(), queue.path).value(), queue.path);
    if (breach) breaches.push_back(std::move(*breach));
  }
  return breaches;
}

std::vector<Breach> judge(const LandingRule& form, const Case& at) {
  const QueueScope scope = at.scope(form.lands_in);
  require_decidable(at);
  const Routes routes(at.tree(), at.checked.figures(), form.who);
  std::vector<std::string> names = routes.names_for(scope.matched().front().path);
  if (names.size() > 1) {
    for (const Queue& queue : at.tree().queues) {
      if (!scope.covers(queue.path)) names.insert(names.end(), {queue.name, queue.path});
    }
  }
  for (const std::string& name : form.application ? std::vector{*form.application} : names) {
    const Route route = routes.submit(at.rule.queue.empty() ? kDefaultQueue : at.rule.queue, name);
    if (!route.placement.refusal && scope.covers(route.placement.path)) continue;
    const std::string called =
        route.placement.refusal && name != routes.plain().name ? " named " + quote(name) : "";
    return {refused(route, at.tree(), route.placement.path,
                    fmt::format("an application{} of {} does not land in {}", called, describe(form.who),
                                form.lands_in))};
  }
  return {};
}

}  // namespace capsched::policy
