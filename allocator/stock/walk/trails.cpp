#include "allocator/stock/walk/trails.hpp"

#include <algorithm>

namespace capsched::stock {

const Trail& Trails::offer(const Node& node, bool borrowing) {
  const std::size_t position = node.partition->position;
  if (position >= memories_.size()) memories_.resize(position + 1);
  Memory& memory = memories_[position][borrowing ? 1 : 0];
  if (memory.version == state_.version() && retrace(memory.trail, node)) {
    memory.is_plain &= !memory.trail.is_taken();
    return memory.trail;
  }
  walk(state_, node, borrowing, memory.trail);
  good_until_ = std::min(good_until(), memory.trail.good_until);
  memory.version = version_ = state_.version();
  sum_up(memory);
  return memory.trail;
}

/// False if a walk for this node would leave the trail.
bool Trails::retrace(Trail& trail, const Node& node) const {
  for (std::size_t at = 0; at < trail.steps.size(); ++at) {
    auto& [offer, verdict] = trail.steps[at];
    const Answer before = std::exchange(verdict, judge(state_, offer, node)).answer;
    if (takes_node(verdict.answer)) {
      trail.steps.resize(at + 1);
      return true;
    }
    if (verdict.answer != before) return false;
  }
  return true;
}

void Trails::sum_up(Memory& memory) const {
  const ResourceCalculator& calculator = state_.calculator();
  memory.sizes.clear();
  memory.is_plain = false;
  if (memory.trail.is_taken()) return;
  for (const auto& [offer, verdict] : memory.trail.steps) {
    if (verdict.is_delayed) return;
    if (!offer.on_its_label || !takes_node(offer.if_it_fits)) continue;
    if (takes_node(offer.if_it_does_not)) return;
    const Amounts& size = offer.ask->size;
    if (std::ranges::any_of(memory.sizes,
                            [&](const Amounts& known) { return fits(calculator, known, size); }))
      continue;
    std::erase_if(memory.sizes, [&](const Amounts& known) { return fits(calculator, size, known); });
    memory.sizes.push_back(size);
  }
  // On another node an ask with preferences may count the offer, or let its application's next ask have it.
  memory.is_plain = std::ranges::none_of(
      memory.trail.steps, [](const Trail::Step& step) { return step.offer.ask->prefer.has_value(); });
}

void Trails::set_aside(const Node& node) {
  if (index_of(node.id) >= set_aside_.size()) set_aside_.resize(state_.nodes().size());
  set_aside_[index_of(node.id)] = state_.version();
}

const Trails::Memory* Trails::find(const Partition& partition, bool borrowing) const {
  if (partition.position >= memories_.size()) return nullptr;
  const Memory& memory = memories_[partition.position][borrowing ? 1 : 0];
  return memory.version == state_.version() ? &memory : nullptr;
}

const Trail* Trails::last(const Partition& partition, bool borrowing) const {
  const Memory* memory = find(partition, borrowing);
  return memory != nullptr ? &memory->trail : nullptr;
}

bool Trails::is_wanted(const Partition& partition, bool borrowing) const {
  return borrowing ? !partition.exclusive && state_.default_partition().has_asks() : partition.has_asks();
}

bool Trails::is_worth_offering(const Node& node) const {
  if (index_of(node.id) < set_aside_.size() && set_aside_[index_of(node.id)] == state_.version())
    return false;
  const auto could_be_taken = [&](bool borrowing) {
    if (!is_wanted(*node.partition, borrowing)) return false;
    const Memory* memory = find(*node.partition, borrowing);
    if (memory == nullptr || !memory->is_plain) return true;
    const Amounts& room = state_.killable().empty() ? node.free : node.capacity;
    return std::ranges::any_of(memory->sizes,
                               [&](const Amounts& size) { return fits(state_.calculator(), size, room); });
  };
  return could_be_taken(false) || could_be_taken(true);
}

std::span<const Glance> Trails::sizes_worth_offering() {
  glances_.clear();
  for (const auto& partition : state_.partitions()) {
    for (const bool borrowing : {false, true}) {
      if (!is_wanted(*partition, borrowing) || partition->usable.empty()) continue;
      const Memory* memory = find(*partition, borrowing);
      if (memory == nullptr || !memory->is_plain || (!memory->sizes.empty() && !state_.killable().empty()))
        return {&kAnySize, 1};
      for (const Amounts& size : memory->sizes)
        glances_.push_back(Glance::at(size, state_.calculator().counted()));
    }
  }
  return glances_;
}

}  // namespace capsched::stock
