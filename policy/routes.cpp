#include "policy/routes.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/creation.hpp"

namespace capsched::policy {
namespace {

bool mentions(const std::string& text, std::string_view variable) {
  return text.find(variable) != std::string::npos;
}

/// Keeps the first of each.
std::vector<std::string> without_repeats(std::vector<std::string> words) {
  std::set<std::string> seen{""};
  std::erase_if(words, [&](const std::string& word) { return !seen.insert(word).second; });
  return words;
}

}  // namespace

Routes::Routes(const QueueTree& tree, const Resolution& figures, const Who& who)
    : tree_(tree),
      figures_(figures),
      plain_{.user = who.user.empty() ? std::string(kAnyOtherName) : who.user, .groups = who.groups} {
  for (const capsched::Rule& rule : tree.placement.rules) {
    const bool uses_name = mentions(rule.target, "%application");
    names_make_paths_ |= uses_name;
    cuts_words_ |= rule.action == capsched::Rule::Action::kSetDefault &&
                   (uses_name || mentions(rule.target, "%specified"));
    const bool is_by_name = rule.subject == capsched::Rule::Subject::kApplication;
    if (is_by_name) matched_names_.push_back(rule.matches);
    if ((is_by_name && rule.matches != "%application" && mentions(rule.matches, "%")) ||
        (!is_by_name && mentions(rule.matches, "%"))) {
      // The rule compares one of the submission's words with another.
      std::vector<std::string> words = who.groups;
      words.insert(words.end(), {plain_.user, "root.default"});
      for (const std::string& word : words)
        matched_names_.insert(matched_names_.end(), {word, replace_all(word, ".", "_dot_")});
      names_make_paths_ = true;
    }
  }
}

Route Routes::submit(const std::string& queue, const std::string& name, std::optional<int> priority) const {
  Route route{plain_};
  route.submission.queue = queue;
  route.submission.name = name;
  route.submission.priority = priority;
  Placement& placement = route.placement = place(tree_, route.submission);
  if (placement.refusal) return route;
  if (placement.to_create.empty()) {
    placement.refusal = refusal_when_idle(tree_, figures_, placement.leaf);
  } else {
    const QueueTree grown = with_queues(tree_, placement.to_create);
    const LabelTotals totals(figures_.labels.begin(),
                             figures_.labels.begin() + static_cast<std::ptrdiff_t>(figures_.cluster_labels));
    placement.refusal = refusal_when_idle(grown, resolve(grown, totals), placement.leaf);
  }
  return route;
}

/// Each run of the path's parts, the whole path first.
std::vector<std::string> Routes::pieces_of(const std::string& leaf) const {
  const auto is_edge = [&](std::size_t at) {
    return at == 0 || at == leaf.size() || leaf[at - 1] == '.' || leaf[at] == '.';
  };
  std::vector<std::string> pieces;
  for (std::size_t end = leaf.size(); end > 0; --end) {
    for (std::size_t begin = 0; begin < end; ++begin) {
      const bool is_whole = is_edge(begin) && is_edge(end) && leaf[begin] != '.' && leaf[end - 1] != '.';
      if (is_whole || cuts_words_) pieces.push_back(leaf.substr(begin, end - begin));
    }
  }
  return pieces;
}

std::vector<std::string> Routes::names_for(const std::string& leaf) const {
  std::vector<std::string> names = matched_names_;
  names.insert(names.begin(), plain_.name);
  if (!names_make_paths_) return without_repeats(std::move(names));
  std::ranges::copy(pieces_of(leaf), std::back_inserter(names));
  // The last has an empty part, and so makes a rule fall back.
  names.insert(names.end(), {std::string(kAnyOtherName), ".."});
  return without_repeats(std::move(names));
}

std::optional<Route> Routes::find(const std::string& leaf,
                                  const std::function<bool(const std::string&)>& is_wanted) const {
  std::vector<std::string> queues = pieces_of(leaf);
  queues.insert(queues.begin() + 1, kDefaultQueue);
  std::ranges::copy(matched_names_, std::back_inserter(queues));
  queues.insert(queues.end(), {std::string(kAnyOtherName), ".."});
  // Unless rules are tried on them, the others only fail.
  const bool rules_see_queues = tree_.placement.override_queue && !tree_.placement.rules.empty();
  if (!rules_see_queues) {
    std::erase_if(queues,
                  [&](const std::string& queue) { return queue != kDefaultQueue && !leaf.ends_with(queue); });
  }
  const std::vector<std::string> names = names_for(leaf);
  for (const std::string& queue : without_repeats(std::move(queues))) {
    for (const std::string& name : names) {
      Route route = submit(queue, name);
      if (route.placement.path.empty() || !is_wanted(route.placement.path)) continue;
      // Whoever may use any priority may use the lowest.
      if (route.placement.refusal && route.placement.refusal->code == code::kAccessDenied)
        route = submit(queue, name, 0);
      if (!route.placement.refusal) return route;
    }
  }
  return std::nullopt;
}

}  // namespace capsched::policy
