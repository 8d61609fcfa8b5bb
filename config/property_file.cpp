#include "config/property_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/codes.hpp"
#include "config/xml_document.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

using tinyxml2::XMLElement;

/// What a file shares with those that it includes.
struct Reading {
  PropertyFile result;
  Diagnostics& diagnostics;
  XmlBudget budget;
  std::vector<std::string> including;
};

/// Hadoop pays no attention to nesting: a <property> is whatever name and value were last seen when it
/// closes, under any root element.
class FileWalker {
 public:
  FileWalker(Reading& reading, const std::string& file)
      : reading_(reading), file_(file), file_index_(reading.result.files.size()) {
    reading.result.files.push_back(file);
  }

  void read(std::string_view bytes) {
    XmlDocument document;
    if (const Result<void> parsed = parse_xml(bytes, file_, reading_.budget, document); !parsed) {
      reading_.diagnostics.push_back(parsed.error());
      return;
    }
    reading_.including.push_back(file_);
    visit(*document.model.RootElement());
    reading_.including.pop_back();
  }

 private:
  void visit(const XMLElement& element) {
    const std::string_view tag = element.Name();
    if (tag == "include") return include(element);
    if (tag == "property") start_property(element);
    if (tag == "name" || tag == "value" || tag == "final" || tag == "source" || tag == "tag") text_.clear();
    visit_children(element);
    if (tag == "name" && !text_.empty()) set_name(trim(text_), element);
    if (tag == "value" && !text_.empty()) entry_.value = text_;
    if (tag == "final") entry_.is_final = text_ == "true";
    if (tag != "property" || !has_name_) return;
    reading_.result.entries.push_back(entry_);
    has_name_ = false;  // a <property> around this one would only repeat it
  }

  void visit_children(const XMLElement& element) {
    for (const tinyxml2::XMLNode* node = element.FirstChild(); node != nullptr; node = node->NextSibling()) {
      if (const XMLElement* child = node->ToElement()) visit(*child);
      if (node->ToText() != nullptr) text_ += node->Value();
    }
  }

  void start_property(const XMLElement& element) {
    has_name_ = false;
    entry_.value.reset();
    entry_.is_final = element.Attribute("final", "true") != nullptr;
    if (const char* name = element.Attribute("name")) set_name(name, element);
    if (const char* value = element.Attribute("value")) entry_.value = value;
  }

  void set_name(std::string_view name, const XMLElement& element) {
    has_name_ = true;
    entry_.key = name;
    entry_.file = file_index_;
    entry_.line = XmlDocument::line_of(element);
  }

  void include(const XMLElement& element) {
    const char* href = element.Attribute("href");
    if (href == nullptr) return;
    const SourceLocation where{file_, XmlDocument::line_of(element)};
    // Hadoop looks on its class path, which starts with the configuration folder, then beside the file.
    std::optional<std::string> path = find_local_file(href, reading_.result.files.front());
    if (!path) path = find_local_file(href, file_);
    if (path) return read_included(*path, where);

    const XMLElement* fallback = element.FirstChildElement("fallback");
    if (fallback != nullptr) visit_children(*fallback);
    if (is_remote(href)) {
      report(
          fallback != nullptr ? Severity::kWarning : Severity::kError,
          fallback != nullptr ? code::kIncludeSkipped : code::kIncludeFailed, where,
          fmt::format(
              "capsched never opens a network address, so this is the verdict for when {} cannot be reached",
              quote(href)),
          "save a copy in the configuration folder and include that");
    } else if (fallback == nullptr) {
      report(Severity::kError, code::kIncludeFailed, where,
             fmt::format("the included file {} does not exist", quote(href)),
             "correct the href, or add <xi:fallback/> inside the include to make it optional");
    }
  }

  void read_included(const std::string& path, const SourceLocation& where) {
    if (std::ranges::find(reading_.including, path) != reading_.including.end()) {
      return report(Severity::kError, code::kIncludeFailed, where,
                    fmt::format("{} includes itself", quote(path)), "remove this include");
    }
    if (++reading_.budget.includes > limits::kIncludes ||
        std::ssize(reading_.including) >= limits::kXmlDepth) {
      throw InputError(code::kLimitExceeded, where,
                       fmt::format("includes pass the limit of {} files, or of {} levels", limits::kIncludes,
                                   limits::kXmlDepth));
    }
    const std::string bytes = read_file(path);
    reading_.budget.bytes += bytes.size();
    FileWalker(reading_, path).read(bytes);
  }

  void report(Severity severity, std::string_view code, const SourceLocation& where, std::string message,
              std::string fix) {
    reading_.diagnostics.push_back({severity, std::string(code), std::move(message), std::move(fix), where});
  }

  Reading& reading_;
  const std::string& file_;
  std::size_t file_index_;
  std::string text_;
  PropertyEntry entry_;
  bool has_name_ = false;
};

}  // namespace

PropertyFile read_property_file(std::string_view bytes, const std::string& file, Diagnostics& diagnostics) {
  Reading reading{.diagnostics = diagnostics};
  FileWalker(reading, file).read(bytes);
  return std::move(reading.result);
}

}  // namespace capsched
