// What can be said of a tree without knowing its cluster.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// How a figure moves with the size of the cluster.
enum class Basis : std::uint8_t {
  kShare,   ///< in proportion
  kAmount,  ///< not at all, once the cluster is large enough
  kMixed,   ///< neither: a share of what absolute siblings leave, say
};

/// A tree resolved on a made-up cluster so large that rounding does not show.
class Shares {
 public:
  explicit Shares(const QueueTree& tree);

  /// Its findings are those that hold on any cluster large enough for the absolute amounts.
  [[nodiscard]] const Resolution& resolution() const { return resolution_; }
  [[nodiscard]] Basis min_basis(QueueId queue, LabelId label, std::size_t type) const {
    return bases_[cell(queue, label, type)].min;
  }
  [[nodiscard]] Basis max_basis(QueueId queue, LabelId label, std::size_t type) const {
    return bases_[cell(queue, label, type)].max;
  }
  /// The basis of both of a finding's numbers.
  [[nodiscard]] Basis basis_of(const QueueTree& tree, const Finding& finding) const;
  /// A figure whose basis is kShare, out of 100.
  [[nodiscard]] static double percent(double figure);

 private:
  struct Bases {
    Basis min = Basis::kShare;
    Basis max = Basis::kShare;
    bool children_agree = true;  ///< all children's minimums have this one's basis
  };

  void classify_children(const QueueTree& tree, QueueId parent, LabelId label, std::size_t type);
  [[nodiscard]] std::size_t cell(QueueId queue, LabelId label, std::size_t type) const {
    return (index_of(queue) * resolution_.labels.size() + index_of(label)) * resolution_.resource_types +
           type;
  }

  Resolution resolution_;
  std::vector<Bases> bases_;
};

}  // namespace capsched
