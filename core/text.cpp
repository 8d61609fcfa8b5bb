#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <numeric>

namespace capsched {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

/// C1 controls, the no-break space, zero-width and direction marks, line separators, the byte-order mark.
bool is_invisible(char32_t c) {
  return (c >= 0x7F && c <= 0xA0) || c == 0x61C || (c >= 0x200B && c <= 0x200F) ||
         (c >= 0x2028 && c <= 0x202F) || (c >= 0x2060 && c <= 0x2069) || c == 0xFEFF;
}

/// Edits from one word to the other; swapping two neighbours is one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
    older.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> split_list(std::string_view text, char separator) {
  std::vector<std::string_view> pieces = split(text, separator);
  for (std::string_view& piece : pieces) piece = trim(piece);
  std::erase(pieces, "");
  return pieces;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  return boost::replace_all_copy(std::string(text), from, to);
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::string as_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::string_view before = text;
    valid += take_character(text) ? before.substr(0, before.size() - text.size()) : "\uFFFD";
  }
  return valid;
}

std::optional<char32_t> take_character(std::string_view& text) {
  const char* end = text.data();
  const char32_t c = Utf8::decode(end, text.data() + text.size());
  const bool is_valid = boost::locale::utf::is_valid_codepoint(c);
  text.remove_prefix(is_valid ? end - text.data() : 1);
  return is_valid ? std::optional(c) : std::nullopt;
}

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> c = take_character(text);
    if (c == U'\n') {
      shown += "\\n";
    } else if (c == U'\t') {
      shown += "\\t";
    } else if (!c || *c < U' ') {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(before.front()));
    } else if (is_invisible(*c)) {
      shown += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(*c));
    } else {
      shown += before.substr(0, before.size() - text.size());
    }
  }
  return shown;
}

std::string masked_url(std::string_view url) {
  constexpr std::size_t kNone = std::string_view::npos;
  const std::size_t slashes = url.find("//");
  const std::size_t start = slashes != kNone && url.find_first_of(":@?#") + 1 >= slashes ? slashes + 2 : 0;
  const std::size_t at = url.rfind('@');
  const bool has_user = at != kNone && at >= start;
  // An @ after a query's = may end a password or lie in a token, so neither side of it is shown.
  if (has_user && url.find('=', url.find_first_of("?#;")) < at)
    return fmt::format("{}{}", url.substr(0, start), kMask);
  const std::string_view rest = url.substr(has_user ? at + 1 : start);
  const std::size_t query = rest.find_first_of("?#;");
  const std::size_t colon = rest.find(':', rest.starts_with('[') ? rest.find(']') : 0);
  // What follows the colon is a password, if it is no port.
  const std::size_t after_port =
      colon < rest.find_first_of("/?#;") ? rest.find_first_not_of("0123456789", colon + 1) : kNone;
  const bool is_bad_port = after_port != kNone && after_port != rest.find_first_of("/?#;");
  const std::size_t cut = is_bad_port ? colon : query;
  return fmt::format("{}{}{}{}", url.substr(0, start), has_user ? std::string(kMask) + "@" : "",
                     cut == kNone ? rest : rest.substr(0, cut + 1), cut == kNone ? "" : kMask);
}

std::string with_masked_urls(std::string_view text) {
  std::string masked;
  for (std::size_t mark = text.find("://"); mark != std::string_view::npos; mark = text.find("://")) {
    std::string_view url = text.substr(mark, text.find_first_of(" \n", mark) - mark);
    url = url.substr(0, url.find_last_not_of("\"'),.:;") + 1);
    masked.append(text.substr(0, mark)).append(masked_url(url));
    text.remove_prefix(mark + url.size());
  }
  return masked.append(text);
}

std::string quote(std::string_view text) {
  std::size_t shown = 120;
  if (text.size() <= shown) return fmt::format("\"{}\"", text);
  while (shown > 0 && Utf8::is_trail(text[shown])) --shown;
  return fmt::format("\"{}...\"", text.substr(0, shown));
}

std::string list_of(std::span<const std::string> items, std::size_t most) {
  if (items.size() > most)
    return fmt::format("{} and {} more", fmt::join(items.first(most), ", "), items.size() - most);
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string with_commas(std::int64_t number) {
  std::string digits = std::to_string(number);
  const std::size_t sign = number < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > sign + 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string count_of(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string decimal(double number, int decimals) {
  std::string text = fmt::format("{:.{}f}", number, decimals);
  if (text.find('.') == std::string::npos) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::optional<std::string_view> likely_meant(std::string_view word,
                                             std::span<const std::string_view> candidates) {
  const std::string lower = to_lower(word);
  std::size_t best = std::min<std::size_t>(3, (word.size() + 1) / 4) + 1;
  std::optional<std::string_view> meant;
  for (const std::string_view candidate : candidates) {
    if (std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size()) >= best) continue;
    const std::size_t distance = edit_distance(lower, to_lower(candidate));
    if (distance < best) {
      best = distance;
      meant = candidate;
    }
  }
  return meant;
}

std::optional<std::string_view> surely_meant(std::string_view word,
                                             std::span<const std::string_view> candidates) {
  // Of equally close candidates, likely_meant() takes the first.
  const std::vector<std::string_view> backwards(candidates.rbegin(), candidates.rend());
  const std::optional<std::string_view> meant = likely_meant(word, candidates);
  return meant == likely_meant(word, backwards) ? meant : std::nullopt;
}

std::string on_label(std::string_view label) {
  return label.empty() ? "" : fmt::format(" on label {}", label);
}

}  // namespace capsched
