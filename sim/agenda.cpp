#include "sim/agenda.hpp"

#include <algorithm>
#include <bit>

namespace capsched::sim {

// The fields come in registers: copying a record whose fields have just been stored stalls the processor.
void Agenda::file(Millis time, ContainerId container, std::uint32_t ask, LabelId label) {
  const auto at = static_cast<std::uint64_t>(time);
  const std::size_t level = (std::bit_width((at ^ static_cast<std::uint64_t>(time_)) | 1U) - 1) / kDigitBits;
  const std::size_t position = level * kSlotsPerLevel + (at >> (level * kDigitBits)) % kSlotsPerLevel;
  Slot& slot = slots_[position];
  // On the lowest level a slot has one time, and its last entry goes first.
  if (slot.appointments.empty() || time < slot.earliest_at || level == 0) {
    slot.earliest = slot.appointments.size();
    slot.earliest_at = time;
  }
  Appointment& filed = slot.appointments.emplace_back();
  filed.at = time;
  filed.container = container;
  filed.ask = ask;
  filed.label = label;
  occupied_[position / kWordBits] |= std::uint64_t{1} << (position % kWordBits);
  occupied_words_ |= std::uint64_t{1} << (position / kWordBits);
  ++size_;
}

inline std::optional<std::size_t> Agenda::first_slot() const {
  if (occupied_words_ == 0) return std::nullopt;
  const std::size_t word = std::countr_zero(occupied_words_);
  return word * kWordBits + std::countr_zero(occupied_[word]);
}

const Appointment& Agenda::earliest_in(std::size_t slot) const {
  return slots_[slot].appointments[slots_[slot].earliest];
}

const Appointment* Agenda::peek() const {
  const std::optional<std::size_t> slot = first_slot();
  return slot ? &earliest_in(*slot) : nullptr;
}

std::optional<Millis> Agenda::next_time() const {
  const std::optional<std::size_t> slot = first_slot();
  return slot ? std::optional(slots_[*slot].earliest_at) : std::nullopt;
}

std::optional<Appointment> Agenda::take_due(Millis now) {
  std::optional<std::size_t> first = first_slot();
  if (!first || slots_[*first].earliest_at > now) return std::nullopt;
  if (*first >= kSlotsPerLevel) {
    time_ = slots_[*first].earliest_at;
    refile(*first, false);
    drop_cancelled_from_front();
    first = first_slot();
  }
  Slot& slot = slots_[*first];
  const Appointment due = slot.appointments.back();
  slot.appointments.pop_back();
  --slot.earliest;
  --size_;
  if (slot.appointments.empty()) mark_empty(*first);
  drop_cancelled_from_front();
  return due;
}

/// Gives a large buffer back, or each slot would keep the most that it has ever held.
void Agenda::mark_empty(std::size_t slot) {
  constexpr std::size_t kMostKept = 256;
  std::uint64_t& word = occupied_[slot / kWordBits];
  word &= ~(std::uint64_t{1} << (slot % kWordBits));
  if (word == 0) occupied_words_ &= ~(std::uint64_t{1} << (slot / kWordBits));
  if (slots_[slot].appointments.capacity() > kMostKept) slots_[slot].appointments.shrink_to_fit();
}

void Agenda::refile(std::size_t slot, bool drop_cancelled) {
  moving_.clear();
  moving_.swap(slots_[slot].appointments);
  mark_empty(slot);
  size_ -= moving_.size();
  for (const Appointment& appointment : moving_) {
    if (!drop_cancelled || !is_cancelled(appointment)) add(appointment);
  }
}

bool Agenda::is_cancelled(const Appointment& appointment) const {
  return std::ranges::binary_search(cancelled_, appointment.container);
}

void Agenda::drop_cancelled_from_front() {
  while (!cancelled_.empty()) {
    const std::optional<std::size_t> first = first_slot();
    if (!first || !is_cancelled(earliest_in(*first))) return;
    refile(*first, true);
  }
}

void Agenda::cancel(const std::vector<ContainerId>& containers) {
  const auto added = cancelled_.insert(cancelled_.end(), containers.begin(), containers.end());
  std::sort(added, cancelled_.end());
  std::inplace_merge(cancelled_.begin(), added, cancelled_.end());
  if (cancelled_.size() * 32 <= size_) return drop_cancelled_from_front();
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (!slots_[slot].appointments.empty()) refile(slot, true);
  }
  cancelled_.clear();
}

}  // namespace capsched::sim
