// The messages that are read, as releases 2.x to 3.5 word them. Each is known by its first words, and is used
// only if all of it that is needed is there.
#pragma once

#include <optional>
#include <string>

#include "simulator/logs/facts.hpp"

namespace capsched::sim::logs {

/// One line's message, as it is being read.
class Message : public Scanner {
 public:
  Message(std::string_view text, bool is_whole, const std::optional<LineTime>& time, LogFacts& facts)
      : Scanner(text, is_whole), time_(time), facts_(facts) {}

  /// Ends the reading: the line's time, or none if a step has failed or the line has no date.
  [[nodiscard]] Stamp finish() {
    if (!ok()) return {};
    outcome_ = time_ ? Outcome::kUsed : Outcome::kNoDate;
    return time_ ? facts_.stamp(*time_) : Stamp();
  }

  /// For a message that does not show that a ResourceManager was running.
  [[nodiscard]] std::optional<Millis> local_time() const {
    return time_ ? std::optional(time_->local) : std::nullopt;
  }

  enum class Outcome : std::uint8_t { kUnused, kUsed, kNoDate };
  [[nodiscard]] Outcome outcome() const { return outcome_; }

 private:
  const std::optional<LineTime>& time_;
  LogFacts& facts_;
  Outcome outcome_ = Outcome::kUnused;
};

/// The cluster's total, as the last line of this file that changed it gave it.
struct ClusterTotal {
  std::optional<LoggedSize> size;
  std::string last_seen;  ///< the text of the last total on any line
};

// Each returns whether the message starts as one of its own does. If not, it has read nothing.
bool read_container_message(Message& message, LogFacts& facts);
bool read_audit_message(Message& message, LogFacts& facts);
bool read_application_message(Message& message, LogFacts& facts);
bool read_cluster_message(Message& message, ClusterTotal& total, LogFacts& facts);

}  // namespace capsched::sim::logs
