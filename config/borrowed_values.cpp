#include "config/borrowed_values.hpp"

#include <fmt/core.h>

#include "config/used_keys.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

/// A message may hold a value cut up or corrected, so a short run in common is enough.
bool repeats_part_of(std::string_view text, std::string_view value) {
  constexpr std::size_t kRun = 4;
  for (std::size_t at = 0; at + kRun <= text.size(); ++at) {
    if (value.find(text.substr(at, kRun)) != std::string_view::npos) return true;
  }
  return false;
}

void mask_quotations(std::string& message, std::size_t from, std::string_view value) {
  const std::size_t first = message.find('"', from);
  const std::size_t last = message.rfind('"');
  if (first < last && repeats_part_of(std::string_view(message).substr(first, last - first), value))
    message.replace(first + 1, last - first - 1, kMask);
}

}  // namespace

void mask_borrowed(const Substitution& variables, std::string_view key, std::string& message,
                   std::string& fix) {
  const Property* property = variables.properties().find(key);
  if (property == nullptr || property->value.find("${") == std::string::npos) return;
  Substitution again(variables.properties(), variables.environment());
  const std::string text = again.expand(*property).value_or(property->value);
  const std::string typed = quote(property->value);
  for (const Property* source : again.sources()) {
    if (is_used_key(source->key)) continue;
    message = replace_all(replace_all(message, quote(text), typed), quote(trim(text)), typed);
    const std::size_t at = message.find(typed);
    mask_quotations(message, at == std::string::npos ? 0 : at + typed.size(), source->value);
    if (fix.find("--env") == std::string::npos && repeats_part_of(fix, source->value))
      fix = fmt::format("correct {} at {}:{}", source->key, source->file, source->line);
  }
}

}  // namespace capsched
