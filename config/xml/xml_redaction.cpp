// A reader of its own, because it must go on where expat stops.
#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "config/used_keys.hpp"
#include "config/xml/redaction.hpp"
#include "config/xml/xml_encoding.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

constexpr std::string_view kXmlSpaces = " \t\r\n";
constexpr std::array<std::string_view, 11> kHadoopTags{"property", "name", "value",        "final",
                                                       "source",   "tag",  "description",  "include",
                                                       "fallback", "key",  "configuration"};

std::string_view leading_name(std::string_view text) {
  const auto end = std::ranges::find_if_not(text, [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == ':' || c == '_' || c == '-' || c == '.';
  });
  return {text.begin(), end};
}

class XmlRedactor : Redaction {
 public:
  using Redaction::Redaction;

  std::string run() && {
    if (rest_.starts_with(kUtf8Mark)) show(take(kUtf8Mark.size()));
    while (!rest_.empty()) {
      if (!rest_.starts_with('<') || !(take_section() || take_tag())) add_text(take(rest_.find('<', 1)));
    }
    end_property();
    return finish();
  }

 private:
  /// What has been seen since the last <property> or </property>.
  struct Held {
    int names = 0;
    int values = 0;
    bool is_used = false;
    bool is_in_doubt = false;
    std::vector<std::string_view> texts;  ///< shown if the key is a used one
  };

  std::string_view take_through(std::string_view end) {
    return take(std::min(rest_.find(end), rest_.size()) + end.size());
  }

  void end_property() {
    if (held_.names == 1 && held_.values <= 1 && held_.is_used && !held_.is_in_doubt) {
      for (const std::string_view text : held_.texts) show(text);
    }
    held_ = {};
  }

  void add_text(std::string_view text) {
    if (field_ == "value" || field_ == "description") held_.texts.push_back(text);
    const std::string_view word = trim(text);
    if (word.empty() || word == "]>") return;  // the end of a DOCTYPE
    in_text_ = true;
    if (field_ == "final" && (word == "true" || word == "false")) show(word);
    if (field_ != "name") return;
    // A name in two pieces is not known to be a used one.
    held_.is_in_doubt = held_.is_in_doubt || named_;
    named_ = true;
    held_.is_used = is_used_key(word);
    if (looks_like_key(word) || (held_.is_used && word.find_first_of("=\r\n") == std::string_view::npos))
      show(word);
  }

  /// Comments, CDATA, declarations and instructions. Any of them may have swallowed the start of a property.
  bool take_section() {
    std::string_view section;
    if (rest_.starts_with("<!--")) {
      section = take_through("-->");
      if (!in_text_) show(section.substr(0, 4));
      if (!in_text_ && section.ends_with("-->")) show(section.substr(section.size() - 3));
    } else if (rest_.starts_with("<![CDATA[")) {
      section = take_through("]]>");
      add_text(section);
      held_.is_in_doubt = held_.is_in_doubt || section.find("</") != std::string_view::npos;
    } else if (rest_.starts_with("<!DOCTYPE") || rest_.starts_with("<!ENTITY")) {
      take_declaration();
    } else if (rest_.starts_with("<?") && field_.empty() &&
               to_lower(leading_name(rest_.substr(2))) == "xml") {
      const std::size_t end = rest_.find_first_of("<>\r\n", 1);
      show(take(end != std::string_view::npos && rest_[end] == '>' ? end + 1 : end));
    } else if (rest_.starts_with("<?")) {
      section = take_through("?>");
    } else {
      return false;
    }
    held_.is_in_doubt = held_.is_in_doubt || section.find("name") != std::string_view::npos;
    return true;
  }

  void take_declaration() {
    show(take(rest_.starts_with("<!ENTITY") ? 8 : 9));
    while (!rest_.empty()) {
      take(rest_.find_first_of("\"'[>"));
      const std::string_view mark = take(1);
      if (mark != "\"" && mark != "'") return;
      take_through(mark);
    }
  }

  /// Which of Hadoop's tags a name stands for, or "". Amid text, a "<" may be part of a password, so there
  /// only a closing tag may be misspelt.
  [[nodiscard]] std::string_view tag_meant(std::string_view name, bool closes, bool is_whole) const {
    const std::string local =
        to_lower(name.starts_with("xi:") || !in_text_ ? name.substr(name.rfind(':') + 1) : name);
    const auto exact = std::ranges::find(kHadoopTags, local);
    if (exact != kHadoopTags.end()) return *exact == "key" ? "name" : *exact;
    return is_whole && (closes || !in_text_) ? likely_meant(local, kHadoopTags).value_or("") : "";
  }

  bool take_tag() {
    const bool closes = rest_.starts_with("</");
    const std::size_t start = closes ? 2 : 1;
    const std::string_view name = leading_name(rest_.substr(start));
    const std::string_view next = rest_.substr(start + name.size(), 1);
    if (name.empty() || next.find_first_not_of(" \t\r\n/<>") == 0) return false;
    const std::string_view tag = tag_meant(name, closes, next == ">");
    const bool is_other =
        closes && name == other_tag_ ? true : !in_text_ && next != "<" && !name.starts_with("value");
    if (tag.empty() && !is_other) return false;
    if (tag.empty() && !closes) other_tag_ = name;

    show(take(start + name.size()));
    if (tag == "property" || tag == "configuration") end_property();
    if (closes && tag == "name" && field_ != "name") held_.is_in_doubt = true;
    const std::string_view end = take_attributes();
    if (end == "/>" && tag == "property") end_property();
    open_field(closes || end == "/>" ? "" : tag);
    in_text_ = in_text_ || end.empty();
    return true;
  }

  void open_field(std::string_view tag) {
    field_ = tag == "name" || tag == "value" || tag == "final" || tag == "description" ? tag : "";
    in_text_ = tag == "value" || tag == "description";
    named_ = false;
    held_.names += static_cast<int>(tag == "name");
    held_.values += static_cast<int>(tag == "value");
  }

  /// Returns the tag's end, or "" if it breaks off.
  std::string_view take_attributes() {
    while (true) {
      take(rest_.find_first_not_of(kXmlSpaces));
      if (rest_.starts_with('>') || rest_.starts_with("/>")) {
        const std::string_view end = take_through(">");
        show(end);
        return end;
      }
      if (!take_attribute()) break;
    }
    held_.is_in_doubt = held_.is_in_doubt || !rest_.starts_with('<');
    return "";
  }

  bool take_attribute() {
    const std::string_view name = leading_name(rest_);
    const std::size_t open = rest_.find_first_not_of(" \t\r\n=", name.size());
    const bool is_plain = name == "href" || name == "parse" || name.starts_with("xmlns");
    const bool is_field = name == "name" || name == "value" || name == "final" || name == "description";
    if (!(is_plain || is_field) || open == std::string_view::npos ||
        trim(rest_.substr(name.size(), open - name.size())) != "=")
      return false;
    show(take(open));
    if (!rest_.starts_with('"') && !rest_.starts_with('\'')) return false;
    const std::string_view mark = take(1);
    show(mark);
    const std::string_view text = take(rest_.find_first_of(mark == "'" ? "'<" : "\"<"));
    if (is_field) {
      open_field(name);
      add_text(text);
    }
    const std::string_view after = rest_.substr(std::min<std::size_t>(1, rest_.size()), 1);
    if (!rest_.starts_with(mark) || after.find_first_not_of(" \t\r\n/>") == 0) {
      held_.is_in_doubt = true;
      return false;
    }
    if (is_plain && masked_url(text) == text) show(text);
    show(take(1));
    return true;
  }

  Held held_;
  std::string_view field_;      ///< the open element or attribute, if its text may be shown
  std::string_view other_tag_;  ///< the last one opened that is not Hadoop's
  bool in_text_ = false;        ///< whether a "<" here may be part of a value
  bool named_ = false;          ///< whether the open name has had text
};

}  // namespace

std::string redact_xml(std::string_view text) { return XmlRedactor(text).run(); }

}  // namespace capsched
