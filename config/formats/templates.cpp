#include "config/formats/templates.hpp"

#include <algorithm>
#include <array>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
/// Of a mark, and of the key in front of one.
constexpr std::size_t kLongestMark = 400;

struct Engine {
  std::string_view name;
  std::string_view advice;
};

constexpr Engine kHelm{"a Helm or Go template", "give what helm template prints for it"};
constexpr Engine kJinja{"a Jinja template",
                        "give the file that Ansible, or whichever tool fills it in, writes"};
constexpr Engine kErb{"an ERB template", "give the file that Chef or Puppet writes from it"};

/// The whole mark that the text starts with, or "".
std::string_view leading_mark(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kBrackets{
      {{"{{", "}}"}, {"{%", "%}"}, {"<%", "%>"}}};
  for (const auto& [open, close] : kBrackets) {
    if (!text.starts_with(open)) continue;
    const std::size_t end = text.substr(0, kLongestMark).find(close, open.size());
    if (end != kNowhere) return text.substr(0, end + close.size());
  }
  return "";
}

const Engine& engine_of(std::string_view mark) {
  if (mark.starts_with('<')) return kErb;
  const std::string_view words = trim(mark.substr(mark.starts_with("{{-") ? 3 : 2));
  constexpr std::array<std::string_view, 8> kGoWords{".",        "$",     "range ",  "if ",
                                                     "include ", "with ", "toYaml ", "end "};
  const bool is_go =
      words.find(" .Values.") != kNowhere ||
      std::ranges::any_of(kGoWords, [words](std::string_view word) { return words.starts_with(word); });
  return is_go && mark.starts_with("{{") ? kHelm : kJinja;
}

bool names_scheduler(std::string_view text) { return text.find("yarn.scheduler.") != kNowhere; }

/// Goes through the text once, and knows what each place belongs to.
class TemplateScan {
 public:
  explicit TemplateScan(std::string_view text) : text_(text) {}

  /// The first mark that counts.
  std::string_view run() {
    for (std::size_t at = 0; (at = text_.find_first_of("<{", at)) != kNowhere;) {
      const std::string_view rest = text_.substr(at);
      if (const std::string_view mark = leading_mark(rest); !mark.empty()) {
        if (counts(at, mark)) return mark;
        at += mark.size();
      } else {
        at = rest.starts_with('<') ? after_tag(at) : at + 1;
      }
    }
    return "";
  }

 private:
  std::size_t after_tag(std::size_t at) {
    const std::string_view rest = text_.substr(at);
    if (rest.starts_with("<!--")) return text_.find("-->", at);
    if (rest.starts_with("<description>")) return text_.find("</description>", at);
    if (rest.starts_with("<configuration") || rest.starts_with("<property")) is_in_xml_ = true;
    if (rest.starts_with("</configuration")) is_in_xml_ = false;
    if (rest.starts_with("<name>")) name_ = rest.substr(0, rest.find('<', 1));
    if (rest.starts_with("<value>") || rest.starts_with("</value>")) is_in_value_ = rest[1] != '/';
    return at + 1;
  }

  [[nodiscard]] bool counts(std::size_t at, std::string_view mark) const {
    if (is_in_xml_) return !is_in_value_ || names_scheduler(name_);
    const std::size_t from = at - std::min(at, kLongestMark);
    std::string_view before = text_.substr(from, at - from);
    before.remove_prefix(before.find_last_of("\r\n") + 1);
    if (trim(before).starts_with('#')) return false;
    if (trim(before).empty() || &engine_of(mark) == &kHelm) return true;
    // JSON may have all its fields on one line.
    if (const std::size_t colon = before.rfind("\":"); colon != kNowhere && colon > 0)
      before.remove_prefix(before.rfind('"', colon - 1) + 1);
    return names_scheduler(before);
  }

  std::string_view text_;
  std::string_view name_;
  bool is_in_xml_ = false;
  bool is_in_value_ = false;
};

}  // namespace

void refuse_template(std::string_view text, const std::string& file) {
  if (text.find('{') == kNowhere && text.find("%>") == kNowhere) return;
  const std::string_view mark = TemplateScan(text).run();
  if (mark.empty()) return;
  const Engine& engine = engine_of(mark);
  const auto line = static_cast<int>(std::count(text.data(), mark.data(), '\n')) + 1;
  throw InputError(code::kBadInput, {file, line},
                   "this is " + std::string(engine.name) + ", not yet a configuration",
                   std::string(engine.advice));
}

}  // namespace capsched::formats
