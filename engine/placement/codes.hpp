// The diagnostic codes of placement. Each has a section in docs/diagnostics/placement.md.
#pragma once

#include <string_view>

namespace capsched::code {

// The ResourceManager does not start.
inline constexpr std::string_view kBadMapping = "BAD_MAPPING";
inline constexpr std::string_view kBadMappingTarget = "BAD_MAPPING_TARGET";
inline constexpr std::string_view kBadTemplate = "BAD_TEMPLATE";

// A submission is refused.
inline constexpr std::string_view kRejectedByRule = "REJECTED_BY_RULE";
inline constexpr std::string_view kNoSuchLeaf = "NO_SUCH_LEAF";
inline constexpr std::string_view kCannotCreateQueue = "CANNOT_CREATE_QUEUE";
inline constexpr std::string_view kAccessDenied = "ACCESS_DENIED";
inline constexpr std::string_view kQueueClosed = "QUEUE_CLOSED";

// Legal, and probably not what was meant.
inline constexpr std::string_view kRulesUnchecked = "RULES_UNCHECKED";
inline constexpr std::string_view kRulesIgnored = "RULES_IGNORED";
inline constexpr std::string_view kRuleSlip = "RULE_SLIP";
inline constexpr std::string_view kRuleShadowed = "RULE_SHADOWED";
inline constexpr std::string_view kRuleDenied = "RULE_DENIED";
inline constexpr std::string_view kNoDefaultQueue = "NO_DEFAULT_QUEUE";
inline constexpr std::string_view kAclVoided = "ACL_VOIDED";
inline constexpr std::string_view kAclsOff = "ACLS_OFF";
inline constexpr std::string_view kAclSlip = "ACL_SLIP";
inline constexpr std::string_view kTemplateRunsOut = "TEMPLATE_RUNS_OUT";
inline constexpr std::string_view kCreationFails = "CREATION_FAILS";

}  // namespace capsched::code
