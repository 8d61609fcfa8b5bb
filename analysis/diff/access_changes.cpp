// Changes of who may use each queue and label, and of the rules that place submissions.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/diff/changes.hpp"
#include "config/gaps.hpp"
#include "engine/placement/access.hpp"

namespace capsched::diff {
namespace {

constexpr double kEveryone = 1e9;

double breadth(const Acl& acl) {
  return acl.everyone ? kEveryone : static_cast<double>(acl.users.size() + acl.groups.size());
}

bool takes_submissions(const Queue& queue) { return queue.children.empty() || queue.creates_queues; }

/// A queue that is new, or that takes submissions for the first time, has its lists told whatever they are.
void compare_acls(const QueueTree& before, const QueueTree& after, std::vector<Change>& changes) {
  const bool enforced = after.placement.acls_enabled || lacks_site(*after.configuration);
  for (const Queue& now : after.queues) {
    if (now.shadowed) continue;
    const Queue* was = before.at_path(now.path);
    for (const Right right : {Right::kSubmit, Right::kAdminister}) {
      if (right == Right::kSubmit && !takes_submissions(now)) continue;
      const bool had_it = was != nullptr && (right == Right::kAdminister || takes_submissions(*was));
      const Acl from = had_it ? effective_acl(before, before.by_path.at(now.path), right) : Acl{};
      const Acl to = effective_acl(after, after.by_path.at(now.path), right);
      if (had_it && same_people(from, to)) continue;
      changes.push_back(
          {.kind = ChangeKind::kAcl,
           .queue = now.path,
           .subject = fmt::format("{}{}", right == Right::kSubmit ? "submit" : "administer",
                                  enforced ? "" : " (not enforced)"),
           .before = had_it ? from.describe() : std::string(was != nullptr ? "parent" : kNoQueue),
           .after = to.describe(),
           .size = breadth(to) - breadth(from)});
    }
  }
}

void compare_exclusivity(const Cluster& before, const Cluster& after, std::vector<Change>& changes) {
  const auto words = [](bool exclusive) { return exclusive ? "exclusive" : "non-exclusive"; };
  for (const Label& now : after.labels) {
    const std::optional<LabelId> was = before.find_label(now.name);
    if (!was || before.labels[index_of(*was)].exclusive == now.exclusive) continue;
    changes.push_back({.kind = ChangeKind::kLabelAccess,
                       .subject = "label " + now.name,
                       .before = words(!now.exclusive),
                       .after = words(now.exclusive),
                       .size = kOfAllQueues});
  }
}

/// The positions of the rules of `rules` that `others` has too, counting repeats.
std::vector<std::size_t> shared_rules(const std::vector<Rule>& rules, const std::vector<Rule>& others) {
  std::unordered_map<std::string_view, int> left;
  for (const Rule& rule : others) ++left[rule.text];
  std::vector<std::size_t> shared;
  for (std::size_t index = 0; index < rules.size(); ++index) {
    if (left[rules[index].text]-- > 0) shared.push_back(index);
  }
  return shared;
}

void compare_rules(const std::vector<Rule>& before, const std::vector<Rule>& after,
                   std::vector<Change>& changes) {
  const std::vector<std::size_t> kept_before = shared_rules(before, after);
  const std::vector<std::size_t> kept_after = shared_rules(after, before);
  const auto add = [&changes](std::size_t index, std::string from, std::string to) {
    changes.push_back(
        {ChangeKind::kPlacement, "", fmt::format("rule {}", index + 1), std::move(from), std::move(to)});
  };
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (!std::ranges::binary_search(kept_before, index)) add(index, before[index].text, "removed");
  }
  for (std::size_t index = 0; index < after.size(); ++index) {
    if (!std::ranges::binary_search(kept_after, index)) add(index, "none", after[index].text);
  }
  // The first rule that matches wins, so a new order is a change too.
  for (std::size_t rank = 0; rank < kept_after.size(); ++rank) {
    const Rule& was = before[kept_before[rank]];
    const Rule& now = after[kept_after[rank]];
    if (was.text != now.text) add(kept_after[rank], was.text, now.text);
  }
}

std::string meaning_of(const QueueTree& tree, const std::string& name) {
  const std::optional<QueueId> queue = tree.find(name);
  return queue ? tree[*queue].path : tree.is_ambiguous(name) ? "ambiguous" : "no queue";
}

/// A short name that jobs use can break, or move, because a queue of that name comes or goes elsewhere.
void compare_short_names(const QueueTree& before, const QueueTree& after, std::vector<Change>& changes) {
  for (const Queue& was : before.queues) {
    if (!was.is_leaf() || was.shadowed || meaning_of(before, was.name) != was.path) continue;
    std::string meaning = meaning_of(after, was.name);
    if (meaning == was.path || meaning == "no queue") continue;
    changes.push_back(
        {ChangeKind::kPlacement, was.path, "short name " + was.name, was.path, std::move(meaning)});
  }
}

}  // namespace

bool same_people(const Acl& a, const Acl& b) {
  return a.everyone == b.everyone && (a.everyone || (a.users == b.users && a.groups == b.groups));
}

std::vector<Change> access_changes(const Side& before, const Side& after) {
  std::vector<Change> changes;
  compare_acls(before.tree, after.tree, changes);
  compare_rules(before.tree.placement.rules, after.tree.placement.rules, changes);
  compare_short_names(before.tree, after.tree, changes);
  if (before.cluster != nullptr && after.cluster != nullptr)
    compare_exclusivity(*before.cluster, *after.cluster, changes);
  return changes;
}

}  // namespace capsched::diff
