#include "commands/not_compared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "config/gaps.hpp"
#include "config/key_reader.hpp"
#include "core/text.hpp"
#include "rest/codes.hpp"
#include "rest/unpublished.hpp"

namespace capsched::commands {
namespace {

std::string all_by_name(const std::vector<std::string>& keys) {
  std::vector<std::string> names;
  names.reserve(keys.size());
  for (const std::string& key : keys) names.emplace_back(short_key(key));
  return list_of(names, names.size());
}

/// The figures can prove that one of these two has changed.
bool shows_in_figures(const std::vector<diff::Change>& changes, std::string_view setting) {
  return (setting == name_of(Key::kResourceCalculator) || setting == name_of(Key::kLegacyQueueMode)) &&
         std::ranges::count(changes, setting, &diff::Change::subject) > 0;
}

void name_gaps(NotCompared& result, const ComparedSide& side, const QueueTree& other,
               std::string_view other_name, const std::vector<diff::Change>& changes, Session& session) {
  const auto& [running, options] = side;
  const Configuration& files = *running.configuration;
  const std::string& url = rest::is_url(options.conf) ? options.conf : options.base;
  if (!rest::is_url(url) || !(lacks_scheduler_keys(files) || lacks_site(files))) return;
  rest::Manager& manager = session.manager_at(url, options);
  rest::Unpublished keys = rest::unpublished_keys(running, rest::live_queues(manager.scheduler()), other);
  const std::set<std::string> named(result.keys.begin(), result.keys.end());
  const auto warn = [&](std::vector<std::string>& group, const std::string& whose, std::string fix) {
    std::erase_if(group, [&](const std::string& key) {
      return named.contains(key) || shows_in_figures(changes, short_key(key));
    });
    if (group.empty()) return;
    result.warnings.push_back(
        {Severity::kWarning,
         std::string(code::kNotCompared),
         fmt::format("not compared, as the ResourceManager does not publish them: {}: {}", whose,
                     all_by_name(group)),
         std::move(fix),
         {manager.url()}});
    result.keys.insert(result.keys.end(), group.begin(), group.end());
  };
  const std::string fix =
      find_gap(files, lacks_scheduler_keys(files) ? code::kLiveKeysUnknown : code::kLiveSiteUnknown)->fix;
  warn(keys.typed, fmt::format("{} sets", other_name), fix);
  warn(keys.others, fmt::format("{} leaves unset, and the running files may set", other_name), fix);
}

}  // namespace

NotCompared not_compared(const ComparedSide& before, const ComparedSide& after,
                         std::vector<diff::Change>& changes, Session& session) {
  NotCompared result;
  name_gaps(result, before, after.tree, "NEW", changes, session);
  name_gaps(result, after, before.tree, "OLD", changes, session);

  std::set<std::string, std::less<>> unknown;
  for (const std::string& key : result.keys) unknown.emplace(short_key(key));
  for (const QueueTree* side : {&before.tree, &after.tree}) {
    for (const Diagnostic& found : side->configuration->diagnostics) {
      if (found.code == code::kLiveInferred && found.where.key.ends_with(name_of(Key::kMaxApplications)))
        unknown.emplace(short_key(found.where.key));
    }
  }
  const bool lacks_rules = unknown.contains(name_of(Key::kQueueMappings));
  std::erase_if(changes, [&](const diff::Change& change) {
    if (change.kind == diff::ChangeKind::kPlacement) return lacks_rules;
    return change.kind == diff::ChangeKind::kSetting &&
           unknown.contains(change.queue.empty() ? change.subject : change.queue + "." + change.subject);
  });
  return result;
}

}  // namespace capsched::commands
