// Values of known keys that Hadoop passes over, or reads as something else.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/lint/checks.hpp"
#include "config/borrowed_values.hpp"
#include "config/java_values.hpp"
#include "config/key_reader.hpp"
#include "core/text.hpp"

namespace capsched::lint {
namespace {

struct TypedValue {
  const Property& property;
  const KeySpec& spec;
  std::string_view queue;
  std::string_view text;  ///< with its variables replaced
  const Substitution& variables;

  [[nodiscard]] Advice advice(std::string message, std::string fix) const {
    mask_borrowed(variables, property.key, message, fix);
    return {std::move(message), std::move(fix)};
  }
  /// A slip that a variable brings is not in this property.
  [[nodiscard]] std::optional<Repair> repair_if(bool is_certain, std::string_view meant) const {
    if (!is_certain || text != property.value) return std::nullopt;
    return Repair{Repair::Kind::kValue, property.where(), std::string(meant)};
  }
  [[nodiscard]] std::string said() const {
    return fmt::format("{} = {}", short_key(property.key), quote(text));
  }
};

void check_repeat(const Property& property, std::string_view queue, Findings& findings) {
  const auto differs = [&](const Property* other) { return trim(other->value) != trim(property.value); };
  const Property* earlier = property.replaced;
  while (!differs(earlier) && earlier->replaced != nullptr) earlier = earlier->replaced;
  const bool same_file = earlier->file == property.file;
  // Site files are made to override each other.
  if (!same_file && (!differs(earlier) || !property.key.starts_with(kSchedulerPrefix))) return;
  const std::string place =
      same_file ? fmt::format("line {}", earlier->line) : fmt::format("{}:{}", earlier->file, earlier->line);
  const std::string_view key = short_key(property.key);
  const auto repair =
      same_file ? std::optional(Repair{Repair::Kind::kDropEarlier, property.where()}) : std::nullopt;
  if (differs(earlier)) {
    findings.add(
        {.code = code::kDuplicateKey, .cause = key, .queue = queue, .property = &property, .repair = repair},
        [&] {
          return Advice{fmt::format("{} is set twice: {} here wins over {} at {}", key, quote(property.value),
                                    quote(earlier->value), place),
                        "remove the one that is not meant"};
        });
  } else {
    findings.add({code::kDuplicateKey, "", queue, &property, Severity::kNote, "", repair}, [&] {
      return Advice{fmt::format("{} is set to the same value at {}", key, place),
                    "remove one, since a change to the earlier would have no effect"}
          .with_figures();
    });
  }
}

std::string_view boolean_meant(std::string_view text) {
  std::string word = to_lower(to_plain_ascii(text));
  std::erase_if(word, [](char c) { return c == '"' || c == '\'' || trim({&c, 1}).empty(); });
  constexpr std::array<std::string_view, 6> kYes{"true", "yes", "on", "1", "enabled", "y"};
  constexpr std::array<std::string_view, 6> kNo{"false", "no", "off", "0", "disabled", "n"};
  if (std::ranges::count(kYes, word) > 0) return "true";
  if (std::ranges::count(kNo, word) > 0) return "false";
  return likely_meant(word, std::array{kYes[0], kNo[0]}).value_or("true or false");
}

void check_boolean(const TypedValue& value, Findings& findings) {
  // Hadoop reads this one raw: no trimming and no variables.
  const bool raw_differs = value.spec.id == Key::kSizeBasedWeight &&
                           java::parse_boolean(value.text) == true &&
                           to_lower(value.property.value) != "true";
  if (!raw_differs && (java::parse_boolean(value.text) || trim(value.text).empty())) return;
  const std::string_view meant = boolean_meant(value.text);
  findings.add(
      {code::kNotABoolean, fmt::format("{} {}", value.spec.name, value.text), value.queue, &value.property,
       Severity::kWarning, "", value.repair_if(meant == "true" || meant == "false", meant)},
      [&] {
        return value.advice(
            fmt::format("{} is not plain true or false, so Hadoop silently takes {}", value.said(),
                        value.spec.fallback.empty() ? "the parent's value" : value.spec.fallback),
            fmt::format("write {}", meant));
      });
}

void check_late_number(const TypedValue& value, Findings& findings) {
  const KeyType type = value.spec.type;
  const bool readable = type == KeyType::kFloat  ? java::parse_float(value.text).has_value()
                        : type == KeyType::kLong ? java::parse_configured_long(value.text).has_value()
                                                 : java::parse_configured_int(value.text).has_value();
  if (readable) return;
  const bool whole = type != KeyType::kFloat;
  const Slip slip = find_number_slip(value.text, whole ? NumberForm::kWhole : NumberForm::kDecimal);
  findings.add({code::kLateBadNumber, value.property.key, value.queue, &value.property, Severity::kWarning,
                "", value.repair_if(is_certain(slip, value.property.key, value.text), slip.corrected)},
               [&] {
                 return value.advice(
                     fmt::format("{} is not a {}number; Hadoop fails when it first needs the value",
                                 value.said(), whole ? "whole " : ""),
                     "write " + (slip.corrected.empty() ? "it in plain digits" : slip.corrected));
               });
}

void check_am_share(const TypedValue& value, Findings& findings) {
  const float share = java::parse_float(value.text).value_or(0);
  if (!(share > 1)) return;
  findings.add({code::kPercentScale, value.spec.name, value.queue, &value.property}, [&] {
    return value
        .advice(fmt::format("{} means {}%: despite its name the key is a fraction, so AMs can fill the "
                            "queue and leave their tasks no room",
                            value.said(), decimal(100.0 * share)),
                share <= 100 ? fmt::format("write {} for {}%", decimal(share / 100.0, 4), decimal(share))
                             : "write a number from 0 to 1")
        .with_figures();
  });
}

void check_user_percent(const TypedValue& value, Findings& findings) {
  const float percent = java::parse_float(value.text).value_or(0);
  if (!(percent > 0 && percent < 1)) return;
  findings.add({code::kPercentScale, value.spec.name, value.queue, &value.property}, [&] {
    return value
        .advice(fmt::format("{} is less than 1%: this key counts out of 100", value.said()),
                fmt::format("write {0} for {0}%", decimal(100.0 * percent)))
        .with_figures();
  });
}

using ValueCheck = void (*)(const TypedValue&, Findings&);

ValueCheck check_for(const KeySpec& spec) {
  if (spec.type == KeyType::kBoolean) return check_boolean;
  if (spec.id == Key::kAmShare || spec.id == Key::kDefaultAmShare) return check_am_share;
  if (spec.id == Key::kUserLimitPercent || spec.id == Key::kDefaultUserLimitPercent)
    return check_user_percent;
  const bool numeric =
      spec.type == KeyType::kInt || spec.type == KeyType::kLong || spec.type == KeyType::kFloat;
  return numeric && spec.read == KeyRead::kOnUse ? check_late_number : nullptr;
}

}  // namespace

void check_value(const Property& property, const KeySpec& spec, std::string_view queue,
                 Substitution& variables, Findings& findings) {
  if (property.replaced != nullptr) check_repeat(property, queue, findings);
  const ValueCheck check = check_for(spec);
  if (check == nullptr) return;
  if (const std::optional<std::string> text = variables.expand(property))
    check({property, spec, queue, *text, variables}, findings);
}

}  // namespace capsched::lint
