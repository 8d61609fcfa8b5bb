#include "plan/scheduler/limit_feed.hpp"

#include <cmath>

#include "plan/errors.hpp"
#include "plan/tables.hpp"

namespace capsched::scheduling {

void LimitFeed::add_demand(QueueId leaf) {
  tell_lenders();
  if (!demand_.add(host_.tree(), leaf) || told_all_ == host_.resolutions()) return;
  // The next catch_up() would find it. But the allocator may admit an application as soon as it has it.
  path_.assign(1, leaf);
  while (path_.back() != kRootQueue) path_.push_back(host_.tree()[path_.back()].parent);
  tell(path_);
}

void LimitFeed::read_lending_limits() {
  if (!host_.predicts_hadoop()) lending_limits_ = LendingLimits(host_.tree());
  lenders_.clear();
  is_lender_.clear();
}

void LimitFeed::list_new_lenders() {
  const QueueTree& tree = host_.tree();
  const std::size_t known = is_lender_.size();
  is_lender_.resize(tree.queues.size());
  for (std::size_t at = known; at < tree.queues.size(); ++at) {
    if (!lending_limits_.is_set_for(tree.queues[at])) continue;
    // The root is its own parent.
    for (auto queue = id_at<QueueId>(at); !is_lender_[index_of(queue)]; queue = tree[queue].parent) {
      is_lender_[index_of(queue)] = true;
      lenders_.push_back(queue);
    }
  }
}

void LimitFeed::tell_lenders() {
  if (lending_limits_.is_empty() || told_lenders_ == host_.resolutions()) return;
  list_new_lenders();
  tell(lenders_);
  told_lenders_ = host_.resolutions();
}

[[gnu::noinline]] void LimitFeed::catch_up() {
  tell_lenders();
  tell(demand_.queues());
  told_in_demand_ = host_.resolutions();
}

void LimitFeed::tell(std::span<const QueueId> queues) {
  told_.resize(host_.tree().queues.size());
  for (std::size_t at = 0; at < host_.totals().size(); ++at) {
    const auto label = id_at<LabelId>(at);
    const std::int64_t changed = host_.changed_at(label);
    if (changed <= told_all_) continue;
    std::size_t count = 0;
    if (updates_.size() < queues.size()) updates_.resize(queues.size());
    for (const QueueId queue : queues) {
      if (told_[index_of(queue)] >= changed) continue;
      updates_[count].queue = queue;
      write(queue, label, updates_[count++].limits);
    }
    if (count > 0) or_throw(host_.allocator().update_limits(label, std::span(updates_).first(count)));
  }
  for (const QueueId queue : queues) told_[index_of(queue)] = host_.resolutions();
}

void LimitFeed::tell_all() {
  if (told_all_ == host_.resolutions()) return;
  std::vector<QueueLimits> limits(host_.tree().queues.size());
  for (std::size_t at = 0; at < host_.totals().size(); ++at) {
    const auto label = id_at<LabelId>(at);
    if (host_.changed_at(label) <= told_all_) continue;
    for (std::size_t queue = 0; queue < limits.size(); ++queue)
      write(id_at<QueueId>(queue), label, limits[queue]);
    or_throw(host_.allocator().set_limits(label, limits));
  }
  told_all_ = told_in_demand_ = host_.resolutions();
}

void LimitFeed::follow_queues(const Renumbering& moved) {
  demand_.follow_queues(host_.tree(), moved);
  read_lending_limits();
  tell_all();
}

void LimitFeed::write(QueueId queue, LabelId label, QueueLimits& limits) const {
  const Queue& configured = host_.tree()[queue];
  const std::string& name = host_.name_of(label);
  const Partition& figures = host_.figures(queue, label);
  const float share = figures.absolute_capacity;
  limits.min = figures.min;
  limits.max = figures.max;
  limits.absolute_capacity = std::isfinite(share) ? std::optional(share) : std::nullopt;
  limits.accessible = label == kNoLabel || configured.can_access(name);
  limits.capability = caps_of(host_.capabilities().find(configured, name));
  limits.unlent = unlent_of(lending_limits_.find(configured, name), figures.min);
}

}  // namespace capsched::scheduling
