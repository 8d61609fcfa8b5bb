#include "config/xml/xml_errors.hpp"

#include <expat.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "config/codes.hpp"
#include "config/typing_slips.hpp"
#include "config/xml/redaction.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

struct Cause {
  std::string message;
  std::string fix;
};

/// The line that holds the failure, split there. Its bytes tell the cause; only the redacted ones are quoted.
struct Spot {
  std::string_view before;
  std::string_view after;

  Spot(std::string_view text, std::size_t offset)
      : before(text.substr(0, offset)), after(text.substr(offset)) {
    before.remove_prefix(before.find_last_of("\r\n") + 1);
    after = after.substr(0, after.find_first_of("\r\n"));
  }

  [[nodiscard]] std::string_view whole() const { return {before.data(), before.size() + after.size()}; }
  [[nodiscard]] std::string line() const { return std::string(trim(whole())); }
};

struct RedactedFailure : XmlFailure {
  std::string redacted = redact_xml(bytes);
  Spot spot{bytes, offset};
  Spot masked{redacted, offset};

  /// Without the other properties of the line.
  [[nodiscard]] Spot shown() const {
    const std::string_view own = property_around(masked.whole(), masked.before.size());
    return {own, static_cast<std::size_t>(masked.after.data() - own.data())};
  }

  /// An element that is not among the file's tags is part of some value.
  [[nodiscard]] bool is_in_value(const OpenElement& element) const {
    return redacted.find(fmt::format("<{}", element.name)) == std::string::npos &&
           redacted.find(fmt::format(":{}", element.name)) == std::string::npos;
  }
};

std::string quote_masked(std::string_view redacted) { return quote(with_masks(trim(redacted))); }

Cause bare_bracket_cause(std::string_view place = "") {
  return {fmt::format(R"(a bare "<"{} starts a tag in XML)", place), R"(write "&lt;", or complete the tag)"};
}

/// The line with each "&" that starts no entity written as one.
std::string with_escaped_ampersands(std::string_view line) {
  std::string escaped;
  for (; !line.empty(); line.remove_prefix(1)) {
    const auto starts = [line](std::string_view entity) { return line.starts_with(entity); };
    const bool bare =
        starts("&") &&
        std::ranges::none_of(std::array{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#"}, starts);
    escaped += bare ? "&amp;" : line.substr(0, 1);
  }
  return escaped;
}

/// A line with masks in it is not one to copy.
std::string write_line(const std::string& corrected, std::string_view otherwise) {
  constexpr std::size_t kLongestShown = 160;
  return corrected.size() <= kLongestShown && !hides_something(corrected) ? "write " + corrected
                                                                          : std::string(otherwise);
}

Cause declaration_cause() {
  return {"the <?xml ...?> declaration is mistyped", R"(write <?xml version="1.0" encoding="UTF-8"?>)"};
}

/// For a failure before the root element that no single character explains.
std::optional<Cause> prolog_cause(const RedactedFailure& failure) {
  const std::string line = failure.spot.line();
  if (!failure.open.empty() || line.empty()) return std::nullopt;
  if (to_lower(failure.spot.before).starts_with("<?xml") &&
      failure.spot.before.find('>') == std::string_view::npos)
    return declaration_cause();
  if (line.front() == '<') return std::nullopt;
  if (failure.bytes.find("<configuration") == std::string_view::npos || line.front() == '{') {
    return Cause{"this is not XML; it may be JSON, YAML or a list of key=value lines",
                 "give the capacity-scheduler.xml that the ResourceManager reads"};
  }
  return Cause{"the text on this line is outside the root element",
               "delete it, or put it between <!-- and -->"};
}

std::optional<Cause> character_cause(const RedactedFailure& failure) {
  const Spot& spot = failure.spot;
  std::string_view rest = spot.after;
  const std::optional<char32_t> character = rest.empty() ? U'\n' : take_character(rest);
  if (!character) {
    return Cause{
        fmt::format(
            "the byte 0x{:02X} is not UTF-8: the file was saved in another encoding, such as Latin-1 or GBK",
            static_cast<unsigned char>(spot.after.front())),
        R"(save it as UTF-8, or name its encoding on the first line: <?xml version="1.0" encoding="ISO-8859-1"?>)"};
  }
  if (const std::optional<Lookalike> found = lookalike(*character)) {
    return Cause{fmt::format("the markup holds {}", found->name),
                 write_line(to_plain_ascii(failure.shown().line()), "retype it in plain ASCII")};
  }
  if (spot.before.ends_with("--"))
    return Cause{R"("--" is not allowed inside a comment)", R"(write "- -", or end the comment with "-->")"};
  const std::size_t markup = spot.before.find_last_of("&;<>");
  if (markup != std::string_view::npos && spot.before[markup] == '&') {
    return Cause{
        R"(a bare "&" starts an entity in XML)",
        write_line(with_escaped_ampersands(failure.shown().line()), R"(write "&amp;" for each "&")")};
  }
  if (spot.before.ends_with('<')) return bare_bracket_cause();
  if (*character < U' ' && character != U'\n' && character != U'\t') {
    return Cause{
        fmt::format("the control character 0x{:02X} is not allowed in XML", static_cast<int>(*character)),
        "delete it"};
  }
  if (std::optional<Cause> cause = prolog_cause(failure)) return cause;
  if (markup != std::string_view::npos && spot.before[markup] == '<' && character == U'<') {
    if (failure.masked.before[markup] == kHiddenByte) return bare_bracket_cause();
    const Spot own = failure.shown();
    return Cause{
        fmt::format(R"(the tag {} lacks its ">")", quote_masked(failure.masked.before.substr(markup))),
        own.before.empty()
            ? R"(add the ">")"
            : write_line(fmt::format("{}>{}", trim(own.before), trim(own.after)), R"(add the ">")")};
  }
  if (trim(spot.before).ends_with('=') && !failure.bytes.substr(failure.offset).starts_with('"'))
    return Cause{"an attribute's value lacks its quotes", R"(write it as name="value")"};
  return std::nullopt;
}

Cause truncation_cause(const RedactedFailure& failure) {
  if (failure.bytes.substr(failure.offset).starts_with("<!--"))
    return {"this comment is never closed", R"(end it with "-->")"};
  if (failure.open.empty())
    return {"the file ends before its root element",
            "put the properties in <configuration>...</configuration>"};
  const OpenElement& last = failure.open.back();
  if (failure.is_in_value(last)) return bare_bracket_cause(fmt::format(" on line {}", last.line));
  return {fmt::format("the file ends while <{}> from line {} is still open: it may be truncated", last.name,
                      last.line),
          fmt::format("add the missing </{}>, or restore the rest of the file", last.name)};
}

Cause after_root_cause(const RedactedFailure& failure) {
  if (failure.bytes.find("configuration>") == std::string_view::npos &&
      failure.spot.after.starts_with("<property")) {
    return {"the properties have no <configuration> around them, so the file ends with the first",
            "write <configuration> before the first <property>, and </configuration> after the last"};
  }
  return {fmt::format("{} comes after the end of the root element; a file has only one",
                      quote_masked(failure.shown().after)),
          "put every <property> between one <configuration> and its </configuration>"};
}

Cause entity_cause(const RedactedFailure& failure) {
  const std::string_view after = failure.spot.after;
  const std::size_t start = std::min(after.find('&'), after.size());
  const std::string_view entity = after.substr(start, after.find(';', start) + 1 - start);
  if (entity != "&nbsp;" &&
      hides_something(std::string_view(failure.redacted).substr(failure.offset + start, entity.size())))
    return {R"(an "&" here starts an entity that XML does not know)",
            R"(write "&amp;" for "&", or declare the entity)"};
  return {fmt::format("XML does not know the entity {}", quote(entity)),
          entity == "&nbsp;"
              ? "write a plain space"
              : "write the character itself; only &amp; &lt; &gt; &quot; and &apos; are built in"};
}

std::optional<Cause> find_cause(const RedactedFailure& failure) {
  if (failure.bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string_view::npos)
    return Cause{"the file is empty", "restore it; the least that Hadoop reads is <configuration/>"};
  if (failure.where.line <= 2 && failure.offset < 16 &&
      failure.bytes.substr(0, 4096).find('\0') != std::string_view::npos)
    return Cause{"this is a binary file, not XML", "give the path of the plain-text file"};
  switch (failure.error) {
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_PARTIAL_CHAR:
    case XML_ERROR_UNCLOSED_CDATA_SECTION:
      return truncation_cause(failure);
    case XML_ERROR_JUNK_AFTER_DOC_ELEMENT:
      return after_root_cause(failure);
    case XML_ERROR_MISPLACED_XML_PI:
      return Cause{"the <?xml ...?> declaration must be the very first thing in the file",
                   "delete the blank lines, spaces or comments before it"};
    case XML_ERROR_TAG_MISMATCH: {
      if (failure.open.empty()) return std::nullopt;
      const OpenElement& last = failure.open.back();
      if (failure.is_in_value(last)) return bare_bracket_cause(fmt::format(" on line {}", last.line));
      return Cause{fmt::format("this closing tag does not match <{}> from line {}", last.name, last.line),
                   fmt::format("close that element with </{}>", last.name)};
    }
    case XML_ERROR_UNBOUND_PREFIX:
      return Cause{"this tag's prefix is not declared",
                   R"(for xi:include, write <configuration xmlns:xi="http://www.w3.org/2001/XInclude">)"};
    case XML_ERROR_UNDEFINED_ENTITY:
      return entity_cause(failure);
    case XML_ERROR_XML_DECL:
      return character_cause(failure).value_or(declaration_cause());
    default:
      return character_cause(failure);
  }
}

/// Where the line is masked or holds several properties, it does not show which one is at fault.
std::string property_at_fault(const RedactedFailure& failure) {
  const std::string_view line = failure.masked.whole();
  if (!hides_something(line) && line.find("<property") == line.rfind("<property")) return "";
  const std::string_view property = property_around(failure.redacted, failure.offset);
  const std::size_t tag = property.find("<name>");
  if (!property.starts_with("<property") || tag == std::string_view::npos) return "";
  const std::string_view name = trim(property.substr(tag + 6, property.find('<', tag + 1) - tag - 6));
  return name.empty() || hides_something(name) ? "" : fmt::format(" (in the property {})", quote(name));
}

}  // namespace

Diagnostic explain_xml_error(const XmlFailure& raw) {
  const RedactedFailure failure{raw};
  Cause cause = find_cause(failure).value_or(Cause{
      fmt::format("the XML is malformed at {}: {}", quote_masked(trim(failure.shown().after).substr(0, 40)),
                  XML_ErrorString(static_cast<XML_Error>(failure.error))),
      "correct the markup there"});
  cause.message += property_at_fault(failure);
  return {Severity::kError, std::string(code::kXmlMalformed), std::move(cause.message), std::move(cause.fix),
          failure.where};
}

}  // namespace capsched
