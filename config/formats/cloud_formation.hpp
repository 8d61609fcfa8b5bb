// The values of a CloudFormation template that its parameters give.
#pragma once

#include <string>

#include "config/formats/settings.hpp"

namespace capsched::formats {

/// Whether the value is a call such as {"Ref": "Share"} or {"Fn::Sub": "..."}.
[[nodiscard]] bool is_intrinsic(const JsonValue& value);

/// What such a call comes to if each parameter has its default, with a note that says so. Throws InputError
/// for one that only a deployment can work out.
[[nodiscard]] std::string by_default_parameters(const JsonValue& call, const JsonValue& root,
                                                Diagnostics& diagnostics);

}  // namespace capsched::formats
