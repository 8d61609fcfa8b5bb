// The native side of one scheduler: takes batches of messages, and answers each with a report.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plugin/native/cluster.hpp"
#include "plugin/native/wire.hpp"

namespace capsched::yarn {

/// In the order of Message.java, whose users write the fields that engine.cpp reads.
enum class Message : std::uint8_t {
  kJudgeConfiguration,
  kTakeConfiguration,
  kReset,
  kTree,
  kNode,
  kNodeGone,
  kApp,
  kAppGone,
  kContainers,
  kStarted,
  kEnded,
  kDecide,
  kSettle,
  kJudgeGang,
  kReview,
  kAuditEnd,
  kDrill,
};

class Engine {
 public:
  /// After an exception, the state must be reset. Answer.java reads the result.
  [[nodiscard]] std::string call(Millis now, std::string_view batch);

 private:
  void take(Message message, Reader& in, Millis now);
  void take_fact(Message message, Reader& in, Millis now);
  void judge_configuration(Reader& in);
  void take_configuration();
  void judge_gang(const Declaration& declaration);
  [[nodiscard]] Cluster& cluster();

  Report report_;
  std::optional<CapacityPlan> judged_;  ///< until Hadoop has taken it too
  std::optional<CapacityPlan> plan_;
  std::optional<Cluster> cluster_;
};

}  // namespace capsched::yarn
