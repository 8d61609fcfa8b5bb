#include "config/xml/property_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "config/codes.hpp"
#include "config/references.hpp"
#include "config/xml/dropped_properties.hpp"
#include "config/xml/xml_document.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

using tinyxml2::XMLElement;

struct Reading : XmlReading {
  Diagnostics& diagnostics;
  PropertyFile result;
};

/// Hadoop pays no attention to nesting: a <property> is whatever name and value were last seen when it
/// closes, under any root element.
class FileWalker {
 public:
  FileWalker(Reading& reading, const std::string& file) : reading_(reading), file_(file) {
    entry_.file = reading.result.files.size();
    reading.result.files.push_back(file);
  }

  void read(std::string_view bytes) {
    XmlDocument document;
    const Result<void> parsed = parse_xml(bytes, file_, reading_, document);
    if (!parsed) return reading_.diagnostics.push_back(parsed.error());
    append(reading_.diagnostics, find_dropped_properties(document, file_));
    reading_.including.push_back(file_);
    visit(*document.model.RootElement());
    reading_.including.pop_back();
  }

 private:
  void visit(const XMLElement& element) {
    const std::string_view tag = element.Name();
    if (tag == "property") {
      start_property(element);
      visit_children(element);
      end_property();
    } else if (tag == "name") {
      if (!text_of(element).empty()) set_name(trim(text_), XmlDocument::line_of(element));
      if (plain_text_ != text_) plain_name_ = trim(plain_text_);
    } else if (tag == "value") {
      if (!text_of(element).empty()) set_value(text_);
      if (plain_text_ != text_) plain_value_ = plain_text_;
    } else if (tag == "final") {
      entry_.is_final = text_of(element) == "true";
    } else if (tag == "include") {
      include(element);
    } else {
      if (tag == "source" || tag == "tag") text_ = plain_text_ = "";
      if (tag == "fallback") fallback_seen_ = true;
      visit_children(element);
    }
  }

  const std::string& text_of(const XMLElement& element) {
    text_.clear();
    plain_text_.clear();
    visit_children(element);
    return text_;
  }

  void end_property() {
    if (!has_name_ || (!include_missing_ && fallback_seen_)) return;
    // A <property> around this one repeats it, unless it goes on to another value.
    if (!std::exchange(entry_is_new_, false)) return;
    PropertyEntry& entry = reading_.result.entries.emplace_back(entry_);
    cut_swallowed_markup(entry);
    if (plain_name_ || plain_value_) {
      entry.outside_cdata = std::make_shared<OutsideCdata>(
          OutsideCdata{plain_name_.value_or(entry.key), plain_value_.value_or(entry.value.value_or(""))});
    }
  }

  /// A CDATA section that lacks its end runs on to that of a later one, and takes in the properties between,
  /// secrets included. The value is as meaningless without them.
  void cut_swallowed_markup(PropertyEntry& entry) {
    constexpr std::string_view kEnd = "</value>";
    const std::size_t end = entry.value ? entry.value->find(kEnd) : std::string::npos;
    if (!entry.value || end == std::string::npos) return;
    entry.value->replace(end + kEnd.size(), std::string::npos, kMask);
    report(Severity::kWarning, code::kPropertyDropped, {file_, entry.line, entry.key},
           "this value runs on past its </value>, so Hadoop takes the properties after it for its text",
           "end its <![CDATA[ with ]]>");
  }

  void visit_children(const XMLElement& element) {
    for (const tinyxml2::XMLNode* node = element.FirstChild(); node != nullptr; node = node->NextSibling()) {
      if (const XMLElement* child = node->ToElement()) {
        visit(*child);
      } else {
        text_ += node->Value();
        if (!node->ToText()->CData()) plain_text_ += node->Value();
      }
    }
  }

  void start_property(const XMLElement& element) {
    has_name_ = false;
    entry_.value = plain_name_ = plain_value_ = std::nullopt;
    entry_.is_final = element.Attribute("final", "true") != nullptr;
    if (const char* name = element.Attribute("name")) set_name(name, XmlDocument::line_of(element));
    if (const char* value = element.Attribute("value")) set_value(value);
  }

  void set_value(std::string_view value) {
    entry_is_new_ = true;
    entry_.value = value;
  }

  void set_name(std::string_view name, int line) {
    has_name_ = true;
    entry_is_new_ = true;
    entry_.key = name;
    entry_.line = line;
  }

  void include(const XMLElement& element) {
    const char* href = element.Attribute("href");
    const SourceLocation where{file_, XmlDocument::line_of(element)};
    const bool missing = href != nullptr && !read_if_found(href, where);
    if (missing) include_missing_ = true;
    visit_children(element);
    if (include_missing_ && (missing || !fallback_seen_)) report_missing(href != nullptr ? href : "", where);
    include_missing_ = false;
    fallback_seen_ = false;
  }

  /// Hadoop looks on its class path, which starts with the configuration folder, whichever file asks.
  bool read_if_found(std::string_view href, const SourceLocation& where) {
    const std::string& first_file = reading_.result.files.front();
    const std::optional<std::string> path = local_path(href, first_file);
    if (!path || leaves_folder(href, first_file) || !reading_.files.exists(*path)) return false;
    if (reading_.files.is_regular(*path)) {
      read_included(*path, where);
    } else {
      report(Severity::kError, code::kIncludeFailed, where,
             fmt::format("the include {} is not a regular file", quote(shown_reference(href))),
             "include each file by its name");
    }
    return true;
  }

  void report_missing(std::string_view href, const SourceLocation& where) {
    const Severity severity = fallback_seen_ ? Severity::kWarning : Severity::kError;
    const std::string_view code = fallback_seen_ ? code::kIncludeSkipped : code::kIncludeFailed;
    const std::string shown = quote(shown_reference(href));
    if (is_remote(href)) {
      report(severity, code, where,
             "capsched never opens a network address, so this is the verdict for when " + shown +
                 " cannot be reached",
             "save a copy in the configuration folder and include that");
    } else if (reading_.files.is_regular(local_path(href, file_).value_or("")) ||
               leaves_folder(href, reading_.result.files.front())) {
      report(severity, code, where,
             "Hadoop does not find " + shown +
                 ": a relative href starts at the configuration folder, and cannot leave it",
             "give the file's absolute path, or its path within that folder");
    } else if (!fallback_seen_) {
      report(severity, code, where, "the included file " + shown + " does not exist",
             "correct the href, or add <xi:fallback/> inside the include to make it optional");
    }
  }

  void read_included(const std::string& path, const SourceLocation& where) {
    if (std::ranges::find(reading_.including, path) != reading_.including.end()) {
      return report(Severity::kError, code::kIncludeFailed, where,
                    fmt::format("{} includes itself", quote(path)), "remove this include");
    }
    if (++reading_.includes > limits::kIncludes || std::ssize(reading_.including) >= limits::kXmlDepth) {
      throw InputError(code::kLimitExceeded, where,
                       fmt::format("includes pass the limit of {} files, or of {} levels", limits::kIncludes,
                                   limits::kXmlDepth));
    }
    const std::string bytes = reading_.files.read(path);
    reading_.bytes += bytes.size();
    FileWalker(reading_, path).read(bytes);
  }

  void report(Severity severity, std::string_view code, const SourceLocation& where, std::string message,
              std::string fix) {
    reading_.diagnostics.push_back({severity, std::string(code), std::move(message), std::move(fix), where});
  }

  Reading& reading_;
  const std::string& file_;
  std::string text_;
  // Without what is inside CDATA sections. The name and the value are set only if they have one.
  std::string plain_text_;
  std::optional<std::string> plain_name_;
  std::optional<std::string> plain_value_;
  PropertyEntry entry_;
  bool has_name_ = false;
  bool entry_is_new_ = false;
  // Both last until any include ends. After a fallback, properties count only if an include was missing.
  bool include_missing_ = false;
  bool fallback_seen_ = false;
};

}  // namespace

PropertyFile read_property_file(std::string_view bytes, const std::string& file, const FileSource& files,
                                Diagnostics& diagnostics) {
  Reading reading{{files}, diagnostics};
  FileWalker(reading, file).read(bytes);
  return std::move(reading.result);
}

}  // namespace capsched
