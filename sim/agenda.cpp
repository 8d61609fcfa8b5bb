#include "sim/agenda.hpp"

#include <algorithm>
#include <tuple>

namespace capsched::sim {
namespace {

constexpr auto kLater = [](const Appointment& a, const Appointment& b) {
  return std::tie(a.at, a.container, a.ask) > std::tie(b.at, b.container, b.ask);
};

}  // namespace

void Agenda::add(const Appointment& appointment) {
  heap_.push_back(appointment);
  std::push_heap(heap_.begin(), heap_.end(), kLater);
}

void Agenda::cancel(const std::vector<ContainerId>& containers) {
  const auto added = cancelled_.insert(cancelled_.end(), containers.begin(), containers.end());
  std::sort(added, cancelled_.end());
  std::inplace_merge(cancelled_.begin(), added, cancelled_.end());
  if (cancelled_.size() * 8 < heap_.size()) return drop_cancelled_from_top();
  std::erase_if(
      heap_, [&](const Appointment& due) { return std::ranges::binary_search(cancelled_, due.container); });
  std::make_heap(heap_.begin(), heap_.end(), kLater);
  cancelled_.clear();
}

std::optional<Millis> Agenda::next_time() const {
  return heap_.empty() ? std::nullopt : std::optional(heap_.front().at);
}

std::optional<Appointment> Agenda::take_due(Millis now) {
  if (heap_.empty() || heap_.front().at > now) return std::nullopt;
  const Appointment due = heap_.front();
  pop();
  drop_cancelled_from_top();
  return due;
}

void Agenda::pop() {
  std::pop_heap(heap_.begin(), heap_.end(), kLater);
  heap_.pop_back();
}

void Agenda::drop_cancelled_from_top() {
  while (!heap_.empty() && std::ranges::binary_search(cancelled_, heap_.front().container)) pop();
}

}  // namespace capsched::sim
