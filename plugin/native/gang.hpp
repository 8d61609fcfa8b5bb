// One attempt's gang: gathers its requests into one ask, and holds them until they reach the minimum.
#pragma once

#include <deque>
#include <optional>

#include "plugin/native/gang_terms.hpp"

namespace capsched::yarn {

class Gang {
 public:
  explicit Gang(GangTerms terms) : terms_(std::move(terms)), min_(terms_.spec.min) {}

  [[nodiscard]] const GangTerms& terms() const { return terms_; }
  /// Of the ask that its requests become. There is none until its priority is known.
  [[nodiscard]] std::optional<AskKey> key() const;

  /// Any priority can be its own until it is known.
  [[nodiscard]] bool has_priority(std::int32_t priority) const {
    return terms_.priority.value_or(priority) == priority;
  }

  /// Forgets its requests, before they are all offered again.
  void clear_requests();
  /// Takes a request of its priority, if that has the size and label of the others and may go anywhere.
  [[nodiscard]] bool offer(const LiveAsk& ask, std::size_t position, LabelId label);
  /// Starts or ends the holding of its requests. Returns true if this call times it out.
  bool update(Millis now);
  /// When update() would time it out.
  [[nodiscard]] std::optional<Millis> deadline() const;

  /// What the allocator may place. Its size is empty until a request has been taken.
  [[nodiscard]] AskSpec ask() const;
  /// What admission still keeps room for.
  [[nodiscard]] std::int64_t min() const { return min_; }
  [[nodiscard]] std::int64_t asked() const;
  [[nodiscard]] bool is_held() const { return held_since_.has_value(); }
  [[nodiscard]] bool timed_out() const { return timed_out_; }

  /// The position of the request that a proposed container meets.
  [[nodiscard]] std::size_t take_slot();
  void give_back_slot(std::size_t position);
  /// Whether a running container of that priority is one of its own. If so, it has started.
  bool claim(std::int32_t priority);
  /// One of its containers has ended, and needs no replacement.
  void retire_one();

 private:
  struct Request {
    std::size_t position = 0;
    std::int64_t count = 0;
  };

  GangTerms terms_;
  std::int64_t min_;
  std::deque<Request> requests_;
  Resources size_;
  LabelId label_ = kNoLabel;
  std::optional<Millis> held_since_;
  bool started_ = false;
  bool timed_out_ = false;
};

}  // namespace capsched::yarn
