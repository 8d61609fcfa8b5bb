#include "render/excerpts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/formats/redaction.hpp"
#include "config/formats/text_file.hpp"
#include "config/xml/redaction.hpp"
#include "core/text.hpp"

namespace capsched::render {
namespace {

constexpr std::size_t kLongestLine = 200;
constexpr int kFarthestValue = 3;
constexpr std::size_t kNone = std::string_view::npos;

std::vector<std::string> redacted_lines(const std::string& bytes, const std::string& file) {
  const std::string text = formats::decode_any(bytes, file);
  if (text.find('\0') != kNone) return {};
  const std::string redacted = formats::redact(text);
  const std::vector<std::string_view> lines = formats::lines_of(redacted);
  return {lines.begin(), lines.end()};
}

/// Where the key last stands whole, and not as the start of a longer one.
std::size_t end_of_key(std::string_view line, std::string_view key) {
  for (std::size_t at = key.empty() ? kNone : line.rfind(key); at != kNone;
       at = line.substr(0, at).rfind(key)) {
    const std::size_t end = at + key.size();
    if (end == line.size() || line.substr(end, 1).find_first_of("<\"'=: \t") == 0) return end;
  }
  return kNone;
}

/// The part of a line that belongs to the property whose key ends at `key_end`.
std::string_view own_part(std::string_view line, std::size_t key_end) {
  if (line.find("<property") != kNone || line.find("</property>") != kNone)
    return property_around(line, key_end);
  if (line.substr(key_end, 1) != "\"") return line;
  if (trim(line.substr(key_end + 1)).starts_with(':')) {
    const std::size_t begin = line.rfind('"', key_end - 1);
    const std::size_t value = line.find_first_not_of(": \t", key_end + 1);
    const std::size_t end =
        line.find_first_of(",}", value != kNone && line[value] == '"' ? line.find('"', value + 1) : value);
    return begin == kNone ? line : line.substr(begin, end - begin);
  }
  const std::size_t begin = line.rfind('{', key_end);
  const std::string_view object = line.substr(begin == kNone ? 0 : begin);
  return object.substr(0, std::min(object.find("\"}"), object.size()) + 2);
}

/// The same with its indentation, or with dots for what else the line holds.
std::string without_neighbours(std::string_view line, std::string_view own) {
  const std::string_view before(line.data(), own.data());
  const std::string_view after = line.substr(before.size() + own.size());
  return with_masks(fmt::format("{}{}{}", trim(before).empty() ? before : "...", own,
                                trim(after).size() <= 1 ? after : "..."));
}

/// The value that follows `from`, in XML, JSON or YAML, or after an equals sign.
std::string_view value_in(std::string_view line, std::size_t from) {
  const std::string_view rest = line.substr(from);
  if (trim(rest).starts_with('=')) return rest.substr(rest.find('=') + 1);
  if (rest.starts_with(": ")) return trim(rest.substr(1));
  if (const std::size_t tag = rest.find("<value>"); tag != kNone && tag < rest.find("</property>"))
    return rest.substr(tag + 7, rest.find("</value>", tag) - tag - 7);
  const std::size_t colon = rest.starts_with("\":") ? 1 : rest.find("\"value\"");
  const std::size_t open = colon == kNone ? kNone : rest.find('"', rest.find(':', colon));
  return open == kNone ? "" : rest.substr(open + 1, rest.find('"', open + 1) - open - 1);
}

std::string shown(std::string_view text) { return printable(replace_all(text, "\t", "  ")); }

/// Cuts fall between characters.
std::size_t boundary(std::string_view text, std::size_t at) {
  at = std::min(at, text.size());
  while (at > 0 && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) --at;
  return at;
}

SourceLine cut(int number, std::string_view line, std::string_view value) {
  const std::size_t mark = value.empty() ? line.size() : static_cast<std::size_t>(value.data() - line.data());
  const std::size_t first = line.size() <= kLongestLine || value.empty()
                                ? 0
                                : boundary(line, mark - std::min(mark, kLongestLine / 2));
  const std::size_t last = boundary(line, first + kLongestLine);
  const auto part = [&](std::size_t begin, std::size_t end) {
    return shown(line.substr(0, std::min(end, last)).substr(std::min(begin, last)));
  };
  return {number, (first > 0 ? "..." : "") + part(first, mark), part(mark, mark + value.size()),
          part(mark + value.size(), last) + (last < line.size() ? "..." : "")};
}

}  // namespace

const std::vector<std::string>& Excerpts::lines_in(const std::string& file) {
  const auto [lines, is_new] = lines_.try_emplace(file);
  const auto source = sources_.find(file == display_name("-") ? "-" : file);
  if (is_new && source != sources_.end()) lines->second = redacted_lines(*source->second, file);
  return lines->second;
}

std::vector<SourceLine> Excerpts::of(const SourceLocation& where) {
  if (where.line <= 0) return {};
  const std::vector<std::string>& lines = lines_in(where.file);
  if (where.line > std::ssize(lines) || trim(lines[where.line - 1]).empty()) return {};
  const std::string_view whole = lines[where.line - 1];
  const std::size_t found = end_of_key(whole, where.key);
  if (found == kNone && whole.find("<property") != whole.rfind("<property")) return {};
  const std::string line = without_neighbours(whole, found == kNone ? whole : own_part(whole, found));
  const std::size_t key_end = end_of_key(line, where.key);
  const std::string_view value = key_end == kNone ? "" : value_in(line, key_end);
  // The start of a file that is all on one line says nothing about a fault within it.
  if (value.empty() && line.size() > 4 * kLongestLine) return {};
  std::vector excerpt{cut(where.line, line, value)};
  const int farthest = where.key.empty() || !value.empty()
                           ? 0
                           : std::min(where.line + kFarthestValue, static_cast<int>(lines.size()));
  for (int number = where.line + 1; number <= farthest; ++number) {
    const std::string later = with_masks(lines[number - 1]);
    if (later.find("property") != kNone || trim(later).starts_with('}')) break;
    if (later.find("<value") == kNone && later.find("\"value\"") == kNone) continue;
    excerpt.push_back(cut(number, later, key_end == kNone ? "" : value_in(later, 0)));
    break;
  }
  return excerpt;
}

}  // namespace capsched::render
