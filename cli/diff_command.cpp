// capsched diff: will the refresh go through, in which steps, and who gains or loses what?
#include <algorithm>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/diff_output.hpp"
#include "cli/log.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "diff/gates.hpp"
#include "diff/overlay.hpp"

namespace capsched::cli {
namespace {

struct DiffOptions {
  std::string old_conf;
  std::string new_conf;
  std::string new_cluster;
  std::string max_loss;
  bool all = false;
};

void check_call(const Options& options, const DiffOptions& diff) {
  const auto refuse = [](const char* message, const char* fix) {
    throw InputError(code::kBadInput, {}, message, fix);
  };
  const bool changes_cluster = !diff.new_cluster.empty() || !options.without.empty();
  if (changes_cluster && options.cluster_file.empty() && options.nodes.empty())
    refuse("there is no cluster to compare with", "add --cluster FILE or --nodes 40x256Gi/64");
  if (diff.new_conf.empty() && !changes_cluster)
    refuse("there is nothing to compare OLD with", "name NEW, or add --new-cluster FILE or --without NODE");
  if (diff.old_conf == "-" && diff.new_conf == "-")
    refuse("OLD and NEW cannot both be standard input", "name a file or a folder for one of them");
}

Options old_side(Options options, const DiffOptions& diff) {
  options.conf = diff.old_conf;
  options.without.clear();
  return options;
}

Options new_side(Options options, const DiffOptions& diff) {
  options.conf = diff.new_conf;
  if (diff.new_cluster.empty()) return options;
  options.cluster_file = diff.new_cluster;
  options.nodes.clear();
  return options;
}

/// Without a running tree there is no refresh to judge.
Context start_old(std::shared_ptr<const Configuration> files, const Options& options) {
  Context before = make_context(start_up(std::move(files), options.version()), options);
  if (before.accepted()) return before;
  const Diagnostic& error = before.diagnostics.front();
  throw InputError(error.code, error.where, "OLD would not start: " + error.message,
                   error.fix.empty() ? "run capsched check on it" : error.fix);
}

diff::Side side_of(const Context& context) {
  return {context.tree, context.figures(), context.shares ? &*context.shares : nullptr};
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_directory(path, ignored);
}

/// A file that is given alone takes the place of the scheduler's file in the other side's folder.
void share_site_files(std::shared_ptr<const Configuration>& alone, const std::string& path,
                      const Configuration& other) {
  if (is_folder(path) || other.site.history().empty()) return;
  alone = diff::in_folder(*alone, other);
}

DiffResult compare(const Options& options, const DiffOptions& diff) {
  const Options old_options = old_side(options, diff);
  Options new_options = new_side(options, diff);
  const bool refreshes = !diff.new_conf.empty();
  std::shared_ptr<const Configuration> old_files = read_configuration(old_options);
  std::shared_ptr<const Configuration> new_files = refreshes ? read_configuration(new_options) : old_files;
  if (refreshes) {
    share_site_files(new_files, diff.new_conf, *old_files);
    if (is_folder(diff.new_conf)) share_site_files(old_files, diff.old_conf, *new_files);
  }

  DiffResult result{.before = start_old(old_files, old_options), .refreshes = refreshes};
  const Context& before = result.before;
  log("playing the refresh");
  result.rollout = refreshes
                       ? diff::plan_rollout(before.tree, new_files,
                                            before.cluster ? label_totals(*before.cluster) : LabelTotals{})
                       : diff::Rollout{.outcome = before.tree};
  result.diagnostics = std::move(result.rollout.diagnostics);
  if (result.rollout.outcome) {
    // Hadoop looks at its class path only when it starts.
    new_options.class_path = options.class_path && result.rollout.restarts;
    const Context& after = result.after.emplace(
        make_context({.tree = std::move(*result.rollout.outcome), .resolvable = true}, new_options));
    append(result.diagnostics, after.diagnostics);
    result.changes = diff::find_changes(side_of(before), side_of(after));
  }
  diff::demote_known_warnings(result.diagnostics, before.diagnostics);
  return result;
}

int run_diff(const Options& options, const DiffOptions& diff) {
  check_call(options, diff);
  const double most_loss = diff.max_loss.empty() ? 0 : diff::parse_loss(diff.max_loss);
  DiffResult result = compare(options, diff);
  if (!diff.max_loss.empty() && result.after)
    append(result.diagnostics, diff::excessive_losses(result.changes, most_loss, result.after->tree));
  settle(result.diagnostics, options);
  options.json ? write_diff_json(result, options) : print_diff(result, options, diff.all);
  const bool loses = std::ranges::count(result.diagnostics, code::kGuaranteeLoss, &Diagnostic::code) > 0;
  return loses ? kExitRejected : exit_status(result.diagnostics, options);
}

}  // namespace

void define_diff(CommandLine& line) {
  const auto diff = std::make_shared<DiffOptions>();
  line.add_without_configuration(
          "diff", "Will a refresh take this change, in which steps, and who gains or loses what?",
          [diff](const Options& options) { return run_diff(options, *diff); })
      .required("OLD", "", diff->old_conf, "The configuration that is running: a folder, one file, or -")
      .option("NEW", "", diff->new_conf, "The one to refresh to; leave it out to compare clusters alone")
      .option("--new-cluster", "FILE", diff->new_cluster,
              "The cluster afterwards; --without applies to it alone")
      .option("--max-loss", "PERCENT", diff->max_loss,
              "Exit with 1 if any guarantee shrinks by more, such as 10%")
      .flag("--all", diff->all, "List every change in text output, not only the largest of each kind");
}

}  // namespace capsched::cli
