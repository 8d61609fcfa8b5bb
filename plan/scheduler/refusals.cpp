#include "plan/scheduler/refusals.hpp"

#include <algorithm>
#include <array>

#include "engine/placement/codes.hpp"

namespace capsched::scheduling {

Diagnostic as_error(Reason refusal) {
  return {.code = std::string(refusal.code),
          .message = std::move(refusal.message),
          .fix = std::move(refusal.fix),
          .where = {.key = std::move(refusal.key)}};
}

std::optional<Reason> as_refusal(const Diagnostic& error) {
  using namespace reason;
  static constexpr std::array kCodes{kUnknownQueue,      kRejectedByRule, kCannotCreateQueue,
                                     kAccessDenied,      kQueueStopped,   kMaximumApplications,
                                     kMaximumAllocation, kUnknownLabel,   kNoLabelAccess};
  const auto* const found = std::ranges::find(kCodes, error.code);
  if (found == kCodes.end()) return std::nullopt;
  return Reason{*found, error.message, error.where.key, error.fix};
}

Diagnostic with_reason_code(Diagnostic refusal) {
  refusal.code = refusal.code == code::kNoSuchLeaf       ? reason::kUnknownQueue
                 : refusal.code == code::kQueueClosed    ? reason::kQueueStopped
                 : refusal.code == code::kAccessDenied   ? reason::kAccessDenied
                 : refusal.code == code::kRejectedByRule ? reason::kRejectedByRule
                                                         : reason::kCannotCreateQueue;
  return refusal;
}

}  // namespace capsched::scheduling
