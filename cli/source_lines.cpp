#include "cli/source_lines.hpp"

#include <algorithm>
#include <map>

#include "config/references.hpp"
#include "config/xml_encoding.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "forms/text_file.hpp"

namespace capsched::cli {
namespace {

constexpr std::size_t kLongestLine = 200;
constexpr int kFarthestValue = 3;
constexpr std::size_t kNone = std::string_view::npos;

struct Source {
  std::string text;
  std::vector<std::string_view> lines;
};

std::map<std::string, Source>& sources() {
  static std::map<std::string, Source> the_sources;
  return the_sources;
}

const std::vector<std::string_view>& lines_in(const std::string& file) {
  try {
    if (!sources().contains(file)) keep_source(file, is_readable_file(file) ? read_file(file) : "");
  } catch (const InputError&) {
    keep_source(file, "");
  }
  return sources().at(file).lines;
}

/// Where the key stands whole, and not as the start of a longer one.
std::size_t end_of_key(std::string_view line, std::string_view key) {
  for (std::size_t at = key.empty() ? kNone : line.find(key); at != kNone; at = line.find(key, at + 1)) {
    const std::size_t end = at + key.size();
    if (end == line.size() || line.substr(end, 1).find_first_of("<\"'= \t") == 0) return end;
  }
  return kNone;
}

/// The value that follows `from`, in XML, in JSON or after an equals sign.
std::string_view value_in(std::string_view line, std::size_t from) {
  const std::string_view rest = line.substr(from);
  if (trim(rest).starts_with('=')) return rest.substr(rest.find('=') + 1);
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

std::string read_source(const std::string& path) {
  std::string bytes = read_file(path);
  if (path == "-" || !is_readable_file(path)) keep_source(display_name(path), bytes);
  return bytes;
}

void keep_source(const std::string& file, const std::string& bytes) {
  const Result<std::optional<std::string>> decoded = decode_xml(bytes, file);
  Source& source = sources()[file];
  source.text = forms::decode_text(decoded && *decoded ? **decoded : bytes);
  source.lines.clear();
  if (source.text.find('\0') == kNone) source.lines = forms::lines_of(source.text);
}

std::vector<SourceLine> excerpt_of(const SourceLocation& where) {
  if (where.line <= 0) return {};
  const std::vector<std::string_view>& lines = lines_in(where.file);
  if (where.line > std::ssize(lines) || trim(lines[where.line - 1]).empty()) return {};
  const std::string_view line = lines[where.line - 1];
  const std::size_t key_end = end_of_key(line, where.key);
  const std::string_view value = key_end == kNone ? "" : value_in(line, key_end);
  // The start of a file that is all on one line says nothing about a fault within it.
  if (value.empty() && line.size() > 4 * kLongestLine) return {};
  std::vector excerpt{cut(where.line, line, value)};
  const int farthest = where.key.empty() || !value.empty()
                           ? 0
                           : std::min(where.line + kFarthestValue, static_cast<int>(lines.size()));
  for (int number = where.line + 1; number <= farthest; ++number) {
    const std::string_view later = lines[number - 1];
    if (later.find("property") != kNone || trim(later).starts_with('}')) break;
    if (later.find("<value") == kNone && later.find("\"value\"") == kNone) continue;
    excerpt.push_back(cut(number, later, key_end == kNone ? "" : value_in(later, 0)));
    break;
  }
  return excerpt;
}

}  // namespace capsched::cli
