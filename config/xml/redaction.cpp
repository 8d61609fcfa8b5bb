#include "config/xml/redaction.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace capsched {

Redaction::Redaction(std::string_view text) : text_(text), rest_(text), redacted_(text) {
  std::ranges::replace_if(
      redacted_, [](char c) { return c != ' ' && c != '\t' && c != '\r' && c != '\n'; }, kHiddenByte);
}

std::string_view Redaction::take(std::size_t count) {
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(taken.size());
  return taken;
}

void Redaction::show_as(std::string_view part, std::string_view redacted) {
  if (!part.empty()) std::ranges::copy(redacted, redacted_.begin() + (part.data() - text_.data()));
}

std::string with_masks(std::string_view redacted) {
  constexpr std::string_view kInStretch("\0 \t", 3);
  std::string masked;
  while (hides_something(redacted)) {
    const std::size_t first = redacted.find(kHiddenByte);
    const std::size_t last = redacted.rfind(kHiddenByte, redacted.find_first_not_of(kInStretch, first));
    masked.append(redacted.substr(0, first)).append(kMask);
    redacted.remove_prefix(last + 1);
  }
  return masked.append(redacted);
}

std::string_view property_around(std::string_view line, std::size_t offset) {
  constexpr std::size_t kNone = std::string_view::npos;
  constexpr std::string_view kOpen = "<property";
  constexpr std::string_view kClose = "</property>";
  const std::size_t open = line.rfind(kOpen, offset);
  const std::size_t closed = line.substr(0, offset).rfind(kClose);
  const std::size_t begin = std::max(open == kNone ? 0 : open, closed == kNone ? 0 : closed + kClose.size());
  const std::size_t close = line.find(kClose, begin);
  const std::size_t end =
      std::min(line.find(kOpen, offset + 1), close == kNone ? kNone : close + kClose.size());
  return line.substr(begin, end - begin);
}

}  // namespace capsched
