#include "rest/plugin_reasons.hpp"

#include <array>
#include <charconv>
#include <utility>

namespace capsched::rest {
namespace {

/// The plugin writes the sentences of plan/reasons.cpp without their codes. The first phrase found decides.
constexpr std::array<std::pair<std::string_view, std::string_view>, 26> kPhrases{{
    {"its minimum ", reason::kNotAdmitted},
    {"lending limits leave it ", reason::kLendingLimit},
    {" is being held for an application in ", reason::kNodesHeld},
    {"in the way of a gang", reason::kNodesHeld},
    {"containers are ending fast enough", reason::kAwaitingTurnover},
    {" has a capability of ", reason::kCapability},
    {"its gang needs ", reason::kGangDoesNotFit},
    {" may not use the label ", reason::kNoLabelAccess},
    {" takes containers", reason::kNoUsableNode},
    {"the closest usable node", reason::kLargerThanNode},
    {"the user limit is ", reason::kUserLimit},
    {" may borrow ", reason::kUserLimit},
    {" is at its maximum", reason::kQueueMaximum},
    {"the maximum of ", reason::kQueueMaximum},
    {" is full: ", reason::kNodesFull},
    {" has room: ", reason::kNodesFull},
    {"keeps the last room", reason::kNodesFull},
    {" held for it", reason::kNodesFull},
    {"Hadoop has reserved ", reason::kNodesHeld},
    {" held for larger ", reason::kNodesHeld},
    {"capsched's limit is ", reason::kContainerLimit},
    {"on its blacklist", reason::kBlacklisted},
    {"that it does not prefer", reason::kLocalityDelay},
    {"relax_locality is off", reason::kPreferredNodesFull},
    {"preemption is clearing ", reason::kPreempting},
    {"until preemption has cleared", reason::kRoomHeld},
}};

/// If `text` starts with `start`, removes that.
bool take_start(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

std::optional<std::int64_t> take_integer(std::string_view& text) {
  std::int64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

/// Undoes Reason::sentence().
Reason reason_from(std::string_view sentence) {
  constexpr std::string_view kSee = "; see ";
  const std::size_t see = sentence.rfind(kSee);
  Reason made{reason::kNotYet, std::string(sentence.substr(0, see))};
  if (see != std::string_view::npos) made.key = sentence.substr(see + kSee.size());
  for (const auto& [phrase, code] : kPhrases) {
    if (made.message.find(phrase) != std::string::npos) return {code, made.message, made.key};
  }
  return made;
}

std::optional<PluginReason> read_sentence(std::string_view text) {
  if (text.starts_with("its gang has asked "))
    return PluginReason{.reason = {reason::kNotYet, std::string(text)}};
  // The cluster may run an older plugin, which says "master".
  if (take_start(text, "its AM: ") || take_start(text, "its master: ") ||
      take_start(text, "it is not admitted: "))
    return PluginReason{.of_am = true, .reason = reason_from(text)};
  const std::optional<std::int64_t> containers = take_integer(text);
  if (!containers ||
      !(take_start(text, " containers of priority ") || take_start(text, " container of priority ")))
    return std::nullopt;
  const std::optional<std::int64_t> priority = take_integer(text);
  if (!priority || !take_start(text, ": ")) return std::nullopt;
  return PluginReason{.priority = priority, .containers = *containers, .reason = reason_from(text)};
}

}  // namespace

std::vector<PluginReason> plugin_reasons(std::string_view diagnostics) {
  std::vector<PluginReason> reasons;
  if (!take_start(diagnostics, "capsched: waiting: ")) return reasons;
  while (!diagnostics.empty()) {
    const std::string_view sentence = diagnostics.substr(0, diagnostics.find(". "));
    if (std::optional<PluginReason> read = read_sentence(sentence)) reasons.push_back(std::move(*read));
    diagnostics.remove_prefix(sentence.size());
    take_start(diagnostics, ". ");
  }
  return reasons;
}

}  // namespace capsched::rest
