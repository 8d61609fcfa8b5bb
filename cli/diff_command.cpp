// capsched diff: will the refresh go through, in which steps, and who gains or loses what?
#include <algorithm>

#include "analysis/diff/gates.hpp"
#include "analysis/edit/carried_keys.hpp"
#include "analysis/edit/mutation.hpp"
#include "cli/commands.hpp"
#include "cli/diff_output.hpp"
#include "cli/inputs.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "engine/refresh/codes.hpp"

namespace capsched::cli {
namespace {

struct DiffOptions {
  Sides sides;
  std::string max_loss;
  bool all = false;
};

[[noreturn]] void refuse_call(const char* message, const char* fix) {
  throw InputError(code::kBadInput, {}, message, fix);
}

void check_call(const Options& options, const Sides& sides) {
  const bool changes_cluster = !sides.new_cluster.empty() || !options.without.empty();
  if (changes_cluster && options.cluster_file.empty() && options.nodes.empty())
    refuse_call("there is no cluster to compare with", "add --cluster FILE or --nodes 40x256Gi/64");
  if (sides.new_conf.empty() && options.format == "mutation")
    refuse_call("a mutation needs NEW", "name the configuration to change to");
  if (sides.new_conf.empty() && !changes_cluster)
    refuse_call("there is nothing to compare OLD with",
                "name NEW, or add --new-cluster FILE or --without NODE");
}

/// Standard output has the body or nothing, so that a change that has failed its checks is never sent.
void write_mutation(const DiffResult& result, const Options& options, bool passed) {
  print_diff_verdict(result, options, stderr);
  if (!passed || !result.after) return;
  std::fputs(edit::mutation(result.before.tree, result.after->tree, *result.new_files).c_str(), stdout);
}

int run_diff(const Options& options, const DiffOptions& diff) {
  check_call(options, diff.sides);
  const double most_loss = diff.max_loss.empty() ? 0 : diff::parse_loss(diff.max_loss);
  DiffResult result = compare(diff.sides, options);
  const bool mutates = options.format == "mutation";
  if (mutates && rest::is_url(diff.sides.old_conf) &&
      !result.before.tree.configuration->scheduler_file.ends_with("-conf"))
    refuse_call(
        "this ResourceManager has no mutable store, or does not let you read it",
        "use an admin's account; or change its capacity-scheduler.xml, and run yarn rmadmin -refreshQueues");
  if (mutates)
    std::erase_if(result.diagnostics,
                  [](const Diagnostic& found) { return found.code == code::kMutableStore; });
  if (!diff.max_loss.empty() && result.after) {
    append(result.diagnostics,
           diff::excessive_losses(result.changes, most_loss, {result.before.tree, result.before.figures()},
                                  {result.after->tree, result.after->figures()}));
  }
  if (mutates && result.after)
    append(result.diagnostics,
           edit::left_out_of_mutation(*result.before.tree.configuration, *result.new_files));
  settle(result.diagnostics, options);
  const bool loses = std::ranges::count(result.diagnostics, code::kGuaranteeLoss, &Diagnostic::code) > 0;
  const int status = loses ? kExitRejected : exit_status(result.diagnostics, options);
  if (mutates) {
    write_mutation(result, options, status == kExitAccepted);
  } else {
    options.json() ? write_diff_json(result, options) : print_diff(result, options, diff.all);
  }
  return status;
}

}  // namespace

void define_diff(CommandLine& line) {
  const auto diff = std::make_shared<DiffOptions>();
  line.add_without_configuration(
          {"diff",
           "Will a refresh take this change, in which steps, and who gains or loses what?",
           {"/etc/hadoop/conf ./conf", "http://rm:8088 ./conf --max-loss 10%",
            "http://rm:8088 --without /rack3", "http://rm:8088 ./conf --format mutation"},
           {"text", "json", "mutation"}},
          [diff](const Options& options) {
            return run_diff(with_live_defaults(options, diff->sides.old_conf), *diff);
          })
      .required("OLD", "", diff->sides.old_conf,
                "The configuration that is running: a folder, one file, - or a URL")
      .option("NEW", "", diff->sides.new_conf,
              "The one to refresh to; leave it out to compare clusters alone")
      .option("--new-cluster", "FILE", diff->sides.new_cluster,
              "The cluster afterwards; --without applies to it alone")
      .option("--max-loss", "PERCENT", diff->max_loss,
              "Exit with 1 if any guarantee shrinks by more, such as 10%")
      .flag("--all", diff->all, "List every change in text output, not only the largest of each kind");
}

}  // namespace capsched::cli
