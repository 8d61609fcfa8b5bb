#include "simulator/app_run.hpp"

namespace capsched::sim {

void Backlog::add(std::int64_t containers, Millis now) {
  Batch& last = later_.empty() ? first_ : later_.back();
  if (size_ == 0) {
    first_ = {containers, now};
  } else if (last.since == now) {
    last.containers += containers;
  } else {
    later_.push_back({containers, now});
  }
  size_ += containers;
}

Millis Backlog::take() {
  const Millis since = first_.since;
  --size_;
  if (--first_.containers == 0 && !later_.empty()) {
    first_ = later_.front();
    later_.erase(later_.begin());
  }
  return since;
}

}  // namespace capsched::sim
