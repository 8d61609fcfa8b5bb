#include "core/json_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

std::string_view name_of(JsonType type) {
  constexpr std::array<std::string_view, 6> kNames{"null",     "true or false", "a number",
                                                   "a string", "a list",        "an object"};
  return kNames[static_cast<std::size_t>(type)];
}

/// A user's text, cut short if it is long.
std::string abridge(std::string_view text) {
  const std::string quoted = quote(text);
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

std::string JsonValue::path() const {
  if (index_ == 0) return {};
  const JsonValue parent(*document_, entry().parent);
  const std::string above = parent.path();
  if (parent.type() == JsonType::kObject) return above + (above.empty() ? "" : ".") + abridge(key());
  const std::vector<JsonValue> siblings = parent.members();
  return fmt::format("{}[{}]", above,
                     std::ranges::find(siblings, index_, &JsonValue::index_) - siblings.begin());
}

SourceLocation JsonValue::where() const { return {document_->file_, line(), path()}; }

void JsonValue::fail(std::string_view cause, std::string fix, std::string_view code) const {
  const SourceLocation place = where();
  throw InputError(code, place, fmt::format("{} {}", index_ == 0 ? "the file" : place.key, cause),
                   std::move(fix));
}

void JsonValue::expect(JsonType wanted) const {
  if (type() != wanted) fail(fmt::format("must be {}, not {}", name_of(wanted), name_of(type())));
}

bool JsonValue::boolean() const {
  if (text() != "true" && text() != "false") expect(JsonType::kBoolean);
  return text() == "true";
}

std::string_view JsonValue::string() const {
  expect(JsonType::kString);
  return text();
}

bool JsonValue::is_quoted_number() const {
  return type() == JsonType::kString &&
         text().find_first_not_of("0123456789+-.eE") == std::string_view::npos &&
         parse_all<long double>(text());
}

std::int64_t JsonValue::integer(std::int64_t least, std::int64_t most) const {
  if (!is_quoted_number()) expect(JsonType::kNumber);
  const auto refuse = [&](std::string_view cause) { fail(fmt::format("is {}, {}", abridge(text()), cause)); };
  std::optional<std::int64_t> number = parse_all<std::int64_t>(text());
  if (!number) {
    const std::optional<long double> real = parse_all<long double>(text());
    if (real && *real != std::trunc(*real)) refuse("which is not a whole number");
    if (real && std::abs(*real) < 0x1p63L) number = static_cast<std::int64_t>(*real);
  }
  if (number ? *number < least : text().starts_with('-')) {
    const bool negative = least >= 0 && text().starts_with('-');
    refuse(negative ? "which is negative" : fmt::format("but the least is {}", with_commas(least)));
  }
  if (!number || *number > most) refuse(fmt::format("which overflows: the most is {}", with_commas(most)));
  return *number;
}

std::vector<JsonValue> JsonValue::members() const {
  std::vector<JsonValue> found;
  for (std::uint32_t at = index_ + 1; at < entry().end; at = document_->entries_[at].end) {
    found.push_back({*document_, at});
  }
  return found;
}

std::vector<JsonValue> JsonValue::items() const {
  expect(JsonType::kArray);
  return members();
}

std::vector<JsonValue> JsonValue::fields() const {
  expect(JsonType::kObject);
  std::vector<JsonValue> found = members();
  if (found.size() > limits::kJsonFields) {
    fail_limit(fmt::format("has more than the limit of {} fields", limits::kJsonFields));
  }
  for (auto field = found.begin(); field != found.end(); ++field) {
    const auto first = std::ranges::find(found.begin(), field, field->key(), &JsonValue::key);
    if (first != field)
      field->fail(fmt::format("is given twice, first on line {}", first->line()), "keep one");
  }
  return found;
}

void JsonValue::allow_fields(std::initializer_list<std::string_view> names) const {
  for (const JsonValue& field : fields()) {
    if (std::ranges::find(names, field.key()) != names.end()) continue;
    field.fail("is an unknown field", suggest(field.key(), {names.begin(), names.size()}));
  }
}

std::optional<JsonValue> JsonValue::find(std::string_view name) const {
  expect(JsonType::kObject);
  for (std::uint32_t at = index_ + 1; at < entry().end; at = document_->entries_[at].end) {
    const JsonValue field(*document_, at);
    if (field.key() == name) return field;
  }
  return std::nullopt;
}

std::optional<JsonValue> JsonValue::optional(std::string_view name) const {
  const std::optional<JsonValue> field = find(name);
  return field && field->type() != JsonType::kNull ? field : std::nullopt;
}

JsonValue JsonValue::required(std::string_view name) const {
  const std::optional<JsonValue> field = find(name);
  if (!field) fail(fmt::format("lacks the field \"{}\"", name));
  return *field;
}

std::string_view after_comments(std::string_view text) {
  for (text = trim(text); text.starts_with("//") || text.starts_with("/*");) {
    const std::string_view close = text.starts_with("//") ? "\n" : "*/";
    const std::size_t end = text.find(close, 2);
    text = end == std::string_view::npos ? "" : trim(text.substr(end + close.size()));
  }
  return text;
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
  if (choices.empty()) return {};
  if (const auto meant = likely_meant(word, choices)) return fmt::format("did you mean {}?", quote(*meant));
  const std::vector<std::string> names(choices.begin(), choices.end());
  return "the choices are " + list_of(names, 12);
}

}  // namespace capsched
