#include "engine/capacity/shares.hpp"

#include "engine/capacity/resolve.hpp"

#include <algorithm>

namespace capsched {
namespace {

/// Fits Java's int, as vcores must, and is about a thousand terabytes in MB.
constexpr Amount kNominalTotal = 1'000'000'000;

LabelTotals nominal_cluster(const QueueTree& tree) {
  LabelTotals totals;
  for (const LabelSettings& label : tree[kRootQueue].labels) {
    totals.push_back({label.label, Resources::filled(tree.settings.types.size(), kNominalTotal)});
  }
  return totals;
}

Basis common(Basis a, Basis b) { return a == b ? a : Basis::kMixed; }

bool asks_for_amount(const Derivation& why) {
  return why.asked.kind == CapacityKind::kAbsolute && why.asked.value != 0;
}

}  // namespace

Shares::Shares(const QueueTree& tree)
    : resolution_(resolve(tree, nominal_cluster(tree))), bases_(resolution_.derivations.size()) {
  for (std::size_t queue = 0; queue < tree.queues.size(); ++queue) {
    for (std::size_t label = 0; label < resolution_.labels.size(); ++label) {
      for (std::size_t type = 0; type < resolution_.resource_types; ++type)
        classify_children(tree, id_at<QueueId>(queue), id_at<LabelId>(label), type);
    }
  }
  std::erase_if(resolution_.findings,
                [&](const Finding& finding) { return basis_of(tree, finding) == Basis::kMixed; });
}

void Shares::classify_children(const QueueTree& tree, QueueId parent, LabelId label, std::size_t type) {
  Bases& above = bases_[cell(parent, label, type)];
  const std::vector<QueueId>& children = tree[parent].children;
  const bool any_amount = std::ranges::any_of(
      children, [&](QueueId child) { return asks_for_amount(resolution_.why(child, label, type)); });
  const Basis remainder =
      any_amount && !tree.settings.legacy_mode ? common(above.min, Basis::kAmount) : above.min;
  for (const QueueId child : children) {
    const Derivation& why = resolution_.why(child, label, type);
    if (!why.configured) continue;
    Bases& own = bases_[cell(child, label, type)];
    own.max = why.maximum == Derivation::Maximum::kAbsolute ? Basis::kAmount : above.max;
    own.min = asks_for_amount(why) ? Basis::kAmount : why.asked.value == 0 ? above.min : remainder;
    if (why.cut_to_maximum) own.min = common(own.min, own.max);
    above.children_agree = above.children_agree && own.min == above.min;
  }
  if (above.children_agree || tree.settings.legacy_mode) return;
  // Weights share what the others leave, and so does a sibling that is cut to it.
  for (const QueueId child : children) {
    const Derivation& why = resolution_.why(child, label, type);
    if (why.asked.kind == CapacityKind::kWeight || why.cut_to_remainder)
      bases_[cell(child, label, type)].min = Basis::kMixed;
  }
}

Basis Shares::basis_of(const QueueTree& tree, const Finding& finding) const {
  const Bases& own = bases_[cell(finding.queue, finding.label, finding.resource)];
  const Bases& above = bases_[cell(tree[finding.queue].parent, finding.label, finding.resource)];
  switch (finding.kind) {
    case FindingKind::kZeroResource:
      return finding.wanted == 0 ? Basis::kAmount : own.min;
    case FindingKind::kOverutilized:
      return above.children_agree ? own.min : Basis::kMixed;
    case FindingKind::kExceedsMax:
      return common(own.min, own.max);
    case FindingKind::kMaxExceedsParent:
      return common(own.max, above.max);
    case FindingKind::kUnderutilized:
    case FindingKind::kDownscaled:
      return own.children_agree ? own.min : Basis::kMixed;
  }
  return Basis::kMixed;
}

double Shares::percent(double figure) { return figure * 100 / kNominalTotal; }

}  // namespace capsched
