#include "config/formats/redaction.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "config/formats/other_files.hpp"
#include "config/formats/prefixed_keys.hpp"
#include "config/formats/settings.hpp"
#include "config/formats/text_file.hpp"
#include "config/used_keys.hpp"
#include "config/xml/redaction.hpp"
#include "core/json_reader.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

std::string_view without_prefix(std::string_view name) {
  return split_prefixed_key(name).value_or(PrefixedKey{.key = name}).key;
}

/// YAML may go on after a scalar, with a comment or with more of a map in braces.
std::size_t end_of_scalar(std::string_view line, std::size_t from) {
  const std::size_t open = std::min(line.find_first_not_of(' ', from), line.size());
  if (line.substr(open).find_first_of("\"'") == 0)
    return std::min(line.find(line[open], open + 1), line.size() - 1) + 1;
  const std::size_t next_field = line.find(": ", open);
  return std::min(line.find(" #", from),
                  next_field == std::string_view::npos ? line.size() : line.rfind(',', next_field) + 1);
}

/// KEY=VALUE or KEY: VALUE, perhaps as an item of a list.
void redact_line(std::string_view line, Redaction& redaction) {
  const std::size_t sign = std::min(line.find('='), line.find(": "));
  if (sign == std::string_view::npos) return;
  std::string_view name = trim(line.substr(0, sign));
  for (const std::string_view lead : {"- ", "export ", "\"", "'"}) {
    if (name.starts_with(lead)) name.remove_prefix(lead.size());
  }
  if (name.ends_with('"') || name.ends_with('\'')) name.remove_suffix(1);
  const std::string_view key = without_prefix(name);
  if (!looks_like_key(key)) return;
  const std::size_t end = !is_used_key(key)          ? 0
                          : line[sign] == ':'        ? end_of_scalar(line, sign + 1)
                          : key.size() < name.size() ? std::min(end_of_first_property(line), line.find(" #"))
                                                     : line.size();
  redaction.show(line.substr(0, std::max(end, sign + 1)));
}

std::string redact_lines(std::string_view text) {
  Redaction redaction(text);
  for (const std::string_view piece : split(text, '\n')) {
    for (const std::string_view line : split(piece, '\r')) redact_line(line, redaction);
  }
  return redaction.finish();
}

/// XML inside a JSON string, whose escapes are read as white space.
std::string redact_escaped_xml(std::string_view escaped) {
  std::string xml = replace_all(replace_all(escaped, "<\\/", " </"), "\\\"", " \"");
  for (const std::string_view space : {"\\n", "\\r", "\\t"}) xml = replace_all(xml, space, "  ");
  return redact_xml(xml);
}

/// Goes on past any fault. After text that is not JSON, the rest of the line stays hidden.
class JsonRedactor : Redaction {
 public:
  using Redaction::Redaction;

  std::string run() && {
    for (rest_ = after_comments(rest_); !rest_.empty(); rest_ = after_comments(rest_)) {
      if (rest_.find_first_of("{}[],:") == 0) {
        take_mark();
      } else if (last_ == '"' || !take_scalar()) {
        take(rest_.find_first_of("\r\n"));
        last_ = ',';
        open_.back().is_in_doubt = true;
      }
    }
    while (open_.size() > 1) close();
    return holds_no_settings_ && !has_keys_ ? std::string(text_) : finish();
  }

 private:
  /// An object may be one property: {"name": KEY, "value": VALUE}.
  struct Container {
    std::string_view name;
    std::string_view value;
    bool is_in_doubt = false;
  };

  void take_mark() {
    last_ = rest_.front();
    show(take(1));
    if (last_ != ':') field_ = "";
    if (last_ == '{' || last_ == '[') open_.emplace_back();
    if ((last_ == '}' || last_ == ']') && open_.size() > 1) close();
  }

  void close() {
    const Container closed = open_.back();
    open_.pop_back();
    if (closed.is_in_doubt) return;
    if (closed.name == kClouderaXml) show_as(closed.value, redact_escaped_xml(closed.value));
    const auto is_this = [&](std::string_view key) { return cloudera_name(key) == closed.name; };
    if (is_used_key(closed.name) || std::ranges::any_of(kClouderaSiteKeys, is_this)) show(closed.value);
  }

  bool take_scalar() {
    const bool is_string = rest_.starts_with('"');
    std::size_t end = is_string ? 1 : std::min(rest_.find_first_of(" \t\r\n,]}"), rest_.size());
    for (; is_string && end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n'; ++end)
      end += static_cast<std::size_t>(rest_[end] == '\\');
    if (is_string ? end >= rest_.size() || rest_[end] != '"' : last_ != ':') return false;
    if (is_string) show(take(1));
    const std::string_view text = take(is_string ? end - 1 : end);
    if (is_string) show(take(1));
    if (last_ == ':') {
      add_value(text);
    } else if (trim(rest_).starts_with(':')) {
      add_field(text);
    }
    last_ = '"';
    return true;
  }

  static bool is_word(std::string_view text) {
    return std::ranges::all_of(text, [](char c) {
      return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-';
    });
  }

  void add_field(std::string_view name) {
    constexpr std::array<std::string_view, 7> kOtherInputs{"nodes", "apps",          "rules",         "goals",
                                                           "fixed", "nodeLabelInfo", "nodeLabelsInfo"};
    field_ = without_prefix(name);
    if (is_word(name) || looks_like_key(field_) || is_used_key(field_)) show(name);
    holds_no_settings_ =
        holds_no_settings_ || (open_.size() == 2 && std::ranges::count(kOtherInputs, name) > 0);
    has_keys_ = has_keys_ || (looks_like_key(field_) && name.find('/') == std::string_view::npos);
  }

  void add_value(std::string_view text) {
    const std::string field = to_lower(field_);
    Container& object = open_.back();
    if (field == "name" || field == "key" || field == "value") {
      std::string_view& part = field == "value" ? object.value : object.name;
      object.is_in_doubt = object.is_in_doubt || !part.empty();
      part = text;
    }
    const bool is_name = field == "name" && (text == kClouderaXml || is_used_key(text));
    if (is_name || field == "classification" || is_used_key(trim(field_))) show(text);
  }

  std::vector<Container> open_{1};
  std::string_view field_;
  char last_ = ',';  ///< the last mark, or a quote for a scalar
  bool holds_no_settings_ = false;
  bool has_keys_ = false;
};

}  // namespace

std::string redact(std::string_view text) {
  if (starts_as_json(text)) return JsonRedactor(text).run();
  if (is_policy(text)) return std::string(text);
  const bool is_xml = trim(text).starts_with('<') || text.find("</property>") != std::string_view::npos;
  return is_xml ? redact_xml(text) : redact_lines(text);
}

}  // namespace capsched::formats
