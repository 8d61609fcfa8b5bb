#include "config/key_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/borrowed_values.hpp"
#include "config/codes.hpp"
#include "config/java_values.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

constexpr auto kFirstPartBits = [] {
  std::array<std::uint64_t, kKeySpecs.size()> bits{};
  std::ranges::transform(kKeySpecs, bits.begin(), [](const KeySpec& spec) {
    return KeyNode::bit_of(spec.name.substr(0, spec.name.find('.')));
  });
  return bits;
}();

template <class Number>
Number number_or(const KeyReader& reader, const Value& value,
                 std::optional<Number> (*parse)(std::string_view), Number fallback) {
  if (!value) return fallback;
  const std::optional<Number> number = parse(value.text);
  if (!number)
    reader.reject_number(value, std::is_integral_v<Number> ? NumberForm::kWhole : NumberForm::kDecimal);
  return number.value_or(fallback);
}

std::int64_t whole_default(Key key, HadoopVersion version) {
  return parse_all<std::int64_t>(default_of(key, version)).value();
}

std::string give_variable(std::string_view name) {
  return fmt::format("if the ResourceManager has it set, pass --env {}=VALUE", name);
}

std::string_view simple_name(std::string_view class_name) {
  return class_name.substr(class_name.rfind('.') + 1);
}

std::optional<std::string_view> class_meant(std::string_view name, std::span<const std::string_view> known) {
  std::vector<std::string_view> simple_names;
  std::ranges::transform(known, std::back_inserter(simple_names), simple_name);
  const std::optional<std::string_view> meant =
      likely_meant(simple_name(trim(to_plain_ascii(name))), simple_names);
  return meant ? std::optional(*std::ranges::find(known, *meant, simple_name)) : std::nullopt;
}

}  // namespace

KeyReader KeyReader::for_queue(KeyNode node, std::string_view path) const {
  KeyReader reader = *this;
  reader.node_ = node;
  reader.queue_ = path;
  return reader;
}

const Property* KeyReader::find(Key key) const {
  if (!node_.may_have_child(kFirstPartBits[static_cast<std::size_t>(key)])) return nullptr;
  return knows(version_, key) ? node_.find(name_of(key)) : nullptr;
}

Value KeyReader::expand(const Property* property) const {
  std::optional<std::string> text = substitution_->expand(*property);
  for (const Assumption& made : substitution_->take_assumptions()) {
    report(Severity::kNote, code::kEnvironmentAssumed, property->where(),
           fmt::format("{} depends on the ResourceManager's {}, which is taken as unset, so {}",
                       short_key(property->key), quote(made.name),
                       made.fallback ? fmt::format("the default {} is used", quote(*made.fallback))
                                     : "the variable stays as typed"),
           give_variable(made.name));
  }
  if (text) return {property, std::move(*text)};
  reject(code::kVariableLoop, {property, property->value},
         fmt::format("still holds variables after {} replacements", kMostSubstitutions - 1),
         "break the loop of variables that refer to each other, or use fewer");
  return {};
}

bool KeyReader::boolean(Key key) const {
  const Property* found = find(key);
  const bool fallback = default_of(key, version_) == "true";
  return found != nullptr ? java::parse_boolean(expand(found).text).value_or(fallback) : fallback;
}

int KeyReader::integer(Key key) const {
  return integer(value(key), static_cast<int>(whole_default(key, version_)));
}

std::int64_t KeyReader::long_integer(Key key) const {
  return long_integer(value(key), whole_default(key, version_));
}

float KeyReader::real(Key key) const {
  return real(value(key), java::parse_float(default_of(key, version_)).value());
}

int KeyReader::integer(const Value& value, int fallback) const {
  return number_or(*this, value, java::parse_configured_int, fallback);
}

std::int64_t KeyReader::long_integer(const Value& value, std::int64_t fallback) const {
  return number_or(*this, value, java::parse_configured_long, fallback);
}

float KeyReader::real(const Value& value, float fallback) const {
  return number_or(*this, value, java::parse_float, fallback);
}

int KeyReader::untrimmed_integer(const Value& value, int fallback) const {
  return number_or(*this, value, java::parse_int, fallback);
}

std::optional<std::size_t> KeyReader::choose_class(const Value& value, std::string_view name,
                                                   std::span<const std::string_view> known) const {
  const auto exact = std::ranges::find(known, name);
  if (exact != known.end()) return static_cast<std::size_t>(exact - known.begin());
  const std::optional<std::string_view> meant = class_meant(name, known);
  if (meant || name.find('.') == std::string_view::npos || name.starts_with("org.apache.hadoop.")) {
    std::vector<std::string_view> choices(known.begin(), known.end());
    if (simple_name(known.front()) == known.front())
      std::erase_if(choices, [](auto choice) { return simple_name(choice) != choice; });
    Diagnostic& made =
        reject(code::kUnknownClass, value, "is not a name or class that Hadoop has for this key",
               meant ? fmt::format("write {}", *meant) : fmt::format("write {}", fmt::join(choices, " or ")));
    const bool lacks_only_case_or_package =
        meant && to_lower(trim(value.text)) == to_lower(trim(name)) &&
        (to_lower(trim(name)) == to_lower(simple_name(*meant)) || to_lower(trim(name)) == to_lower(*meant));
    if (lacks_only_case_or_package) add_repair(made, value, std::string(*meant));
  } else {
    report(Severity::kWarning, code::kClassUnchecked, value.source->where(),
           fmt::format("{} is not one of Hadoop's classes, so it went unchecked; the figures assume {}",
                       quote(name), simple_name(known.front())),
           "make sure that its jar is on the ResourceManager's class path, or Hadoop will not start");
  }
  return std::nullopt;
}

Diagnostic& KeyReader::report(Severity severity, std::string_view code, SourceLocation where,
                              std::string message, std::string fix) const {
  mask_borrowed(*substitution_, where.key, message, fix);
  return diagnostics_->emplace_back(Diagnostic{severity, std::string(code), std::move(message),
                                               std::move(fix), std::move(where), std::string(queue_)});
}

Diagnostic& KeyReader::reject(std::string_view code, const Value& value, std::string_view complaint,
                              std::string fix) const {
  if (const auto name = first_outside_variable(value.text)) fix = give_variable(*name);
  return report(Severity::kError, code, value.source->where(),
                fmt::format("{} = {} {}", short_key(value.source->key), quote(value.text), complaint),
                std::move(fix));
}

void KeyReader::reject_in_release(std::string_view code, const Value& value, Key key,
                                  std::string_view complaint, std::string fix) const {
  const std::string why = fmt::format("{}, which Hadoop {} does not know", complaint, name_of(version_));
  reject(code, value, why, std::move(fix)).gist = fmt::format("has a {} that {}", name_of(key), why);
}

void KeyReader::reject_slip(std::string_view code, const Value& value, std::string_view complaint,
                            const std::string& meant) const {
  add_repair(reject(code, value, complaint, "write " + meant), value, meant);
}

void add_repair(Diagnostic& diagnostic, const Value& value, std::string meant) {
  // A slip that a variable brings is not in this property.
  if (value.text == value.source->value)
    diagnostic.repairs.push_back({Repair::Kind::kValue, value.source->where(), std::move(meant)});
}

void KeyReader::reject_number(const Value& value, NumberForm form) const {
  const std::string_view wanted = form == NumberForm::kWhole ? "a whole number" : "a number";
  Slip slip = find_number_slip(value.text, form);
  // Despite its name, this key is a fraction.
  if (value.source->key.ends_with(name_of(Key::kAmShare)) && value.text.find('%') != std::string::npos &&
      !slip.corrected.empty()) {
    slip.corrected = decimal(java::parse_double(slip.corrected).value_or(0) / 100, 6);
  }
  Diagnostic& made = reject(code::kNotANumber, value,
                            fmt::format("is not {}{}{}", wanted, slip.cause.empty() ? "" : ": ", slip.cause),
                            slip.corrected.empty() ? fmt::format("write {} in plain digits", wanted)
                                                   : fmt::format("write {}", slip.corrected));
  if (is_certain(slip, value.source->key, value.text)) add_repair(made, value, slip.corrected);
}

}  // namespace capsched
