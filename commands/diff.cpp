#include "commands/diff.hpp"

#include <algorithm>
#include <utility>

#include "analysis/diff/gates.hpp"
#include "analysis/edit/carried_keys.hpp"
#include "analysis/edit/mutation.hpp"
#include "commands/policy_gate.hpp"
#include "core/diagnostic_list.hpp"
#include "engine/refresh/codes.hpp"

namespace capsched::commands {
namespace {

void check_request(const Options& options, const NewSide& side) {
  const bool changes_cluster = !side.cluster.empty() || !options.without.empty();
  if (changes_cluster && options.cluster_file.empty() && options.nodes.empty())
    refuse_request("there is no cluster to compare with", "add --cluster FILE or --nodes 40x256Gi/64");
  if (side.conf.empty() && side.is_mutation)
    refuse_request("a mutation needs NEW", "name the configuration to change to");
  const bool is_upgrade =
      !side.old_hadoop.empty() && read_release(side.old_hadoop, "--old-hadoop") != options.version();
  if (is_upgrade && side.is_mutation)
    refuse_request("a mutation does not change the release", "leave out --old-hadoop");
  if (side.conf.empty() && !changes_cluster && !is_upgrade)
    refuse_request(
        "there is nothing to compare OLD with",
        "name NEW, or add --new-cluster FILE, --without NODE or --old-hadoop with another release");
}

void allow_for_mutation(const Comparison& comparison, const Inputs& inputs, Diagnostics& diagnostics) {
  const Configuration& old_files = *comparison.before.tree.configuration;
  if (inputs.session.is_live(inputs.options.conf) && !old_files.scheduler_file.ends_with("-conf"))
    refuse_request(
        "this ResourceManager has no mutable store, or does not let you read it",
        "use an admin's account; or change its capacity-scheduler.xml, and run yarn rmadmin -refreshQueues");
  std::erase_if(diagnostics, [](const Diagnostic& found) { return found.code == code::kMutableStore; });
  if (comparison.after) append(diagnostics, edit::left_out_of_mutation(old_files, *comparison.new_files));
}

}  // namespace

DiffResult run_diff(const DiffRequest& request, Session& session) {
  Inputs inputs = inputs_of(request.options, session);
  // A ResourceManager has the old release, and so does not name the new one.
  if (!request.new_side.old_hadoop.empty())
    inputs.options.hadoop = offline_inputs_of(request.options, session).options.hadoop;
  const Options& options = inputs.options;
  check_request(options, request.new_side);
  const double most_loss = request.max_loss.empty() ? 0 : diff::parse_loss(request.max_loss);
  PolicyGate gate(inputs);
  Comparison comparison = compare(inputs, request.new_side);
  const Checked& before = comparison.before;
  const std::optional<Checked>& after = comparison.after;
  Diagnostics diagnostics = std::exchange(comparison.diagnostics, {});
  if (!request.max_loss.empty() && after) {
    append(diagnostics, diff::excessive_losses(comparison.changes, most_loss, {before.tree, before.figures()},
                                               {after->tree, after->figures()}));
  }
  if (request.new_side.is_mutation) allow_for_mutation(comparison, inputs, diagnostics);
  inputs.settle(diagnostics);
  if (after) gate.judge_rules(*after);
  Verdict verdict = gate.apply_to(inputs.verdict_on(std::move(diagnostics)));
  verdict.passed &= std::ranges::count(verdict.diagnostics, code::kGuaranteeLoss, &Diagnostic::code) == 0;
  const bool sends = request.new_side.is_mutation && verdict.passed && after;
  std::string mutation = sends ? edit::mutation(before.tree, after->tree, *comparison.new_files) : "";
  return {std::move(verdict), std::move(comparison), std::move(mutation)};
}

}  // namespace capsched::commands
