#include "commands/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/diff/gates.hpp"
#include "analysis/diff/overlay.hpp"
#include "config/cdata.hpp"
#include "config/formats/forms.hpp"
#include "config/gaps.hpp"
#include "config/key_reader.hpp"
#include "config/layers.hpp"
#include "core/diagnostic_list.hpp"
#include "rest/codes.hpp"
#include "rest/live_tree.hpp"
#include "rest/running_tree.hpp"
#include "rest/running_work.hpp"
#include "rest/unpublished.hpp"

namespace capsched::commands {
namespace {

/// Without a running tree there is no refresh to judge.
Checked start_old(SharedConfiguration files, const Inputs& inputs) {
  Checked before = inputs.check(inputs.start(std::move(files)));
  if (before.accepted()) return before;
  const Diagnostic& error = before.diagnostics.front();
  throw InputError(
      error.code, error.where,
      fmt::format("OLD would not start on Hadoop {}: {}", name_of(inputs.options.version()), error.message),
      error.fix.empty() ? "run capsched check on it" : error.fix);
}

/// Settings without site files take the place of the scheduler's file in the other side's folder.
void share_site_files(SharedConfiguration& alone, const Configuration& other) {
  if (!alone->site.history().empty()) return;
  if (const Diagnostic* gap = find_gap(other, code::kLiveSiteUnknown);
      gap != nullptr && !lacks_site(*alone)) {
    Layers layers = layers_of(*alone);
    layers.diagnostics.push_back(*gap);
    alone = merge(std::move(layers));
  }
  if (!other.site.history().empty()) alone = diff::in_folder(*alone, other);
}

/// The old configuration and the new one, which is null if only clusters are compared. Each fills in what the
/// other lacks.
std::pair<SharedConfiguration, SharedConfiguration> read_sides(const Inputs& old_side, const Inputs& new_side,
                                                               bool is_mutation) {
  const std::string& old_conf = old_side.options.conf;
  const std::string& new_conf = new_side.options.conf;
  if (new_conf.empty()) return {old_side.read_configuration(), nullptr};
  SharedConfiguration new_files = new_side.read_configuration();
  SharedConfiguration old_files = old_side.read_configuration(new_files.get());
  if (new_side.session.is_live(new_conf)) new_files = new_side.read_configuration(old_files.get());
  if (is_mutation) require_scheduler_keys(*new_files, "write a mutation to NEW");
  const bool is_new_folder = new_side.files().is_folder(new_conf);
  if (old_side.session.is_live(old_conf) || !is_new_folder) share_site_files(new_files, *old_files);
  const bool is_new_live =
      std::ranges::count(new_files->diagnostics, code::kLiveSettings, &Diagnostic::code) > 0;
  if (is_new_live || (is_new_folder && !old_side.files().is_folder(old_conf)))
    share_site_files(old_files, *new_files);
  return {old_files, new_files};
}

void add_running_work(Comparison& result, const Checked& after, const std::vector<rest::LiveQueue>& queues) {
  const Diagnostics in_the_way = rest::applications_in_the_way(queues, result.before.tree, after.tree);
  if (in_the_way.empty()) result.rollout.once_drained = false;
  append(result.diagnostics, in_the_way);
  if (after.resolution)
    append(result.diagnostics, rest::usage_over_maximums(queues, after.tree, *after.resolution));
}

/// How the old side was read bears on the result.
void add_provenance(Comparison& result, bool names_gaps) {
  const auto is_about_reading = [](const Diagnostic& found) {
    return found.code == code::kLiveSettings || found.code == code::kLiveInferred;
  };
  // The keys that were not compared are named in the place of these.
  const auto is_gap = [](const Diagnostic& found) {
    return found.code == code::kLiveKeysUnknown || found.code == code::kLiveSiteUnknown;
  };
  const bool is_old_live = std::ranges::any_of(result.before.diagnostics, is_about_reading);
  std::erase_if(result.diagnostics, [&](const Diagnostic& found) {
    return is_gap(found) || (is_old_live && is_about_reading(found));
  });
  for (const Diagnostic& found : result.before.diagnostics) {
    if (found.code == code::kInputForm || found.code == code::kLiveFiguresDiffer || is_about_reading(found) ||
        (is_gap(found) && !(names_gaps && result.after)))
      result.diagnostics.push_back(found);
  }
}

/// The figures can prove that one of these two has changed.
bool shows_in_figures(const std::vector<diff::Change>& changes, std::string_view setting) {
  return (setting == name_of(Key::kResourceCalculator) || setting == name_of(Key::kLegacyQueueMode)) &&
         std::ranges::count(changes, setting, &diff::Change::subject) > 0;
}

void name_gaps(Comparison& result, const QueueTree& running, const Inputs& inputs, const QueueTree& other,
               std::string_view other_name) {
  const Options& options = inputs.options;
  const Configuration& files = *running.configuration;
  const std::string& url = inputs.session.is_live(options.conf) ? options.conf : options.base;
  const Diagnostic* gap =
      find_gap(files, lacks_scheduler_keys(files) ? code::kLiveKeysUnknown : code::kLiveSiteUnknown);
  if (gap == nullptr || !inputs.session.is_live(url)) return;
  rest::Manager& manager = inputs.manager_at(url);
  rest::Unpublished keys = rest::unpublished_keys(running, manager.queues(), other);
  const std::set<std::string> named(result.not_compared.begin(), result.not_compared.end());
  const auto warn = [&](std::vector<std::string>& group, const std::string& whose) {
    std::erase_if(group, [&](const std::string& key) {
      return named.contains(key) || shows_in_figures(result.changes, short_key(key));
    });
    if (group.empty()) return;
    result.diagnostics.push_back(
        manager.remark(Severity::kWarning, code::kNotCompared,
                       fmt::format("not compared, as the ResourceManager does not publish them: {}: {}",
                                   whose, rest::list_of_keys(group, group.size())),
                       gap->fix));
    result.not_compared.insert(result.not_compared.end(), group.begin(), group.end());
  };
  warn(keys.typed, fmt::format("{} sets", other_name));
  warn(keys.others, fmt::format("{} leaves unset, and the running files may set", other_name));
}

/// Names the keys that a side read from a ResourceManager lacks, and drops the changes that rest on them.
void add_not_compared(Comparison& result, const QueueTree& after, const Inputs& old_side,
                      const Inputs& new_side) {
  const QueueTree& before = result.before.tree;
  name_gaps(result, before, old_side, after, "NEW");
  name_gaps(result, after, new_side, before, "OLD");

  std::set<std::string, std::less<>> unknown;
  for (const std::string& key : result.not_compared) unknown.emplace(short_key(key));
  for (const QueueTree* side : {&before, &after}) {
    for (const Diagnostic& found : side->configuration->diagnostics) {
      if (found.code == code::kLiveInferred && found.where.key.ends_with(name_of(Key::kMaxApplications)))
        unknown.emplace(short_key(found.where.key));
    }
  }
  const bool lacks_rules = unknown.contains(name_of(Key::kQueueMappings));
  std::erase_if(result.changes, [&](const diff::Change& change) {
    if (change.kind == diff::ChangeKind::kPlacement) return lacks_rules;
    return change.kind == diff::ChangeKind::kSetting &&
           unknown.contains(change.queue.empty() ? change.subject : change.queue + "." + change.subject);
  });
}

}  // namespace

diff::Side side_of(const Checked& checked, const Configuration* files) {
  return {checked.tree, checked.figures(), checked.shares ? &*checked.shares : nullptr,
          checked.cluster ? &*checked.cluster : nullptr, files};
}

Comparison compare(const Inputs& inputs, const NewSide& side) {
  if (inputs.options.conf == "-" && side.conf == "-")
    refuse_request("OLD and NEW cannot both be standard input", "name a file or a folder for one of them");
  Inputs old_side = inputs;
  old_side.options.without.clear();
  if (!side.old_hadoop.empty()) old_side.options.hadoop = side.old_hadoop;
  const bool is_upgrade = old_side.options.version() != inputs.options.version();
  Inputs new_side = inputs.for_conf(side.conf);
  if (!side.cluster.empty()) {
    new_side.options.cluster_file = side.cluster;
    new_side.options.nodes.clear();
  }
  const bool refreshes = !side.conf.empty() || is_upgrade;
  const bool is_live = inputs.session.is_live(inputs.options.conf);
  auto [old_files, new_files] = read_sides(old_side, new_side, side.is_mutation);
  if (is_upgrade && !new_files) new_files = old_files;
  if (new_files) new_files = as_read_by(inputs.options.version(), new_files);

  Comparison result{.before = start_old(old_files, old_side), .new_files = new_files, .refreshes = refreshes};
  const Checked& before = result.before;
  inputs.session.log("playing the refresh");
  if (is_upgrade) result.upgraded_from = old_side.options.version();
  result.rollout = is_upgrade  ? diff::plan_upgrade(before.tree, new_files, inputs.options.version())
                   : refreshes ? diff::plan_rollout(before.tree, new_files, before.totals())
                               : diff::Rollout{.outcome = before.tree};
  result.diagnostics = std::move(result.rollout.diagnostics);
  if (result.rollout.outcome) {
    const auto queues =
        is_live ? inputs.manager_at(inputs.options.conf).queues() : std::vector<rest::LiveQueue>();
    // Hadoop looks at its class path only when it starts.
    new_side.options.class_path &= result.rollout.restarts;
    const Checked& after = result.after.emplace(new_side.check(
        {.tree = rest::with_dynamic_queues(std::move(*result.rollout.outcome), queues), .resolvable = true}));
    append(result.diagnostics, after.diagnostics);
    if (is_live) add_running_work(result, after, queues);
    result.changes = diff::find_changes(side_of(before), side_of(after, new_files.get()));
    if (!side.conf.empty()) add_not_compared(result, after.tree, old_side, new_side);
  }
  diff::demote_known_warnings(result.diagnostics, before.diagnostics);
  add_provenance(result, !side.conf.empty());
  if (std::optional<Diagnostic> caveat = caveat_on_release(side.old_hadoop))
    result.diagnostics.push_back(std::move(*caveat));
  return result;
}

}  // namespace capsched::commands
