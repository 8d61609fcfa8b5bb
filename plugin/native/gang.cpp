#include "plugin/native/gang.hpp"

#include <algorithm>

namespace capsched::yarn {

std::optional<AskKey> Gang::key() const {
  if (!terms_.priority) return std::nullopt;
  return AskKey{*terms_.priority, kGangRequest};
}

void Gang::clear_requests() { requests_.clear(); }

bool Gang::offer(const LiveAsk& ask, std::size_t position, LabelId label) {
  if (!ask.relax) return false;
  if (!requests_.empty() && (ask.size != size_ || label != label_)) return false;
  terms_.priority = ask.key.priority;
  size_ = ask.size;
  label_ = label;
  requests_.push_back({position, ask.count});
  return true;
}

bool Gang::update(Millis now) {
  if (started_ || requests_.empty() || asked() >= min_) {
    held_since_.reset();
    return false;
  }
  held_since_ = held_since_.value_or(now);
  if (now - *held_since_ < terms_.timeout) return false;
  held_since_.reset();
  min_ = 0;
  timed_out_ = true;
  return true;
}

std::optional<Millis> Gang::deadline() const {
  return held_since_ ? std::optional(*held_since_ + terms_.timeout) : std::nullopt;
}

AskSpec Gang::ask() const {
  GangSpec spec = terms_.spec;
  spec.min = min_;
  return {.size = size_, .label = label_, .count = is_held() ? 0 : asked(), .gang = spec};
}

std::int64_t Gang::asked() const {
  std::int64_t count = 0;
  for (const Request& request : requests_) count += request.count;
  return count;
}

std::size_t Gang::take_slot() {
  const std::size_t position = requests_.at(0).position;
  if (--requests_.front().count == 0) requests_.pop_front();
  return position;
}

void Gang::give_back_slot(std::size_t position) { requests_.push_front({position, 1}); }

bool Gang::claim(std::int32_t priority) {
  if (!has_priority(priority)) return false;
  terms_.priority = priority;
  started_ = true;
  held_since_.reset();
  return true;
}

void Gang::retire_one() { min_ = std::max<std::int64_t>(min_ - 1, 0); }

}  // namespace capsched::yarn
