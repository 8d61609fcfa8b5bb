// The figures of resolve() for a cluster that keeps changing, each worked out when it is first asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/capacity/resolvers.hpp"

namespace capsched {

/// A change costs nothing by itself. The next figure costs one step for each run of equal siblings on its
/// path, so 5,000 queues from one template count as one. Use it from one thread, const calls included.
class LiveResolution {
 public:
  /// `tree` is one that Hadoop accepts, and must outlive its use. Throws InputError as resolve() does.
  /// The versions count on from `version`.
  LiveResolution(const QueueTree& tree, LabelTotals cluster, std::int64_t version = 0);

  /// Throws InputError if the queues that have been appended to the tree make it too large for resolve().
  void check_size() const;
  /// Takes them in.
  void follow_new_queues();
  /// `label` is one of the cluster's.
  void set_total(LabelId label, const Resources& total);

  /// Grows with each change.
  [[nodiscard]] std::int64_t version() const { return version_; }
  /// The last version that may have changed a figure on the label.
  [[nodiscard]] std::int64_t version_of(LabelId label) const;

  /// Without AM limits. The reference lasts until the next change.
  [[nodiscard]] const Partition& at(QueueId queue, LabelId label) const {
    return figures(queue, label, true);
  }
  [[nodiscard]] ApplicationCounts max_applications(QueueId leaf) const;

 private:
  struct Place {
    QueueId parent{};
    /// Among the parent's children. A refresh drops a shadowed queue from those.
    std::optional<std::uint32_t> position;
    std::uint32_t children = 0;  ///< where in `parents_`; 0 if it has none
  };
  struct Run {
    QueueId first{};
    std::size_t count = 0;
  };
  /// One parent's children on one label.
  struct Resolved {
    std::int64_t version = 0;  ///< the last change that has affected them
    std::int64_t checked = 0;  ///< the last version for which they are known to hold
    std::vector<Siblings> siblings;
    std::vector<Partition> amended;  ///< beside `siblings`, if some are auto-created
  };
  struct Parent {
    std::vector<Run> runs;
    std::uint32_t children = 0;  ///< in those
    std::int64_t version = 0;    ///< when it last got a child
    bool has_created = false;
    mutable std::vector<Resolved> by_label;
  };
  struct Label {
    Partition root;
    std::int64_t version = 0;  ///< when its total last changed
  };

  void follow_children(QueueId id);
  [[nodiscard]] const Resolved& children_of(QueueId id, LabelId label) const;
  void resolve(QueueId id, LabelId label, Resolved& resolved) const;
  [[nodiscard]] const Partition& figures(QueueId queue, LabelId label, bool amended) const;

  const QueueTree* tree_;
  LabelTotals totals_;         ///< as Resolution::labels
  std::vector<Label> labels_;  ///< beside those
  Resources cluster_;
  Partition nothing_;
  std::vector<Place> places_;  ///< by QueueId
  std::vector<Parent> parents_ = std::vector<Parent>(1);
  /// Legacy mode compares absolute amounts by their shares of the whole cluster, which ties labels together.
  bool labels_interact_ = false;
  std::int64_t version_ = 0;
  std::int64_t queues_version_ = 0;  ///< when queues were last appended
  std::int64_t totals_version_ = 0;  ///< when any total last changed
};

}  // namespace capsched
