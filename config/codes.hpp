// The diagnostic codes of reading files and values. Each has a section in docs/diagnostics.md.
#pragma once

#include <string_view>

namespace capsched::code {

inline constexpr std::string_view kXmlMalformed = "XML_MALFORMED";
inline constexpr std::string_view kIncludeFailed = "INCLUDE_FAILED";
inline constexpr std::string_view kIncludeSkipped = "INCLUDE_SKIPPED";
inline constexpr std::string_view kPropertyDropped = "PROPERTY_DROPPED";
inline constexpr std::string_view kFinalOverridden = "FINAL_OVERRIDDEN";
inline constexpr std::string_view kEnvironmentAssumed = "ENVIRONMENT_ASSUMED";
inline constexpr std::string_view kVariableLoop = "VARIABLE_LOOP";
inline constexpr std::string_view kNotANumber = "NOT_A_NUMBER";
inline constexpr std::string_view kUnknownClass = "UNKNOWN_CLASS";
inline constexpr std::string_view kClassUnchecked = "CLASS_UNCHECKED";

}  // namespace capsched::code
