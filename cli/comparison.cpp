#include "cli/comparison.hpp"

#include <algorithm>

#include "analysis/diff/gates.hpp"
#include "analysis/diff/overlay.hpp"
#include "cli/inputs.hpp"
#include "cli/log.hpp"
#include "cli/not_compared.hpp"
#include "config/formats/forms.hpp"
#include "config/gaps.hpp"
#include "config/layers.hpp"
#include "core/diagnostic_list.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "rest/codes.hpp"
#include "rest/live_tree.hpp"
#include "rest/running_work.hpp"

namespace capsched::cli {
namespace {

Options old_side(Options options, const Sides& sides) {
  options.conf = sides.old_conf;
  options.without.clear();
  return options;
}

Options new_side(Options options, const Sides& sides) {
  options.conf = sides.new_conf;
  if (sides.new_cluster.empty()) return options;
  options.cluster_file = sides.new_cluster;
  options.nodes.clear();
  return options;
}

/// Without a running tree there is no refresh to judge.
Context start_old(std::shared_ptr<const Configuration> files, const Options& options) {
  Context before = make_context(start(std::move(files), options), options);
  if (before.accepted()) return before;
  const Diagnostic& error = before.diagnostics.front();
  throw InputError(error.code, error.where, "OLD would not start: " + error.message,
                   error.fix.empty() ? "run capsched check on it" : error.fix);
}

diff::Side side_of(const Context& context, const Configuration* files = nullptr) {
  return {context.tree, context.figures(), context.shares ? &*context.shares : nullptr,
          context.cluster ? &*context.cluster : nullptr, files};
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

void add_running_work(DiffResult& result, const Context& after, const std::vector<rest::LiveQueue>& queues) {
  const Diagnostics in_the_way = rest::applications_in_the_way(queues, result.before.tree, after.tree);
  if (in_the_way.empty()) result.rollout.once_drained = false;
  append(result.diagnostics, in_the_way);
  if (after.resolution)
    append(result.diagnostics, rest::usage_over_maximums(queues, after.tree, *after.resolution));
}

/// How the old side was read bears on the result.
void add_provenance(DiffResult& result) {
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

DiffResult compare(const Sides& sides, const Options& options) {
  if (sides.old_conf == "-" && sides.new_conf == "-")
    throw InputError(code::kBadInput, {}, "OLD and NEW cannot both be standard input",
                     "name a file or a folder for one of them");
  const Options old_options = old_side(options, sides);
  Options new_options = new_side(options, sides);
  const bool refreshes = !sides.new_conf.empty();
  const bool is_live = rest::is_url(sides.old_conf);
  std::shared_ptr<const Configuration> new_files = refreshes ? read_configuration(new_options) : nullptr;
  std::shared_ptr<const Configuration> old_files = read_configuration(old_options, new_files.get());
  if (rest::is_url(sides.new_conf)) new_files = read_configuration(new_options, old_files.get());
  if (refreshes && options.format == "mutation")
    require_scheduler_keys(*new_files, "write a mutation to NEW");
  if (refreshes && (is_live || !local_files()->is_folder(sides.new_conf)))
    share_site_files(new_files, *old_files);
  const bool is_new_live =
      refreshes && std::ranges::count(new_files->diagnostics, code::kLiveSettings, &Diagnostic::code) > 0;
  if (is_new_live || (local_files()->is_folder(sides.new_conf) && !local_files()->is_folder(sides.old_conf)))
    share_site_files(old_files, *new_files);

  DiffResult result{
      .before = start_old(old_files, old_options), .new_files = new_files, .refreshes = refreshes};
  const Context& before = result.before;
  log("playing the refresh");
  result.rollout = refreshes
                       ? diff::plan_rollout(before.tree, new_files,
                                            before.cluster ? label_totals(*before.cluster) : LabelTotals{})
                       : diff::Rollout{.outcome = before.tree};
  result.diagnostics = std::move(result.rollout.diagnostics);
  if (result.rollout.outcome) {
    const auto queues = is_live ? rest::live_queues(manager_at(sides.old_conf, options).scheduler())
                                : std::vector<rest::LiveQueue>();
    // Hadoop looks at its class path only when it starts.
    new_options.class_path = options.class_path && result.rollout.restarts;
    const Context& after = result.after.emplace(make_context(
        {.tree = rest::with_dynamic_queues(std::move(*result.rollout.outcome), queues), .resolvable = true},
        new_options));
    append(result.diagnostics, after.diagnostics);
    if (is_live) add_running_work(result, after, queues);
    result.changes = diff::find_changes(side_of(before), side_of(after, new_files.get()));
    if (refreshes) add_not_compared(result, old_options, new_options);
  }
  diff::demote_known_warnings(result.diagnostics, before.diagnostics);
  add_provenance(result);
  return result;
}

}  // namespace capsched::cli
