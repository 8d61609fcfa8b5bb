// The steps of a resolution, among them the two ways in which Hadoop turns capacities into amounts.
#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// Children of one parent that stand next to each other, have equal settings and get equal figures.
struct Siblings {
  QueueId id{};              ///< one that has their settings
  std::size_t position = 0;  ///< of the first, among the parent's children
  std::size_t count = 1;
  const LabelSettings* settings = nullptr;  ///< null if their keys do not name the label
  Partition figures;                        ///< of each, without AM limits
};

/// A parent on one label.
struct Family {
  const QueueTree& tree;
  QueueId parent;
  LabelId label;
  const LabelTotal& nodes;
  const Resources& cluster;     ///< over all labels
  const Partition& figures;     ///< the parent's
  const Partition& one_higher;  ///< its own parent's, or the root's
  /// Takes the findings and the derivations, if they are wanted. Each Siblings is then one queue.
  Resolution* record = nullptr;
};

/// Appends, without nodes, the labels that only the keys of `queues` bring into a resolution.
void add_configured_labels(const QueueTree& tree, std::span<const Queue> queues, LabelTotals& labels);
/// Throws InputError past the limit on a resolution's size.
void check_table_size(const QueueTree& tree, std::size_t labels);

[[nodiscard]] Partition root_figures(const QueueTree& tree, const LabelTotal& nodes);
/// Fills in the settings and figures of all the parent's `children`. It splits those whose figures differ.
void resolve_children(const Family& family, std::vector<Siblings>& children);
/// Where Hadoop's figures for an auto-created queue differ from those of a declared one. Its children do not
/// see that. Returns false if it has no part in the label after all.
bool amend_created(const QueueTree& tree, const Queue& queue, const LabelSettings* settings,
                   Partition& figures);

/// What either way works with.
class FamilyResolver {
 public:
  FamilyResolver(const Family& family, std::vector<Siblings>& children)
      : family_(family),
        children_(children),
        tree_(family.tree),
        calculator_(tree_.settings.calculator),
        parent_(tree_[family.parent]),
        total_(family.nodes.total),
        above_(family.figures),
        parent_settings_(parent_.settings_for(family.nodes.name)) {}

 protected:
  void find(FindingKind kind, QueueId queue, std::size_t type, double wanted, double available) const {
    if (family_.record != nullptr)
      family_.record->findings.push_back({kind, queue, family_.label, type, wanted, available});
  }

  /// Below this, sums of whole numbers are exact.
  template <class Float>
  static constexpr auto kExactBelow = static_cast<Float>(std::int64_t{1}
                                                         << std::numeric_limits<Float>::digits);

  /// What adding `each` to `sum` that many times gives, with the rounding of every step. Neither is negative.
  template <class Float, class Add = std::plus<Float>>
  [[nodiscard]] static Float repeated_sum(Float sum, Float each, std::size_t times, Add add = {}) {
    if (times > 1 && sum == std::floor(sum) && each == std::floor(each)) {
      const Float exact = sum + each * static_cast<Float>(times);
      if (exact < kExactBelow<Float>) return exact;
    }
    for (; times > 0; --times) sum = add(sum, each);
    return sum;
  }

  const Family& family_;
  std::vector<Siblings>& children_;
  const QueueTree& tree_;
  const ResourceCalculator& calculator_;
  const Queue& parent_;
  const Resources& total_;
  const Partition& above_;
  const LabelSettings* parent_settings_;  ///< null if the parent's keys do not name the label
};

// Each is given children with their settings, and with figures of 0.

/// Legacy mode: a queue is one fraction of the label's total, or one vector of amounts.
void resolve_legacy_children(const Family& family, std::vector<Siblings>& children);

/// Otherwise, resource by resource: amounts first, then percentages of what is left, then weights.
void resolve_vector_children(const Family& family, std::vector<Siblings>& children);

}  // namespace capsched
