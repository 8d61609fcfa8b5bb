#include "analysis/edit/xml_edit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/edit/carried_keys.hpp"
#include "analysis/edit/property_spans.hpp"
#include "analysis/edit/xml_writer.hpp"
#include "config/charsets.hpp"
#include "config/key_reader.hpp"
#include "config/xml/xml_encoding.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

class Editor {
 public:
  Editor(std::string_view text, bool is_utf8, FileSpans spans, const std::vector<Edit>& edits)
      : text_(text), is_utf8_(is_utf8), spans_(std::move(spans)), edits_(edits) {}

  std::vector<Splice> run() {
    std::map<std::string, std::vector<PropertySpans*>> by_key;
    for (PropertySpans& property : spans_.properties) by_key[property.key].push_back(&property);
    for (const Edit& edit : edits_) change(edit, by_key[edit.old_key.empty() ? edit.key : edit.old_key]);
    for (const Edit& edit : edits_) {
      if (edit.value && by_key[edit.old_key.empty() ? edit.key : edit.old_key].empty() && !edit.keeps_value)
        add(edit.key, escaped(*edit.value));
    }
    if (!appended_.empty()) append_to_root();
    std::ranges::stable_sort(
        splices_, {}, [](const Splice& splice) { return std::pair(splice.old.begin, splice.old.end); });
    return std::move(splices_);
  }

 private:
  [[nodiscard]] std::string escaped(std::string_view text) const { return xml_text(text, !is_utf8_); }
  [[nodiscard]] std::string_view slice(Span span) const {
    return text_.substr(span.begin, span.end - span.begin);
  }

  /// The last line break before `at` and the indentation after it, or the spaces there if it follows other
  /// text.
  [[nodiscard]] std::string lead_of(std::size_t at) const {
    const std::string_view spaces = slice({text_.substr(0, at).find_last_not_of(kSpaces) + 1, at});
    const std::size_t feed = spaces.find_last_of("\r\n");
    if (feed == std::string_view::npos) return std::string(spaces);
    return std::string(spaces.substr(feed > 0 && spaces.substr(feed - 1, 2) == "\r\n" ? feed - 1 : feed));
  }

  /// Where nothing else is on its lines, they go too.
  [[nodiscard]] Span with_its_lines(Span element) const {
    const std::string lead = lead_of(element.begin);
    const std::size_t next = text_.find_first_not_of(" \t", element.end);
    const bool is_alone = lead.find_first_of("\r\n") == 0 && next != std::string_view::npos &&
                          (text_[next] == '\r' || text_[next] == '\n');
    return is_alone ? Span{element.begin - lead.size(), next} : element;
  }

  void change(const Edit& edit, const std::vector<PropertySpans*>& properties) {
    const auto has_value = [](const PropertySpans* property) {
      return !property->value ||
             std::ranges::any_of(property->value_text, [](Span text) { return text.begin != text.end; });
    };
    const auto in_force = std::find_if(properties.rbegin(), properties.rend(), has_value);
    const PropertySpans* kept = edit.drops_earlier && in_force != properties.rend() ? *in_force : nullptr;
    for (PropertySpans* property : properties) {
      if (edit.removes() || (kept != nullptr && property != kept)) {
        splices_.push_back({with_its_lines(property->whole), ""});
        property->is_top_level = false;  // so that no new one follows it
        continue;
      }
      if (!edit.old_key.empty()) set_key(*property, edit.key);
      if (edit.value && !edit.keeps_value && (kept != nullptr || property == properties.back()))
        set_value(*property, escaped(*edit.value));
    }
  }

  void set_key(PropertySpans& property, const std::string& key) {
    const Span holder = property.name.value_or(property.start_tag);
    if (const std::size_t at = slice(holder).rfind(property.key); at != std::string_view::npos) {
      splices_.push_back({{holder.begin + at, holder.begin + at + property.key.size()}, escaped(key)});
    } else if (property.name) {
      splices_.push_back({holder, "<name>" + escaped(key) + "</name>"});
    }
    property.key = key;
  }

  void set_value(const PropertySpans& property, const std::string& value) {
    if (!property.value_text.empty()) {
      for (const Span& text : property.value_text)
        splices_.push_back({text, &text == property.value_text.data() ? value : ""});
    } else if (property.value) {
      splices_.push_back({*property.value, "<value>" + value + "</value>"});
    } else if (const std::optional<Span> attribute = value_attribute(property.start_tag)) {
      splices_.push_back({*attribute, in_attribute(value)});
    } else if (property.name) {
      splices_.push_back({{property.name->end, property.name->end},
                          lead_of(property.name->begin) + "<value>" + value + "</value>"});
    } else {
      const std::size_t end = text_.find_last_not_of("/>", property.start_tag.end - 1) + 1;
      splices_.push_back({{end, end}, " value=\"" + in_attribute(value) + "\""});
    }
  }

  static std::string in_attribute(const std::string& value) {
    return replace_all(replace_all(value, "\"", "&quot;"), "'", "&apos;");
  }

  /// What lies between its quotes. The tag is well-formed, so each quote that opens a value has its partner.
  [[nodiscard]] std::optional<Span> value_attribute(Span tag) const {
    for (std::size_t from = tag.begin, open = 0; (open = text_.find_first_of("\"'", from)) < tag.end;) {
      const std::string_view name = trim(slice({from, text_.rfind('=', open)}));
      const std::size_t close = text_.find(text_[open], open + 1);
      if (name.substr(name.find_last_of(kSpaces) + 1) == "value") return Span{open + 1, close};
      from = close + 1;
    }
    return std::nullopt;
  }

  [[nodiscard]] const PropertySpans* nearest_to(std::string_view key) const {
    const PropertySpans* nearest = nullptr;
    std::ptrdiff_t most = 0;
    for (const PropertySpans& property : spans_.properties) {
      const std::ptrdiff_t shared =
          std::count(key.begin(), std::ranges::mismatch(key, property.key).in1, '.');
      if (!property.is_top_level || shared < most) continue;
      nearest = &property;
      most = shared;
    }
    return nearest;
  }

  void add(std::string_view key, const std::string& value) {
    const PropertySpans* model = nearest_to(key);
    const std::string inner = model != nullptr && model->name ? lead_of(model->name->begin) : "";
    const std::string outer = model != nullptr ? lead_of(model->whole.begin) : "";
    const std::string element =
        fmt::format("<property>{0}<name>{1}</name>{0}<value>{2}</value>{3}</property>", inner, escaped(key),
                    value, inner.find_first_of("\r\n") == 0 ? outer : "");
    if (model == nullptr) {
      appended_ += "  " + element + (text_.find("\r\n") != std::string_view::npos ? "\r\n" : "\n");
    } else {
      const std::size_t end = with_its_lines(model->whole).end;
      splices_.push_back({{end, end}, outer + element});
    }
  }

  void append_to_root() {
    const Span& end = spans_.root_end;
    if (end.begin != end.end) return splices_.push_back({{end.begin, end.begin}, appended_});
    const std::string_view tag = slice(spans_.root_start);
    splices_.push_back(
        {{spans_.root_start.end - 2, spans_.root_start.end},
         fmt::format(">\n{}</{}>", appended_, tag.substr(1, tag.find_first_of(" \t\r\n/") - 1))});
  }

  std::string_view text_;
  bool is_utf8_;
  FileSpans spans_;
  const std::vector<Edit>& edits_;
  std::vector<Splice> splices_;
  std::string appended_;  ///< new properties of a file that has none to follow
};

[[noreturn]] void refuse_edit(const SourceLocation& where, const std::string& cause, std::string fix) {
  throw InputError(code::kBadInput, where, "nothing was changed: " + cause, std::move(fix));
}

/// A file's text, in an encoding whose markup is ASCII.
struct EditableText {
  std::string_view wide;
  std::string text;
  bool is_utf8;
  FileSpans spans;

  EditableText(std::string_view bytes, const std::string& file)
      : wide(wide_encoding(bytes)), text(wide.empty() ? std::string(bytes) : to_utf8(bytes, wide)) {
    const Result<std::optional<std::string>> decoded = decode_xml(bytes, file);
    is_utf8 = !wide.empty() || (decoded && !*decoded);
    std::optional<FileSpans> found = find_spans(text, is_utf8);
    if (!found || encoded(text) != bytes)
      refuse_edit({file}, "this file's encoding does not allow an edit that keeps its other bytes",
                  "save it as UTF-8");
    spans = std::move(*found);
  }

  [[nodiscard]] std::string encoded(const std::string& utf8) const {
    return wide.empty() ? utf8 : from_utf8(utf8, wide);
  }
};

void check_edit(const Configuration& after, const Edit& edit) {
  const Property* now = after.properties.find(edit.key);
  if (edit.value ? now != nullptr && now->value == *edit.value : now == nullptr || is_from_site(after, *now))
    return;
  const std::string key = quote(short_key(edit.key));
  if (now == nullptr)
    refuse_edit({after.scheduler_file}, "Hadoop would not see " + key + " where it was put",
                "edit the file by hand");
  refuse_edit(now->where(),
              fmt::format("this value of {} would stay in force{}", key,
                          now->is_final ? ", because it is final" : ""),
              "change it here");
}

}  // namespace

Edited edit_xml(std::string_view bytes, const std::string& file, const std::vector<Edit>& edits) {
  EditableText xml(bytes, file);
  const std::vector<Splice> splices = Editor(xml.text, xml.is_utf8, std::move(xml.spans), edits).run();
  return {xml.encoded(spliced(xml.text, splices)), hunks(xml.text, splices)};
}

std::vector<std::string> keys_in_xml(std::string_view bytes, const std::string& file) {
  std::vector<std::string> keys;
  EditableText xml(bytes, file);
  for (PropertySpans& property : xml.spans.properties) keys.push_back(std::move(property.key));
  return keys;
}

void check_effect(const Configuration& before, const Configuration& after, const std::vector<Edit>& edits) {
  std::set<std::string_view> edited;
  for (const Edit& edit : edits) {
    check_edit(after, edit);
    edited.insert({edit.key, edit.old_key});
  }
  for (const Configuration* side : {&before, &after}) {
    for (const Property* property : scheduler_properties(*side)) {
      const Property* other = (side == &before ? after : before).properties.find(property->key);
      if ((other != nullptr && other->value == property->value) || edited.contains(property->key)) continue;
      refuse_edit(property->where(),
                  fmt::format("the edit would also change {}", quote(short_key(property->key))),
                  "edit the file by hand");
    }
  }
}

}  // namespace capsched::edit
