#include "render/derivation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "config/key_reader.hpp"
#include "core/hadoop_math.hpp"
#include "core/text.hpp"
#include "engine/limits/leaf_user_limit.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

std::string cite(const Property& property) {
  return fmt::format("{} = {} ({}:{})", short_key(property.key), trim(property.value), property.file,
                     property.line);
}

/// Explains one queue's figures on one label.
class PartitionExplainer {
 public:
  PartitionExplainer(const Checked& checked, QueueId id, LabelId label, std::span<ExactShares> exact)
      : checked_(checked), id_(id), label_(label), exact_(exact) {}

  void explain(std::vector<Explanation>& out) const {
    explain_figures(out);
    if (!is_non_exclusive(checked_, label_) || queue_.is_root()) return;
    out.push_back({name_,
                   "by borrowing",
                   "up to " + counted(resolution_.labels[index_of(label_)].total),
                   {"the label is non-exclusive, so requests without a label may take whatever is idle there",
                    "borrowing ignores the maximum, accessible-node-labels and user-limit-factor"}});
  }

 private:
  void explain_figures(std::vector<Explanation>& out) const {
    if (settings_ == nullptr) {
      const std::string key = queue_.key(name_of(Key::kCapacity), name_);
      return out.push_back({name_, "guarantee and maximum", "nothing", {key + " is not set"}});
    }
    const ResourceTypes& types = tree_.settings.types;
    if (const Property* typed = settings_->min.source) out.push_back({name_, "capacity", cite(*typed)});
    if (const Property* typed = settings_->max.source) out.push_back({name_, "maximum", cite(*typed)});
    for (std::size_t type = 0; type < types.size(); ++type) {
      out.push_back({name_, fmt::format("guaranteed {}", types.short_name(type)),
                     min_of(id_, type, static_cast<double>(own_.min[type])), minimum_steps(type)});
    }
    for (std::size_t type = 0; type < types.size(); ++type) {
      out.push_back({name_, fmt::format("maximum {}", types.short_name(type)),
                     max_of(id_, type, static_cast<double>(own_.max[type])), maximum_steps(type)});
    }
    if (queue_.is_leaf() && !checked_.shares)
      out.push_back({name_, "AM limit", counted(own_.am_limit), am_limit_steps()});
  }

  [[nodiscard]] std::vector<std::string> minimum_steps(std::size_t type) const {
    if (queue_.is_root()) return {"all that the usable nodes have"};
    const Derivation& why = resolution_.why(id_, label_, type);
    if (!why.configured)
      return {"Hadoop skips a queue that has no capacity it can read, or whose parent has none on the label"};
    std::vector<std::string> steps{asked_step(why, type)};
    if (why.without_memory) steps.emplace_back("set to 0, because the queue gets no memory");
    if (why.cut_to_maximum)
      steps.push_back(fmt::format("cut from {} to the queue's maximum", min_of(id_, type, why.computed)));
    if (why.cut_to_remainder) steps.emplace_back("cut to what the siblings before it leave");
    if (checked_.shares) return steps;
    if (const std::optional<ExactShare> exact = exact_[type].of(id_)) {
      steps.push_back(fmt::format("the exact share is {}, or {}{}% of the total; rounding {} {}",
                                  exact->amount, exact->fraction.empty() ? "" : exact->fraction + " = ",
                                  decimal(exact->percent, 4), exact->lost > 0 ? "cost" : "added",
                                  decimal(std::abs(exact->lost), 4)));
    }
    return steps;
  }

  [[nodiscard]] std::string asked_step(const Derivation& why, std::size_t type) const {
    const auto whole = static_cast<double>(above_.min[type]);
    const std::string of_parent =
        fmt::format("the {} of {}", min_of(queue_.parent, type, whole), parent_.path);
    if (why.asked.kind == CapacityKind::kAbsolute) {
      const std::string asked = exactly(type, why.asked.typed);
      if (!why.downscaled) return fmt::format("it asks for {}", asked);
      return fmt::format("it asks for {}; with its siblings that is {}, scaled to fit {}", asked,
                         exactly(type, why.sibling_sum), of_parent);
    }
    const bool is_percent = why.asked.kind == CapacityKind::kPercent;
    const std::string pool =
        why.base == whole || std::isnan(why.base)
            ? of_parent
            : fmt::format("{}, what the siblings' {} leave of {}", min_of(id_, type, why.base),
                          is_percent ? "amounts" : "amounts and percentages", of_parent);
    if (is_percent) return fmt::format("{}% of {}", decimal(why.asked.typed, 6), pool);
    return fmt::format("weight {} out of {}, times {}", decimal(why.asked.typed, 6),
                       decimal(why.sibling_sum, 4), pool);
  }

  [[nodiscard]] std::vector<std::string> maximum_steps(std::size_t type) const {
    const Derivation& why = resolution_.why(id_, label_, type);
    if (!why.configured) return {};
    std::string parent_max = fmt::format("the maximum of {}, {}", parent_.path,
                                         max_of(queue_.parent, type, static_cast<double>(above_.max[type])));
    if (why.maximum == Derivation::Maximum::kInherited) {
      if (own_.max[type] == above_.max[type]) return {"inherited: " + parent_max};
      return {"inherited from the maximum-capacity keys above it, which can differ from " + parent_max};
    }
    std::vector<std::string> steps{why.maximum == Derivation::Maximum::kPercent
                                       ? fmt::format("{}% of {}", decimal(why.max_asked, 6), parent_max)
                                       : "it asks for " + exactly(type, why.max_asked)};
    if (why.maximum == Derivation::Maximum::kAbsolute && why.max_asked == 0)
      steps.emplace_back("in legacy mode a resource that the maximum does not name gets 0 too");
    if (hadoop::to_long(why.max_computed) != own_.max[type]) steps.push_back("replaced by " + parent_max);
    return steps;
  }

  [[nodiscard]] std::vector<std::string> am_limit_steps() const {
    std::vector<std::string> steps{
        fmt::format("{} {} of its {}, {}, rounded up to a multiple of {}", name_of(Key::kAmShare),
                    decimal(settings_->am_share, 6),
                    own_.am_base == own_.min ? "guarantee" : "maximum on an idle cluster",
                    counted(own_.am_base), counted(tree_.settings.min_allocation))};
    if (own_.am_limit[kMemory] < 2 * tree_.settings.min_allocation[kMemory])
      steps.emplace_back("one application may always start, whatever this limit");
    return steps;
  }

  [[nodiscard]] std::string counted(const Resources& resources) const {
    const ResourceTypes& types = tree_.settings.types;
    return tree_.settings.calculator.counts(kVcores) ? types.describe(resources)
                                                     : types.describe(kMemory, resources[kMemory]);
  }

  [[nodiscard]] std::string exactly(std::size_t type, double figure) const {
    return tree_.settings.types.describe_exactly(type, hadoop::to_long(figure));
  }

  [[nodiscard]] std::string in_words(Basis basis, std::size_t type, double figure) const {
    if (basis == Basis::kAmount) return exactly(type, figure);
    return basis == Basis::kShare ? decimal(Shares::percent(figure), 4) + "% share"
                                  : "a share that depends on the cluster";
  }
  [[nodiscard]] std::string min_of(QueueId queue, std::size_t type, double figure) const {
    return in_words(basis_of(checked_, queue, label_, type, false), type, figure);
  }
  [[nodiscard]] std::string max_of(QueueId queue, std::size_t type, double figure) const {
    return in_words(basis_of(checked_, queue, label_, type, true), type, figure);
  }

  const Checked& checked_;
  QueueId id_;
  LabelId label_;
  std::span<ExactShares> exact_;  ///< by resource type
  const QueueTree& tree_ = checked_.tree;
  const Resolution& resolution_ = checked_.figures();
  const Queue& queue_ = tree_[id_];
  const Queue& parent_ = tree_[queue_.parent];
  const std::string& name_ = resolution_.labels[index_of(label_)].name;
  const LabelSettings* settings_ = queue_.settings_for(name_);
  const Partition& own_ = resolution_.at(id_, label_);
  const Partition& above_ = resolution_.at(queue_.parent, label_);
};

Explanation explain_max_allocation(const QueueTree& tree, QueueId id) {
  Explanation made{std::nullopt, "largest container", tree.settings.types.describe(tree[id].max_allocation)};
  for (const Queue* queue = &tree[id];; queue = &tree[queue->parent]) {
    for (const Key key :
         {Key::kQueueMaxAllocation, Key::kQueueMaxAllocationMb, Key::kQueueMaxAllocationVcores}) {
      if (const Property* property = queue->keys.find(name_of(key))) made.steps.push_back(cite(*property));
    }
    if (queue->is_root()) break;
  }
  made.steps.push_back(fmt::format("{}the cluster's: {}", made.steps.empty() ? "" : "otherwise ",
                                   tree.settings.types.describe(tree.settings.max_allocation)));
  return made;
}

std::string applications_step(const QueueTree& tree, const Queue& leaf) {
  const SchedulerSettings& settings = tree.settings;
  if (leaf.max_applications >= 0) return cite(*leaf.keys.find(name_of(Key::kMaxApplications)));
  std::string base = fmt::format("{} {}", name_of(Key::kSystemMaxApplications), settings.max_applications);
  if (settings.global_queue_max_applications > 0)
    base = fmt::format("the lower of {} {} and {}", name_of(Key::kGlobalQueueMaxApplications),
                       settings.global_queue_max_applications, base);
  return has_flat_count(settings, leaf) ? base : base + ", times the queue's largest share of any label";
}

void explain_applications(const QueueTree& tree, QueueId id, const ApplicationCounts& counts,
                          std::vector<Explanation>& out) {
  const Queue& leaf = tree[id];
  const auto count = [](int most) {
    return most > 0 ? with_commas(most) : fmt::format("{}, so every submission is refused", most);
  };
  out.push_back({std::nullopt, "applications", count(counts.per_queue), {applications_step(tree, leaf)}});
  const std::string step =
      !limits_users(tree.settings, leaf)
          ? "the queue's, because user-limit-factor is -1"
          : fmt::format("the queue's, times {} {}%, times {} {}; at most the queue's",
                        name_of(Key::kUserLimitPercent), decimal(leaf.user_limit_percent),
                        name_of(Key::kUserLimitFactor), decimal(leaf.user_limit_factor));
  out.push_back({std::nullopt, "applications per user", count(counts.per_user), {step}});
}

}  // namespace

LabelExplainer::LabelExplainer(const Checked& checked, LabelId label) : checked_(checked), label_(label) {
  for (std::size_t type = 0; type < checked.figures().resource_types; ++type)
    exact_.emplace_back(checked.tree, checked.figures(), label, type);
}

std::vector<Explanation> LabelExplainer::explain(QueueId queue) {
  std::vector<Explanation> explanations;
  PartitionExplainer(checked_, queue, label_, exact_).explain(explanations);
  return explanations;
}

std::vector<Explanation> explain_limits(const Checked& checked, QueueId queue) {
  std::vector explanations{explain_max_allocation(checked.tree, queue)};
  if (checked.tree[queue].is_leaf() && checked.resolution)
    explain_applications(checked.tree, queue, checked.resolution->max_applications[index_of(queue)],
                         explanations);
  return explanations;
}

std::vector<Explanation> explain_queue(const Checked& checked, QueueId queue) {
  std::vector<Explanation> explanations;
  for (std::size_t label = 0; label < checked.figures().cluster_labels; ++label)
    std::ranges::move(LabelExplainer(checked, id_at<LabelId>(label)).explain(queue),
                      std::back_inserter(explanations));
  std::ranges::move(explain_limits(checked, queue), std::back_inserter(explanations));
  return explanations;
}

}  // namespace capsched::render
