#include "render/ci/ci.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "analysis/lint/code_pages.hpp"
#include "config/formats/forms.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "render/goal_words.hpp"
#include "render/words.hpp"
#include "rest/address.hpp"

namespace capsched::render {
namespace {

Diagnostics shown_of(Diagnostics diagnostics, const Style& style) {
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) { return !is_shown(diagnostic, style); });
  for (Diagnostic& diagnostic : diagnostics) diagnostic = style.typed_urls.masked(diagnostic);
  return diagnostics;
}

std::string with_fix(const Diagnostic& diagnostic) {
  return diagnostic.message + (diagnostic.cause.key.empty() ? "" : "\nKey: " + diagnostic.cause.key) +
         (diagnostic.fix.empty() ? "" : "\nFix: " + diagnostic.fix);
}

std::string uri_of(const std::string& file) {
  const std::string_view kept = rest::is_url(file) ? "/._~-:[]%" : "/._~-";
  std::string uri = file.starts_with('/') ? "file://" : "";
  for (const char c : file) {
    const auto byte = static_cast<unsigned char>(c);
    uri += std::isalnum(byte) != 0 || kept.find(c) != std::string_view::npos ? std::string(1, c)
                                                                             : fmt::format("%{:02X}", byte);
  }
  return uri;
}

void write_rules(JsonWriter& json, const Diagnostics& diagnostics) {
  json.key("rules").begin_array();
  for (const lint::CodePage& page : lint::code_pages()) {
    if (std::ranges::count(diagnostics, page.code, &Diagnostic::code) == 0) continue;
    json.begin_object().field("id", page.code).key("help").begin_object();
    json.field("text", page.text).field("markdown", page.text).end_object().end_object();
  }
  json.end_array();
}

/// Single braces would be placeholders.
std::string as_sarif_text(const std::string& text) {
  return replace_all(replace_all(text, "{", "{{"), "}", "}}");
}

JsonWriter& write_location(JsonWriter& json, const SourceLocation& where) {
  json.key("physicalLocation").begin_object();
  json.key("artifactLocation").begin_object().field("uri", uri_of(where.file)).end_object();
  return json.key("region")
      .begin_object()
      .field("startLine", std::max(where.line, 1))
      .end_object()
      .end_object();
}

void write_result(JsonWriter& json, const Diagnostic& diagnostic) {
  json.begin_object().field("ruleId", diagnostic.code).field("level", name_of(diagnostic.severity));
  json.key("message").begin_object().field("text", as_sarif_text(with_fix(diagnostic))).end_object();
  write_location(json.key("locations").begin_array().begin_object(), diagnostic.where)
      .end_object()
      .end_array();
  if (const SourceLocation& cause = diagnostic.cause;
      !cause.file.empty() && cause.file != formats::kStockQueues) {
    write_location(json.key("relatedLocations").begin_array().begin_object(), cause);
    json.key("message")
        .begin_object()
        .field("text", as_sarif_text(cause.key))
        .end_object()
        .end_object()
        .end_array();
  }
  json.end_object();
}

std::string command_data(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

}  // namespace

std::string to_sarif(const commands::CheckResult& result, const Style& style) {
  Diagnostics shown = shown_of(result.verdict.diagnostics, style);
  // Code scanning refuses a result without a place.
  for (Diagnostic& diagnostic : shown) {
    if (diagnostic.where.file.empty() || diagnostic.where.file == formats::kStockQueues)
      diagnostic.where = {result.scheduler_file};
  }
  std::string text;
  JsonWriter json(text);
  json.begin_object().field(
      "$schema",
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
  json.field("version", "2.1.0").key("runs").begin_array().begin_object();
  json.key("tool").begin_object().key("driver").begin_object();
  json.field("name", "capsched").field("version", CAPSCHED_VERSION);
  write_rules(json, shown);
  json.end_object().end_object().key("results").begin_array();
  for (const Diagnostic& diagnostic : shown) write_result(json, diagnostic);
  json.end_array().end_object().end_array().end_object();
  return text;
}

std::string to_github(const commands::CheckResult& result, const Style& style) {
  std::string text;
  for (const Diagnostic& diagnostic : shown_of(result.verdict.diagnostics, style)) {
    const auto annotate = [&](const SourceLocation& where) {
      std::string place = where.file.empty() ? "" : "file=" + command_property(where.file) + ",";
      if (where.line > 0) place += fmt::format("line={},", where.line);
      const auto level = diagnostic.severity == Severity::kNote ? "notice" : name_of(diagnostic.severity);
      const std::string message = command_data(with_fix(diagnostic));
      text += printable(fmt::format("::{} {}title={}::{}", level, place, diagnostic.code, message)) + '\n';
    };
    annotate(diagnostic.where);
    // A pull request shows only the annotations on what it changes.
    if (diagnostic.cause.line > 0) annotate(diagnostic.cause);
  }
  text += printable(verdict_line(result.verdict, style)) + '\n';
  const std::string policy = policy_line(result.verdict);
  return policy.empty() ? text : text + printable(policy) + '\n';
}

}  // namespace capsched::render
