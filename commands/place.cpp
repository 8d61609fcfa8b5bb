#include "commands/place.hpp"

#include <fmt/core.h>

#include <limits>

#include "commands/inputs.hpp"
#include "config/gaps.hpp"
#include "config/java_values.hpp"
#include "config/keys.hpp"
#include "config/layers.hpp"
#include "core/text.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/creation.hpp"

namespace capsched::commands {
namespace {

Submission read_submission(const PlaceRequest& typed) {
  Submission made{.user = typed.user, .queue = typed.queue, .name = typed.name};
  if (made.user.empty()) refuse_request("--user is empty", "name the submitting user");
  for (const std::string_view group : split_list(typed.groups)) made.groups.emplace_back(group);
  made.priority = java::parse_int(typed.priority);
  if (!made.priority && !typed.priority.empty())
    refuse_request(fmt::format("--priority {} is not a whole number", quote(typed.priority)));
  return made;
}

/// The AM asks for the queue's default label. Hadoop checks that before it creates a queue.
std::optional<Diagnostic> refusal_for_label(const Checked& checked, const Queue& leaf) {
  const std::string label = leaf.default_label.value_or("");
  if (!checked.cluster || leaf.created_from || label.empty() || checked.cluster->find_label(label))
    return std::nullopt;
  return Diagnostic{
      Severity::kError,
      std::string(code::kQueueClosed),
      fmt::format("the default label of {} is {}, which the cluster does not have", leaf.path, quote(label)),
      "add the label to the cluster, or change the default",
      checked.tree.locate(leaf, name_of(Key::kDefaultLabel)),
      leaf.path};
}

/// The submission under a site that enforces the ACLs, and lets priorities go up to `highest`.
Placement place_with_acls(const Checked& checked, const Submission& submission, int highest,
                          const Inputs& inputs) {
  Layers layers = layers_of(*checked.tree.configuration);
  add_entry(layers.site, layers.scheduler_file, {std::string(name_of(Key::kAclsEnabled)), "true"});
  add_entry(layers.site, layers.scheduler_file,
            {std::string(name_of(Key::kMaxAppPriority)), std::to_string(highest)});
  return place(inputs.start(merge(std::move(layers))).tree, submission);
}

/// Without the site's keys, an answer stands only if it is the same whatever they say about access.
void allow_for_unknown_site(const Checked& checked, const Submission& submission, const Inputs& inputs,
                            PlaceAnswer& answer) {
  const Diagnostic* gap = find_gap(*checked.tree.configuration, code::kLiveSiteUnknown);
  if (gap == nullptr) return;
  for (const int highest : {0, std::numeric_limits<int>::max()}) {
    const Placement guarded = place_with_acls(checked, submission, highest, inputs);
    if (guarded.refusal && !answer.placement.refusal) {
      throw InputError(
          gap->code, gap->where,
          "the answer depends on yarn.acl.enable, which is unknown, as the ResourceManager refuses "
          "/conf. With it on: " +
              guarded.refusal->message,
          gap->fix);
    }
    answer.knows_priority &= guarded.priority == answer.placement.priority;
  }
  for (Step& step : answer.steps) {
    if (step.stage == Step::Stage::kAccess && !checked.tree.placement.acls_enabled)
      step.outcome = "yarn.acl.enable is unknown, and the answer is the same either way";
  }
}

/// Leaves `checked` as it stands after the submission, with any refusal among its diagnostics.
PlaceAnswer submit(Checked& checked, const Submission& submission, const Inputs& inputs) {
  PlaceAnswer answer;
  Placement& placement = answer.placement;
  placement = place(checked.tree, submission, Trace(answer.steps));
  allow_for_unknown_site(checked, submission, inputs, answer);
  if (!placement.refusal && !placement.to_create.empty()) {
    for (const Queue& queue : placement.to_create) answer.created.push_back(queue.path);
    checked.tree = with_queues(std::move(checked.tree), std::move(placement.to_create));
    if (checked.cluster) checked.resolution = resolve(checked.tree, label_totals(*checked.cluster));
    if (checked.shares) checked.shares.emplace(checked.tree);
  }
  if (!placement.refusal) placement.refusal = refusal_for_label(checked, checked.tree[placement.leaf]);
  if (!placement.refusal)
    placement.refusal = refusal_when_idle(checked.tree, checked.figures(), placement.leaf);
  if (placement.refusal) checked.diagnostics.insert(checked.diagnostics.begin(), *placement.refusal);
  return answer;
}

}  // namespace

PlaceResult run_place(const PlaceRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session);
  const Submission submission = read_submission(request);
  PlaceResult result{.checked = inputs.load(), .strict = request.options.strict};
  require_scheduler_keys(*result.checked.tree.configuration, "place a submission");
  if (result.checked.accepted()) result.answer = submit(result.checked, submission, inputs);
  result.verdict = inputs.verdict_on(result.checked.diagnostics);
  return result;
}

}  // namespace capsched::commands
