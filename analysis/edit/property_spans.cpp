#include "analysis/edit/property_spans.hpp"

#include <expat.h>

#include <memory>

#include "config/xml/xml_encoding.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

/// The file has passed the reader's limits already. A lack of memory ends the program, as the handlers are
/// noexcept.
class SpanFinder {
 public:
  SpanFinder(std::string_view text, bool is_utf8)
      : text_(text),
        skipped_(text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0),
        parser_(XML_ParserCreate(is_utf8 ? "UTF-8" : "ISO-8859-1"), &XML_ParserFree) {}

  std::optional<FileSpans> run() {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), &call<&SpanFinder::start>, &call<&SpanFinder::end>);
    XML_SetCharacterDataHandler(parser_.get(), &call<&SpanFinder::text>);
    XML_SetCommentHandler(parser_.get(), &call<&SpanFinder::comment>);
    const std::string_view rest = text_.substr(skipped_);
    if (XML_Parse(parser_.get(), rest.data(), static_cast<int>(rest.size()), XML_TRUE) != XML_STATUS_OK)
      return std::nullopt;
    return std::move(found_);
  }

 private:
  template <auto kHandler, class... Args>
  static void call(void* self, Args... args) noexcept {
    (static_cast<SpanFinder*>(self)->*kHandler)(args...);
  }

  [[nodiscard]] Span here() const {
    const std::size_t begin = skipped_ + static_cast<std::size_t>(XML_GetCurrentByteIndex(parser_.get()));
    return {begin, begin + static_cast<std::size_t>(XML_GetCurrentByteCount(parser_.get()))};
  }

  static std::string_view local(std::string_view name) { return name.substr(name.rfind(':') + 1); }

  void start(const char* name, const char** attributes) {
    const Span tag = here();
    if (++depth_ == 1) found_.root_start = tag;
    if (local(name) == "property" && text_[tag.begin] == '<') {
      property_ = {.whole = tag, .start_tag = tag, .is_top_level = depth_ == 2};
      property_depth_ = depth_;
      for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (local(pair[0]) == "name") property_.key = pair[1];
      }
    }
    if (property_depth_ == 0 || depth_ != property_depth_ + 1) return;
    child_ = local(name);
    if (child_ == "name") {
      property_.name = tag;
      property_.key.clear();
    } else if (child_ == "value") {
      property_.value = tag;
      property_.value_text = {{tag.end, tag.end}};
    }
  }

  void end(const char* /*name*/) {
    const Span tag = here();
    if (depth_ == 1) found_.root_end = tag;
    if (depth_ == property_depth_ + 1) end_child(tag);
    if (depth_-- != property_depth_) return;
    property_.whole.end = tag.end;
    if (property_.name) property_.key = std::string(trim(property_.key));
    found_.properties.push_back(std::move(property_));
    property_ = {};
    property_depth_ = 0;
  }

  void end_child(Span tag) {
    if (child_ == "name" && property_.name) property_.name->end = tag.end;
    if (child_ == "value" && property_.value) {
      property_.value->end = tag.end;
      property_.value_text.back().end = tag.begin;
      if (tag.begin == tag.end) property_.value_text.clear();
    }
    child_.clear();
  }

  void text(const char* characters, int length) {
    if (child_ == "name") property_.key.append(characters, static_cast<std::size_t>(length));
  }

  void comment(const char* /*text*/) {
    const Span span = here();
    if (child_ != "value" || text_[span.begin] != '<') return;
    property_.value_text.back().end = span.begin;
    property_.value_text.push_back({span.end, span.end});
  }

  std::string_view text_;
  std::size_t skipped_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  FileSpans found_;
  PropertySpans property_;
  int depth_ = 0;
  int property_depth_ = 0;  ///< 0 outside a property
  std::string child_;       ///< the property's element that is open
};

}  // namespace

std::optional<FileSpans> find_spans(std::string_view text, bool is_utf8) {
  return SpanFinder(text, is_utf8).run();
}

}  // namespace capsched::edit
