#include "simulator/host/recorder.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"

namespace capsched::sim {

Recorder::Recorder(const scheduling::HostedCluster& host, std::function<void(const UsageChange&)> on_usage)
    : host_(host),
      on_usage_(std::move(on_usage)),
      usage_(host.tree(), host.totals().size()),
      waits_(host.tree().queues.size()) {
  if (on_usage_) usage_.watch();
}

[[gnu::noinline, gnu::flatten]] void Recorder::catch_up() {
  for (auto& [leaf, node, size, at, wait, is_start] :
       std::span(changes_).first(std::exchange(uncounted_, 0))) {
    const LabelId label = host_.label_of(node);
    is_start ? usage_.start(leaf, label, *size, at) : usage_.end(leaf, label, *size, at);
    if (wait != kNotAllocated) waits_[index_of(leaf)].add(std::exchange(wait, kNotAllocated));
  }
}

[[gnu::noinline]] void Recorder::note_loan(QueueId leaf, NodeId node) {
  loans_.emplace(leaf, host_.label_of(node));
}

[[gnu::noinline]] void Recorder::look_for_overdrafts() {
  catch_up();
  for (const auto& [leaf, label] : std::exchange(loans_, {})) {
    for (QueueId queue = leaf; queue != kRootQueue; queue = host_.tree()[queue].parent)
      look_for_overdraft(queue, label);
  }
}

void Recorder::look_for_overdraft(QueueId queue, LabelId label) {
  const Resources used = usage_.current(queue, label);
  const Resources& max = host_.resolution().at(queue, label).max;
  for (std::size_t type = 0; type < host_.tree().settings.calculator.counted(); ++type) {
    if (used[type] <= max[type]) continue;
    Overdraft& worst =
        overdrafts_.try_emplace({label, host_.tree()[queue].path}, Overdraft{type}).first->second;
    if (worst.resource == type && used[type] > worst.used) worst = {type, used[type], max[type]};
  }
}

[[gnu::noinline]] void Recorder::report_changes(Millis now) {
  catch_up();
  usage_rose_ = false;
  for (const auto& [place, before] : usage_.take_touched()) {
    const auto [queue, label] = place;
    const Resources used = usage_.current(queue, label);
    if (used != before) on_usage_({now, usage_.path_of(queue), host_.name_of(label), used});
  }
}

void Recorder::follow_new_queues() {
  if (waits_.size() == host_.tree().queues.size()) return;
  waits_.resize(host_.tree().queues.size());
  usage_.follow_queues(host_.tree(), {});
}

void Recorder::follow_queues(const QueueTree& before, const scheduling::Renumbering& moved, Millis now) {
  catch_up();
  report_usage(now);
  usage_.follow_queues(host_.tree(), moved);
  // The waits in a queue that is gone still count for the queues that were above it.
  std::vector<WaitHistogram> waits(host_.tree().queues.size());
  for (std::size_t old = 0; old < moved.size(); ++old) {
    std::size_t heir = old;
    while (!moved[heir]) heir = index_of(before.queues[heir].parent);
    waits[index_of(moved[heir].value_or(kRootQueue))].merge(waits_[old]);
  }
  waits_ = std::move(waits);
}

void Recorder::write_to(Outcome& outcome, const std::vector<std::int64_t>& waiting) {
  catch_up();
  const ResourceTypes& types = host_.tree().settings.types;
  for (const auto& [place, worst] : overdrafts_) {
    outcome.overdrafts.push_back(fmt::format(
        "{} held {}{}, where its maximum is {}: borrowing a non-exclusive label ignores its maximum.",
        place.second, types.describe(worst.resource, worst.used), on_label(host_.name_of(place.first)),
        types.describe(worst.resource, worst.max)));
  }
  outcome.filled_the_allocator = filled_the_allocator_;
  outcome.queues.resize(waits_.size());
  std::vector<std::vector<Usage>> usage = usage_.summaries(outcome.end);
  // Children come after their parents, so each is complete when it is added to its parent.
  for (std::size_t at = waits_.size(); at-- > 0;) {
    QueueOutcome& queue = outcome.queues[at];
    queue.usage = std::move(usage[at]);
    queue.waits.merge(waits_[at]);
    queue.waiting += waiting[at];
    if (at == index_of(kRootQueue)) break;
    QueueOutcome& parent = outcome.queues[index_of(host_.tree().queues[at].parent)];
    parent.waits.merge(queue.waits);
    parent.waiting += queue.waiting;
  }
}

}  // namespace capsched::sim
