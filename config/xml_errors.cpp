#include "config/xml_errors.hpp"

#include <expat.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "config/codes.hpp"
#include "config/typing_slips.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

struct Cause {
  std::string message;
  std::string fix;
};

/// The line that holds the failure, split there.
struct Spot {
  std::string_view before;
  std::string_view after;

  explicit Spot(const XmlFailure& failure)
      : before(failure.bytes.substr(0, failure.offset)), after(failure.bytes.substr(failure.offset)) {
    before.remove_prefix(before.find_last_of("\r\n") + 1);
    after = after.substr(0, after.find_first_of("\r\n"));
  }
  [[nodiscard]] std::string line() const {
    return std::string(trim({before.data(), before.size() + after.size()}));
  }
};

std::optional<Cause> whole_file_cause(const XmlFailure& failure) {
  if (failure.bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string_view::npos) {
    return Cause{"the file is empty", "restore it; the least that Hadoop reads is <configuration/>"};
  }
  if (failure.where.line <= 2 && failure.offset < 16 &&
      failure.bytes.substr(0, 4096).find('\0') != std::string_view::npos) {
    return Cause{"this is a binary file, not XML", "give the path of the plain-text file"};
  }
  return std::nullopt;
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

/// A minified file is one line, too long to show.
std::string write_line(const std::string& corrected, std::string_view otherwise) {
  constexpr std::size_t kLongestShown = 160;
  return corrected.size() <= kLongestShown ? "write " + corrected : std::string(otherwise);
}

Cause declaration_cause() {
  return {"the <?xml ...?> declaration is mistyped", R"(write <?xml version="1.0" encoding="UTF-8"?>)"};
}

/// For a failure before the root element that no single character explains.
std::optional<Cause> prolog_cause(const XmlFailure& failure) {
  const std::string line = Spot(failure).line();
  if (!failure.open.empty() || line.empty()) return std::nullopt;
  if (to_lower(Spot(failure).before).starts_with("<?xml") &&
      Spot(failure).before.find('>') == std::string_view::npos)
    return declaration_cause();
  if (line.front() == '<') return std::nullopt;
  if (failure.bytes.find("<configuration") == std::string_view::npos || line.front() == '{') {
    return Cause{"this is not XML; it may be JSON, YAML or a list of key=value lines",
                 "give the capacity-scheduler.xml that the ResourceManager reads"};
  }
  return Cause{fmt::format("the text {} is outside the root element", quote(line)),
               "delete it, or put it between <!-- and -->"};
}

std::optional<Cause> character_cause(const XmlFailure& failure) {
  const Spot spot(failure);
  std::string_view rest = spot.after;
  const std::optional<char32_t> character = rest.empty() ? U'\n' : take_character(rest);
  if (!character) {
    return Cause{
        fmt::format(
            "the byte 0x{:02X} is not UTF-8: the file was saved in another encoding, such as Latin-1 or GBK",
            static_cast<unsigned char>(spot.after.front())),
        R"(save it as UTF-8, or name its encoding on the first line: <?xml version="1.0" encoding="ISO-8859-1"?>)"};
  }
  if (const std::optional<std::string_view> name = lookalike_name(*character)) {
    return Cause{fmt::format("the markup holds {}", *name),
                 write_line(to_plain_ascii(spot.line()), "retype it in plain ASCII")};
  }
  if (spot.before.ends_with("--"))
    return Cause{R"("--" is not allowed inside a comment)", R"(write "- -", or end the comment with "-->")"};
  const std::size_t markup = spot.before.find_last_of("&;<>");
  if (markup != std::string_view::npos && spot.before[markup] == '&') {
    return Cause{R"(a bare "&" starts an entity in XML)",
                 write_line(with_escaped_ampersands(spot.line()), R"(write "&amp;" for each "&")")};
  }
  if (spot.before.ends_with('<'))
    return Cause{R"(a bare "<" starts a tag in XML)", R"(write "&lt;", or complete the tag)"};
  if (*character < U' ' && character != U'\n' && character != U'\t') {
    return Cause{
        fmt::format("the control character 0x{:02X} is not allowed in XML", static_cast<int>(*character)),
        "delete it"};
  }
  if (std::optional<Cause> cause = prolog_cause(failure)) return cause;
  if (markup != std::string_view::npos && spot.before[markup] == '<' && character == U'<') {
    return Cause{fmt::format(R"(the tag {} lacks its ">")", quote(trim(spot.before.substr(markup)))),
                 write_line(fmt::format("{}>{}", trim(spot.before), trim(spot.after)), R"(add the ">")")};
  }
  if (trim(spot.before).ends_with('=') && !failure.bytes.substr(failure.offset).starts_with('"'))
    return Cause{"an attribute's value lacks its quotes", R"(write it as name="value")"};
  return std::nullopt;
}

Cause truncation_cause(const XmlFailure& failure) {
  if (failure.bytes.substr(failure.offset).starts_with("<!--"))
    return {"this comment is never closed", R"(end it with "-->")"};
  if (failure.open.empty())
    return {"the file ends before its root element",
            "put the properties in <configuration>...</configuration>"};
  const OpenElement& last = failure.open.back();
  return {fmt::format("the file ends while <{}> from line {} is still open: it may be truncated", last.name,
                      last.line),
          fmt::format("add the missing </{}>, or restore the rest of the file", last.name)};
}

Cause after_root_cause(const XmlFailure& failure) {
  if (failure.bytes.find("configuration>") == std::string_view::npos &&
      Spot(failure).after.starts_with("<property")) {
    return {"the properties have no <configuration> around them, so the file ends with the first",
            "write <configuration> before the first <property>, and </configuration> after the last"};
  }
  const Spot spot(failure);
  return {
      fmt::format("{} comes after the end of the root element; a file has only one", quote(trim(spot.after))),
      "put every <property> between one <configuration> and its </configuration>"};
}

Cause entity_cause(const XmlFailure& failure) {
  const std::string_view after = Spot(failure).after;
  const std::size_t start = std::min(after.find('&'), after.size());
  const std::string_view entity = after.substr(start, after.find(';', start) + 1 - start);
  return {fmt::format("XML does not know the entity {}", quote(entity)),
          entity == "&nbsp;"
              ? "write a plain space"
              : "write the character itself; only &amp; &lt; &gt; &quot; and &apos; are built in"};
}

std::optional<Cause> find_cause(const XmlFailure& failure) {
  if (std::optional<Cause> cause = whole_file_cause(failure)) return cause;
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

}  // namespace

Diagnostic explain_xml_error(const XmlFailure& failure) {
  Cause cause = find_cause(failure).value_or(
      Cause{fmt::format("the XML is malformed at {}: {}", quote(trim(Spot(failure).after).substr(0, 40)),
                        XML_ErrorString(static_cast<XML_Error>(failure.error))),
            "correct the markup there"});
  return {Severity::kError, std::string(code::kXmlMalformed), std::move(cause.message), std::move(cause.fix),
          failure.where};
}

}  // namespace capsched
