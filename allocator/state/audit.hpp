// Collects the faults that the parts of the allocator find when each recounts its own data.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "allocator/state/scheduler_state.hpp"

namespace capsched::alloc {

class Audit {
 public:
  explicit Audit(const SchedulerState& state) : state_(state) {}

  /// Names what the next checks are about.
  void about(std::string subject) { subject_ = std::move(subject); }

  // Each shows `check` all records of one kind, and names them as it goes.

  void apps(const auto& check) {
    for (const auto& [id, app] : state_.apps())
      visit("application " + std::to_string(index_of(id)), app, check);
  }
  void asks(const auto& check) {
    apps([&](const App& app) {
      for (const auto& [key, ask] : app.asks) check(ask);
    });
  }
  void nodes(const auto& check) {
    for (const auto& node : state_.nodes()) {
      if (node) visit("node " + node->name, *node, check);
    }
  }
  void partitions(const auto& check) {
    for (const auto& [id, partition] : state_.labels())
      visit("label " + std::to_string(index_of(id)), *partition, check);
  }
  void queues(const auto& check) {
    for (const Queue& queue : state_.queues()) {
      for (const PartitionQueue* part : queue.partitions) visit("queue " + queue.spec.path, *part, check);
    }
  }

  void expect(bool holds, std::string_view what) {
    if (!holds) faults_.push_back(fault(what));
  }

  /// The item's entry must have that mask, and agree with the ranking.
  void check_entry(const auto& ranking, const auto& item, const IndexEntry& entry, SizeMask mask) {
    expect(entry.mask == mask, "its place in an index");
    if (entry.mask == 0) return;
    ++entries_[&ranking];
    const auto* listed = ranking.at(entry.rank);
    expect(listed != nullptr && listed->item == &item && entry == IndexEntry{listed->rank, listed->mask},
           "its entry in an index");
  }

  /// The ranking must be in order, and hold only the items that check_entry() is shown, before or after.
  void check_ranking(const auto& ranking, std::string_view what) {
    const Rank* previous = nullptr;
    SizeMask mask = 0;
    std::size_t size = 0;
    const bool disordered = ranking.find(kAnySize, [&](const auto& listed) {
      mask |= listed.mask;
      ++size;
      const Rank* before = std::exchange(previous, &listed.rank);
      return before != nullptr && !(*before < listed.rank);
    });
    expect(!disordered && mask == ranking.mask(), what);
    if (size > 0) sizes_.push_back({&ranking, size, fault(what)});
  }

  /// One line per fault.
  std::vector<std::string> faults() && {
    for (RankingSize& found : sizes_) {
      if (found.size != entries_[found.ranking]) faults_.push_back(std::move(found.fault));
    }
    return std::move(faults_);
  }

 private:
  static constexpr const char* kWhole = "the allocator";

  struct RankingSize {
    const void* ranking;
    std::size_t size;
    std::string fault;
  };

  void visit(std::string subject, const auto& record, const auto& check) {
    about(std::move(subject));
    check(record);
    about(kWhole);
  }

  std::string fault(std::string_view what) const {
    return std::string(subject_).append(": ").append(what).append(" is wrong");
  }

  const SchedulerState& state_;
  std::string subject_ = kWhole;
  std::vector<std::string> faults_;
  std::map<const void*, std::size_t> entries_;  // by ranking
  std::vector<RankingSize> sizes_;
};

}  // namespace capsched::alloc
