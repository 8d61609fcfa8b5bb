#include "commands/comparison.hpp"

#include <algorithm>

#include "analysis/diff/gates.hpp"
#include "analysis/diff/overlay.hpp"
#include "commands/inputs.hpp"
#include "commands/not_compared.hpp"
#include "config/formats/forms.hpp"
#include "config/gaps.hpp"
#include "config/layers.hpp"
#include "core/diagnostic_list.hpp"
#include "rest/codes.hpp"
#include "rest/running_tree.hpp"
#include "rest/running_work.hpp"

namespace capsched::commands {
namespace {

Options old_side(Options options) {
  options.without.clear();
  return options;
}

Options new_side(Options options, const NewSide& side) {
  options.conf = side.conf;
  if (side.cluster.empty()) return options;
  options.cluster_file = side.cluster;
  options.nodes.clear();
  return options;
}

/// Without a running tree there is no refresh to judge.
Checked start_old(std::shared_ptr<const Configuration> files, const Options& options, Session& session) {
  Checked before = check_on_cluster(start(std::move(files), options, session), options, session);
  if (before.accepted()) return before;
  const Diagnostic& error = before.diagnostics.front();
  throw InputError(error.code, error.where, "OLD would not start: " + error.message,
                   error.fix.empty() ? "run capsched check on it" : error.fix);
}

diff::Side side_of(const Checked& checked, const Configuration* files = nullptr) {
  return {checked.tree, checked.figures(), checked.shares ? &*checked.shares : nullptr,
          checked.cluster ? &*checked.cluster : nullptr, files};
}

/// Settings without site files take the place of the scheduler's file in the other side's folder.
void share_site_files(std::shared_ptr<const Configuration>& alone, const Configuration& other) {
  if (!alone->site.history().empty()) return;
  if (const Diagnostic* gap = find_gap(other, code::kLiveSiteUnknown);
      gap != nullptr && !lacks_site(*alone)) {
    Layers layers = layers_of(*alone);
    layers.diagnostics.push_back(*gap);
    alone = merge(std::move(layers));
  }
  if (!other.site.history().empty()) alone = diff::in_folder(*alone, other);
}

void add_running_work(Comparison& result, const Checked& after, const std::vector<rest::LiveQueue>& queues) {
  const Diagnostics in_the_way = rest::applications_in_the_way(queues, result.before.tree, after.tree);
  if (in_the_way.empty()) result.rollout.once_drained = false;
  append(result.diagnostics, in_the_way);
  if (after.resolution)
    append(result.diagnostics, rest::usage_over_maximums(queues, after.tree, *after.resolution));
}

/// How the old side was read bears on the result.
void add_provenance(Comparison& result) {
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
        (is_gap(found) && !(result.refreshes && result.after)))
      result.diagnostics.push_back(found);
  }
}

}  // namespace

Comparison compare(const Options& options, const NewSide& side, Session& session) {
  if (options.conf == "-" && side.conf == "-")
    refuse_request("OLD and NEW cannot both be standard input", "name a file or a folder for one of them");
  const Options old_options = old_side(options);
  Options new_options = new_side(options, side);
  const FileSource& source = *session.io().files;
  const bool refreshes = !side.conf.empty();
  const bool is_live = rest::is_url(options.conf);
  std::shared_ptr<const Configuration> new_files =
      refreshes ? read_configuration(new_options, session) : nullptr;
  std::shared_ptr<const Configuration> old_files = read_configuration(old_options, session, new_files.get());
  if (rest::is_url(side.conf)) new_files = read_configuration(new_options, session, old_files.get());
  if (refreshes && side.is_mutation) require_scheduler_keys(*new_files, "write a mutation to NEW");
  if (refreshes && (is_live || !source.is_folder(side.conf))) share_site_files(new_files, *old_files);
  const bool is_new_live =
      refreshes && std::ranges::count(new_files->diagnostics, code::kLiveSettings, &Diagnostic::code) > 0;
  if (is_new_live || (source.is_folder(side.conf) && !source.is_folder(options.conf)))
    share_site_files(old_files, *new_files);

  Comparison result{
      .before = start_old(old_files, old_options, session), .new_files = new_files, .refreshes = refreshes};
  const Checked& before = result.before;
  session.log("playing the refresh");
  result.rollout = refreshes
                       ? diff::plan_rollout(before.tree, new_files,
                                            before.cluster ? label_totals(*before.cluster) : LabelTotals{})
                       : diff::Rollout{.outcome = before.tree};
  result.diagnostics = std::move(result.rollout.diagnostics);
  if (result.rollout.outcome) {
    const auto queues = is_live ? rest::live_queues(session.manager_at(options.conf, options).scheduler())
                                : std::vector<rest::LiveQueue>();
    // Hadoop looks at its class path only when it starts.
    new_options.class_path = options.class_path && result.rollout.restarts;
    const Checked& after = result.after.emplace(check_on_cluster(
        {.tree = rest::with_dynamic_queues(std::move(*result.rollout.outcome), queues), .resolvable = true},
        new_options, session));
    append(result.diagnostics, after.diagnostics);
    if (is_live) add_running_work(result, after, queues);
    result.changes = diff::find_changes(side_of(before), side_of(after, new_files.get()));
    if (refreshes) {
      NotCompared unknown =
          not_compared({before.tree, old_options}, {after.tree, new_options}, result.changes, session);
      result.not_compared = std::move(unknown.keys);
      append(result.diagnostics, std::move(unknown.warnings));
    }
  }
  diff::demote_known_warnings(result.diagnostics, before.diagnostics);
  add_provenance(result);
  return result;
}

}  // namespace capsched::commands
