#include "config/xml_document.hpp"

#define XML_DTD  // declares the guard against entity bombs
#include <expat.h>
#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <exception>
#include <filesystem>
#include <memory>

#include "config/codes.hpp"
#include "config/xml_errors.hpp"
#include "core/files.hpp"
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
  return element == "name" || element == "value" || element == "final";
}

/// As in Java, bytes that the encoding does not define become U+FFFD.
std::optional<std::string> to_utf8(std::string bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, &iconv_close);
  std::string text(bytes.size() * 4, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  const std::string_view replacement = "\xEF\xBF\xBD";
  while (iconv(converter.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1)) {
    if (errno == E2BIG || out_left < replacement.size()) return std::nullopt;
    out = std::copy(replacement.begin(), replacement.end(), out);
    out_left -= replacement.size();
    ++in;
    --in_left;
  }
  text.resize(text.size() - out_left);
  return text;
}

class Builder {
 public:
  Builder(const std::string& file, XmlBudget& budget, XmlDocument& document, const char* encoding)
      : file_(file),
        budget_(budget),
        document_(document),
        current_(&document.model),
        parser_(XML_ParserCreateNS(encoding, kNamespaceSeparator), &XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, 2);
    XML_SetParamEntityParsing(parser, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_SetElementHandler(parser, &guarded<&Builder::start>, &guarded<&Builder::end>);
    XML_SetCharacterDataHandler(parser, &guarded<&Builder::text>);
    XML_SetExternalEntityRefHandler(parser, &external_entity);
    XML_SetUnknownEncodingHandler(parser, &unknown_encoding, this);
  }

  Result<void> run(std::string_view bytes) {
    const XML_Status status = feed(parser_.get(), bytes);
    if (thrown_) std::rethrow_exception(thrown_);
    if (status == XML_STATUS_OK) return {};
    if (entity_failure_) return *entity_failure_;
    const XML_Error error = XML_GetErrorCode(parser_.get());
    if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
      refuse("entities expand to more than the limit of 8 MiB");
    if (error == XML_ERROR_UNKNOWN_ENCODING) {
      if (const std::optional<std::string> utf8 = to_utf8(std::string(bytes), encoding_)) {
        return Builder(file_, budget_, document_, "UTF-8").run(*utf8);
      }
    }
    const auto offset =
        static_cast<std::size_t>(std::max<XML_Index>(0, XML_GetCurrentByteIndex(parser_.get())));
    return explain_xml_error({error, bytes, std::min(offset, bytes.size()), {file_, line()}, open_});
  }

 private:
  /// In pieces, so that an enormous tag is refused before expat takes it apart.
  XML_Status feed(XML_Parser parser, std::string_view bytes) const {
    constexpr std::size_t kPiece = limits::kXmlTokenBytes / 16;
    for (std::size_t fed = 0;; fed += kPiece) {
      const std::string_view piece = bytes.substr(fed, kPiece);
      const bool last = piece.size() < kPiece;
      const XML_Status status =
          XML_Parse(parser, piece.data(), static_cast<int>(piece.size()), last ? XML_TRUE : XML_FALSE);
      if (last || status != XML_STATUS_OK) return status;
      const XML_Index parsed = XML_GetCurrentByteIndex(parser);
      if (parsed >= 0 && static_cast<std::size_t>(parsed) + limits::kXmlTokenBytes < fed) refuse_token();
    }
  }

  [[noreturn]] void refuse_token() const {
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

  static int unknown_encoding(void* data, const char* name, XML_Encoding* /*unused*/) {
    guarded<&Builder::remember_encoding>(data, name);
    return XML_STATUS_ERROR;
  }

  static int external_entity(XML_Parser parser, const char* context, const char* /*base*/,
                             const char* system_id, const char* /*public_id*/) {
    auto* self = static_cast<Builder*>(XML_GetUserData(parser));
    guarded<&Builder::read_entity>(self, parser, context, system_id);
    return self->thrown_ || self->entity_failure_ ? XML_STATUS_ERROR : XML_STATUS_OK;
  }

  void remember_encoding(const char* name) { encoding_ = name; }

  void read_entity(XML_Parser parser, const char* context, const char* system_id) {
    if (++budget_.includes > limits::kIncludes)
      refuse(fmt::format("more than the limit of {} files are included", limits::kIncludes));
    const std::optional<std::string> path = find_local_file(system_id, file_);
    if (!path) {
      fail_entity(system_id,
                  is_remote(system_id) ? "capsched never opens a network address" : "there is no such file");
      return;
    }
    const std::string bytes = read_file(*path);
    spend(bytes.size());
    const Parser inner(XML_ExternalEntityParserCreate(parser, context, nullptr), &XML_ParserFree);
    if (!inner) throw std::bad_alloc();
    if (feed(inner.get(), bytes) != XML_STATUS_OK) {
      fail_entity(system_id, XML_ErrorString(XML_GetErrorCode(inner.get())));
    }
  }

  void fail_entity(std::string_view system_id, std::string_view cause) {
    if (entity_failure_) return;
    entity_failure_ = {
        Severity::kError,
        std::string(code::kIncludeFailed),
        fmt::format("the external entity or DTD {} cannot be read: {}", quote(system_id), cause),
        "remove the reference, or paste its content here",
        {file_, line()}};
  }

  void start(const char* name, const char** attributes) {
    if (++budget_.elements > limits::kXmlElements) {
      refuse(fmt::format("there are more than the limit of {} elements", with_commas(limits::kXmlElements)));
    }
    if (std::ssize(open_) >= limits::kXmlDepth)
      refuse(fmt::format("elements nest deeper than the limit of {}", limits::kXmlDepth));
    flush_text();
    const std::string_view local = local_name(name);
    spend(local.size());
    tinyxml2::XMLElement* element = document_.model.NewElement(local.data());
    element->SetUserData(&document_.lines.emplace_back(line()));
    current_ = current_->InsertEndChild(element);
    open_.push_back({element->Name(), document_.lines.back()});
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

  void spend(std::size_t bytes) {
    budget_.bytes += bytes;
    if (budget_.bytes <= limits::kFileBytes) return;
    refuse(fmt::format("with its entities and includes, the file passes the limit of {} MiB",
                       limits::kFileBytes / limits::kMiB));
  }

  [[noreturn]] void refuse(const std::string& message) const {
    throw InputError(code::kLimitExceeded, {file_, line()}, message);
  }

  [[nodiscard]] int line() const { return static_cast<int>(XML_GetCurrentLineNumber(parser_.get())); }

  const std::string& file_;
  XmlBudget& budget_;
  XmlDocument& document_;
  tinyxml2::XMLNode* current_;
  Parser parser_;
  std::string text_;
  int text_depth_ = 0;
  std::size_t text_bytes_ = 0;
  std::vector<OpenElement> open_;
  std::string encoding_;
  std::optional<Diagnostic> entity_failure_;
  std::exception_ptr thrown_;
};

}  // namespace

Result<void> parse_xml(std::string_view bytes, const std::string& file, XmlBudget& budget,
                       XmlDocument& document) {
  return Builder(file, budget, document, nullptr).run(bytes);
}

bool is_remote(std::string_view reference) {
  const std::string lower = to_lower(reference.substr(0, 32));
  if (lower.starts_with("file:///") || lower.starts_with("file://localhost/")) return false;
  return lower.find("://") != std::string::npos;
}

std::optional<std::string> find_local_file(std::string_view reference, const std::string& base_file) {
  if (is_remote(reference)) return std::nullopt;
  for (const std::string_view scheme : {"file://localhost", "file://", "file:"}) {
    if (reference.starts_with(scheme)) reference.remove_prefix(scheme.size());
  }
  const std::filesystem::path path =
      (std::filesystem::path(base_file).parent_path() / reference).lexically_normal();
  // A pipe or a device could block for ever.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  return path == "-" ? "./-" : path.string();
}

}  // namespace capsched
