// Hadoop's refusal of a submission or a request is a Reason, which a call returns as its error.
#pragma once

#include <optional>

#include "capsched/diagnostic.hpp"
#include "capsched/reason.hpp"

namespace capsched::scheduling {

[[nodiscard]] Diagnostic as_error(Reason refusal);

/// Nothing for an error that is no refusal: misuse, bad input or a size limit.
[[nodiscard]] std::optional<Reason> as_refusal(const Diagnostic& error);

/// Gives a refusal of place() the code of its reason.
[[nodiscard]] Diagnostic with_reason_code(Diagnostic refusal);

}  // namespace capsched::scheduling
