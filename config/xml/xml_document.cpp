#include "config/xml/xml_document.hpp"

#define XML_DTD  // declares the guard against entity bombs
#include <expat.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <map>
#include <memory>
#include <utility>

#include "config/codes.hpp"
#include "config/references.hpp"
#include "config/typing_slips.hpp"
#include "config/xml/xml_encoding.hpp"
#include "config/xml/xml_errors.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

using Parser = std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)>;
constexpr char kNamespaceSeparator = '\n';

/// It ends where `name` does, so it too is a C string.
std::string_view local_name(std::string_view name) {
  return name.substr(name.rfind(kNamespaceSeparator) + 1);
}

bool holds_text(std::string_view element) {
  if (element == "name" || element == "value" || element == "final") return true;
  return element != "property" && element != "description" && is_tag_for(element, "name");
}

/// The line of each of a rising series of offsets. expat's own count looks at every byte.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text)
      : text_(text),
        line_end_(text.find('\n') == std::string_view::npos ? '\r' : '\n'),
        next_(text.find(line_end_)) {}

  int line_at(std::size_t offset) {
    for (; next_ < offset; next_ = text_.find(line_end_, next_ + 1)) ++line_;
    return line_;
  }

 private:
  std::string_view text_;
  char line_end_;
  std::size_t next_;
  int line_ = 1;
};

class Builder {
 public:
  Builder(std::string_view utf8, const std::string& file, XmlReading& reading, XmlDocument& document)
      : utf8_(utf8), file_(file), reading_(reading), document_(document) {
    if (!parser_) throw std::bad_alloc();
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, 2);
    XML_SetParamEntityParsing(parser, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_SetElementHandler(parser, &guarded<&Builder::start>, &guarded<&Builder::end>);
    XML_SetCharacterDataHandler(parser, &guarded<&Builder::text>);
    XML_SetCdataSectionHandler(parser, &guarded<&Builder::flush_text>, &guarded<&Builder::end_cdata>);
    XML_SetExternalEntityRefHandler(parser, &external_entity);
    XML_SetSkippedEntityHandler(parser, &guarded<&Builder::skip_entity>);
    XML_SetStartDoctypeDeclHandler(parser, &guarded<&Builder::start_dtd>);
    XML_SetEntityDeclHandler(parser, &guarded<&Builder::declare_entity>);
    // Hadoop reads the folder's own files as streams, so only in an included one has a relative entity a
    // base.
    if (!reading.including.empty()) XML_SetBase(parser, file.c_str());
  }

  Result<void> run() {
    const XML_Status status = feed(parser_.get(), utf8_);
    if (thrown_) std::rethrow_exception(thrown_);
    if (entity_failure_) return *entity_failure_;
    if (status == XML_STATUS_OK) return {};
    const XML_Error error = XML_GetErrorCode(parser_.get());
    if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
      refuse("entities expand to more than the limit of 8 MiB");
    return explain(error);
  }

 private:
  [[nodiscard]] Diagnostic explain(XML_Error error) {
    return explain_xml_error({error, utf8_, offset(), {file_, line()}, open_});
  }

  /// A large file goes in pieces, so that an enormous tag is refused before expat takes it apart. Others go
  /// whole, because expat counts the lines of every piece but the last.
  XML_Status feed(XML_Parser parser, std::string_view bytes) {
    const std::size_t step = limits::kXmlTokenBytes / (bytes.size() < limits::kXmlTokenBytes ? 1 : 16);
    for (std::size_t fed = 0;; fed += step) {
      const std::string_view piece = bytes.substr(fed, step);
      const bool last = piece.size() < step;
      const XML_Status status =
          XML_Parse(parser, piece.data(), static_cast<int>(piece.size()), last ? XML_TRUE : XML_FALSE);
      if (last || status != XML_STATUS_OK) return status;
      const XML_Index parsed = XML_GetCurrentByteIndex(parser);
      if (parsed >= 0 && static_cast<std::size_t>(parsed) + limits::kXmlTokenBytes < fed) refuse_token();
    }
  }

  [[noreturn]] void refuse_token() {
    refuse(fmt::format("a tag, comment or value here is longer than the limit of {} MiB",
                       limits::kXmlTokenBytes / limits::kMiB));
  }

  /// No exception may pass through expat's C frames.
  template <auto kHandler, class... Args>
  static void guarded(void* data, Args... args) {
    auto& self = *static_cast<Builder*>(data);
    if (self.thrown_) return;
    try {
      (self.*kHandler)(args...);
    } catch (...) {
      self.thrown_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static int external_entity(XML_Parser parser, const char* context, const char* base, const char* system_id,
                             const char* /*public_id*/) {
    auto* self = static_cast<Builder*>(XML_GetUserData(parser));
    guarded<&Builder::read_entity>(self, parser, context, base, system_id);
    return self->thrown_ || self->entity_failure_ ? XML_STATUS_ERROR : XML_STATUS_OK;
  }

  /// Where a DTD might have declared it, expat lets an unknown entity pass. Hadoop does not.
  void skip_entity(const char* /*name*/, int is_parameter) {
    if (is_parameter == 0 && !entity_failure_) entity_failure_ = explain(XML_ERROR_UNDEFINED_ENTITY);
  }

  void start_dtd(const char* /*name*/, const char* /*system_id*/, const char* /*public_id*/,
                 int /*has_subset*/) {
    entities_ = {{"amp", ""}, {"apos", ""}, {"gt", ""}, {"lt", ""}, {"quot", ""}};
    XML_SetDefaultHandlerExpand(parser_.get(), &guarded<&Builder::take_raw_text>);
  }

  void declare_entity(const char* name, int is_parameter, const char* text, int length, const char* /*base*/,
                      const char* /*system_id*/, const char* /*public_id*/, const char* /*notation*/) {
    if (is_parameter == 0) entities_.emplace(name, std::string_view(text, length));
  }

  void take_raw_text(const char* text, int length) {
    if (raw_tag_) raw_tag_->append(text, static_cast<std::size_t>(length));
  }

  /// Where an external DTD might have declared it, expat drops an unknown entity from an attribute without a
  /// word. So this looks through the tag as typed, and through the entities that it refers to.
  void check_entities_of_tag() {
    std::string& texts = raw_tag_.emplace();
    XML_DefaultCurrent(innermost_);
    for (std::size_t at = texts.find('&'); at != std::string::npos; at = texts.find('&', at + 1)) {
      if (texts[at + 1] == '#') continue;
      const auto entity = entities_.find(texts.substr(at + 1, texts.find(';', at) - at - 1));
      if (entity == entities_.end()) {
        skip_entity(nullptr, 0);
        break;
      }
      texts += std::exchange(entity->second, {});
    }
    raw_tag_.reset();
  }

  void read_entity(XML_Parser parser, const char* context, const char* base, const char* system_id) {
    if (++reading_.includes > limits::kIncludes)
      refuse(fmt::format("more than the limit of {} files are included", limits::kIncludes));
    const std::optional<std::string> path = local_path(system_id, base != nullptr ? base : "");
    if (is_remote(system_id)) return fail_entity(system_id, "capsched never opens a network address");
    if (!path)
      return fail_entity(
          system_id, "Hadoop looks for it in the ResourceManager's working directory, not beside this file");
    if (!reading_.files.is_regular(*path)) return fail_entity(system_id, "there is no such file");
    const std::string bytes = reading_.files.read(*path);
    spend(bytes.size());
    const Parser inner(XML_ExternalEntityParserCreate(parser, context, nullptr), &XML_ParserFree);
    if (!inner) throw std::bad_alloc();
    XML_SetBase(inner.get(), path->c_str());
    innermost_ = inner.get();
    if (feed(inner.get(), bytes) != XML_STATUS_OK) {
      fail_entity(system_id, XML_ErrorString(XML_GetErrorCode(inner.get())));
    }
    innermost_ = parser;
  }

  void fail_entity(std::string_view system_id, std::string_view cause) {
    if (entity_failure_) return;
    entity_failure_ = {
        Severity::kError,
        std::string(code::kIncludeFailed),
        fmt::format("the external entity or DTD {} cannot be read: {}", quote(shown_reference(system_id)),
                    cause),
        "give the absolute path of a local file, paste its content here, or remove the reference",
        {file_, line()}};
  }

  void start(const char* name, const char** attributes) {
    if (++reading_.elements > limits::kXmlElements)
      refuse(fmt::format("there are more than the limit of {} elements", with_commas(limits::kXmlElements)));
    if (!entities_.empty()) check_entities_of_tag();
    if (std::ssize(open_) >= limits::kXmlDepth)
      refuse(fmt::format("elements nest deeper than the limit of {}", limits::kXmlDepth));
    flush_text();
    const std::string_view local = local_name(name);
    spend(local.size());
    tinyxml2::XMLElement* element = document_.model.NewElement(local.data());
    element->SetUserData(&document_.lines.emplace_back(line()));
    current_ = current_->InsertEndChild(element);
    open_.push_back({element->Name(), XmlDocument::line_of(*element)});
    for (const char** pair = attributes; *pair != nullptr; pair += 2) {
      const std::string_view attribute = local_name(pair[0]);
      if (!holds_text(attribute) && attribute != "href") continue;
      spend(std::strlen(pair[1]));
      element->SetAttribute(attribute.data(), pair[1]);
    }
    if (holds_text(local) && text_depth_++ == 0) text_bytes_ = 0;
  }

  void end(const char* /*name*/) {
    flush_text();
    if (holds_text(open_.back().name)) --text_depth_;
    open_.pop_back();
    current_ = current_->Parent();
  }

  void text(const char* characters, int length) {
    if (text_depth_ == 0) return;
    const auto size = static_cast<std::size_t>(length);
    text_bytes_ += size;
    if (text_bytes_ > limits::kXmlTokenBytes) refuse_token();
    spend(size);
    text_.append(characters, size);
  }

  void flush_text() {
    if (text_.empty()) return;
    current_->InsertEndChild(document_.model.NewText(text_.c_str()));
    text_.clear();
  }

  void end_cdata() {
    if (text_.empty()) return;
    flush_text();
    current_->LastChild()->ToText()->SetCData(true);
  }

  void spend(std::size_t bytes) {
    reading_.bytes += bytes;
    if (reading_.bytes <= limits::kFileBytes) return;
    refuse(fmt::format("with its entities and includes, the file passes the limit of {} MiB",
                       limits::kFileBytes / limits::kMiB));
  }

  [[noreturn]] void refuse(const std::string& message) {
    throw InputError(code::kLimitExceeded, {file_, line()}, message);
  }

  [[nodiscard]] std::size_t offset() const {
    const XML_Index index = std::max<XML_Index>(0, XML_GetCurrentByteIndex(parser_.get()));
    return std::min(static_cast<std::size_t>(index), utf8_.size());
  }

  [[nodiscard]] int line() { return lines_.line_at(offset()); }

  std::string_view utf8_;
  LineCounter lines_{utf8_};
  const std::string& file_;
  XmlReading& reading_;
  XmlDocument& document_;
  tinyxml2::XMLNode* current_ = &document_.model;
  Parser parser_{XML_ParserCreateNS("UTF-8", kNamespaceSeparator), &XML_ParserFree};
  XML_Parser innermost_ = parser_.get();  ///< an external entity has a parser of its own
  /// The general entities, if there is a DTD. An entity's text is emptied once it has been checked.
  std::map<std::string, std::string> entities_;
  std::optional<std::string> raw_tag_;  ///< while it is being fetched
  std::string text_;
  int text_depth_ = 0;
  std::size_t text_bytes_ = 0;
  std::vector<OpenElement> open_;
  std::optional<Diagnostic> entity_failure_;
  std::exception_ptr thrown_;
};

}  // namespace

Result<void> parse_xml(std::string_view bytes, const std::string& file, XmlReading& reading,
                       XmlDocument& document) {
  Result<std::optional<std::string>> decoded = decode_xml(bytes, file);
  if (!decoded) return decoded.error();
  return Builder(*decoded ? **decoded : bytes, file, reading, document).run();
}

}  // namespace capsched
