#include "config/xml/plain_runs.hpp"

#include <array>
#include <optional>

#include "core/limits.hpp"

namespace capsched {
namespace {

constexpr std::string_view kMark = "<?run?>";

using ByteSet = std::array<bool, 256>;

constexpr ByteSet kSpaces = [] {
  ByteSet set{};
  set[' '] = set['\t'] = set['\n'] = set['\r'] = true;
  return set;
}();

/// What XML takes as it stands, wherever it is.
constexpr ByteSet with_literals(ByteSet set) {
  for (unsigned char c = ' '; c <= '~'; ++c) set[c] = c != '<' && c != '>' && c != '&';
  return set;
}

constexpr ByteSet kOneLine = with_literals({});
constexpr ByteSet kProse = with_literals(kSpaces);

std::string_view take_all(std::string_view& text, const ByteSet& set) {
  const auto has = [&](std::size_t at) { return set[static_cast<unsigned char>(text[at])]; };
  std::size_t size = 0;
  while (size + 4 <= text.size() && has(size) && has(size + 1) && has(size + 2) && has(size + 3)) size += 4;
  while (size < text.size() && has(size)) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

inline bool take(std::string_view& text, std::string_view tag) {
  if (!text.starts_with(tag)) return false;
  text.remove_prefix(tag.size());
  return true;
}

inline bool take_after_spaces(std::string_view& text, std::string_view tag) {
  take_all(text, kSpaces);
  return take(text, tag);
}

/// Leaves `text` alone unless it starts with a plain property.
std::optional<PlainProperty> take_property(std::string_view& text) {
  std::string_view rest = text;
  PlainProperty found;
  if (!take_after_spaces(rest, "<property>") || !take_after_spaces(rest, "<name>")) return std::nullopt;
  found.name = take_all(rest, kOneLine);
  if (!take(rest, "</name>") || !take_after_spaces(rest, "<value>")) return std::nullopt;
  found.value = take_all(rest, kOneLine);
  if (!take(rest, "</value>")) return std::nullopt;
  if (take_after_spaces(rest, "<description>")) {
    take_all(rest, kProse);
    if (!take(rest, "</description>")) return std::nullopt;
    found.described = true;
  }
  if (!take_after_spaces(rest, "</property>") || found.name.empty() || found.value.empty() ||
      text.size() - rest.size() > limits::kXmlTokenBytes)
    return std::nullopt;
  text = rest;
  return found;
}

}  // namespace

CutText cut_plain_runs(std::string_view utf8) {
  CutText cut;
  std::size_t copied = 0;
  std::size_t found = 0;
  for (std::size_t at = utf8.find('<'); at != std::string_view::npos; at = utf8.find('<', at)) {
    std::string_view text = utf8.substr(at);
    if (text.starts_with("<!DOCTYPE")) return {};
    PlainRun run;
    while (const std::optional<PlainProperty> property = take_property(text))
      run.properties.push_back(*property);
    if (run.properties.empty()) {
      at = text.starts_with("<!--") ? utf8.find("-->", at) : at + 1;
      continue;
    }
    found += run.properties.size();
    if (found > limits::kXmlElements) return {};
    run.mark_offset = cut.rest.append(utf8.substr(copied, at - copied)).size();
    cut.rest.append(kMark);
    copied = utf8.size() - text.size();
    run.bytes_cut = copied - at - kMark.size();
    cut.runs.push_back(std::move(run));
    at = copied;
  }
  if (!cut.runs.empty()) cut.rest.append(utf8.substr(copied));
  return cut;
}

}  // namespace capsched
