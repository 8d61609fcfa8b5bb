#include "simulator/host/pending_meter.hpp"

namespace capsched::sim {

[[gnu::noinline]] void PendingMeter::add(const AskRun& ask, std::int64_t more) {
  if (more == 0) return;
  std::vector<double>& change = changes_[{ask.leaf, ask.label}];
  change.resize(ask.size->size());
  for (std::size_t type = 0; type < change.size(); ++type)
    change[type] += static_cast<double>((*ask.size)[type]) * static_cast<double>(more);
}

[[gnu::noinline]] void PendingMeter::report_changes(const QueueTree& tree, Millis now) {
  for (const auto& [place, by] : std::exchange(changes_, {}))
    on_pending_({now, tree[place.first].path, host_.name_of(place.second), by});
}

}  // namespace capsched::sim
