#include "config/typing_slips.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <array>

#include "config/java_values.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

bool reads_as(std::string_view text, NumberForm form) {
  return form == NumberForm::kWhole ? java::parse_long(text).has_value()
                                    : java::parse_float(text).has_value();
}

/// The first slip in the text, with only that one corrected.
Slip first_slip(std::string_view text, NumberForm form) {
  for (std::string_view rest = text; !rest.empty();) {
    if (const auto found = lookalike(take_character(rest).value_or(0)))
      return {fmt::format("it holds {}", found->name), to_plain_ascii(text)};
  }
  if (text.empty()) return {"it is blank"};
  if (trim(text) != text)
    return {"Hadoop does not trim the spaces around this value", std::string(trim(text))};
  if (text.find("${") != std::string_view::npos) return {"that variable is not set, or refers to itself"};
  if (text.find_first_of("\"'") != std::string_view::npos) {
    return {"it is in quotes", replace_all(replace_all(text, "\"", ""), "'", "")};
  }
  if (text.ends_with('%')) return {"it has a percent sign", std::string(text.substr(0, text.size() - 1))};
  if (text.find(',') != std::string_view::npos) {
    const std::vector<std::string_view> groups = split(text, ',');
    const bool of_thousands =
        !text.starts_with('0') && std::all_of(groups.begin() + 1, groups.end(),
                                              [](std::string_view group) { return group.size() == 3; });
    if (form == NumberForm::kWhole) return {"it has a comma", replace_all(text, ",", ""), !of_thousands};
    return {"it has a decimal comma", replace_all(text, ",", "."), of_thousands || groups.back().empty()};
  }
  if (text.find(' ') != std::string_view::npos)
    return {"it has a space inside", replace_all(text, " ", ""), true};
  if (form == NumberForm::kWhole && text.find('.') != std::string_view::npos) {
    return {"it has a fraction", std::string(text.substr(0, text.find('.'))),
            text.substr(text.find('.')) != ".0"};
  }
  const std::size_t digits = text.find_first_not_of("+-0123456789.");
  if (digits == std::string_view::npos) return {form == NumberForm::kWhole ? "it is out of range" : ""};
  return {digits > 0 ? "this key takes no unit or suffix" : ""};
}

}  // namespace

std::optional<Lookalike> lookalike(char32_t c) {
  if (c == 0xA0 || c == 0x202F) return Lookalike{"a no-break space", " "};
  if ((c >= 0x2000 && c <= 0x200A) || c == 0x3000) return Lookalike{"a typographic space", " "};
  if ((c >= 0x200B && c <= 0x200F) || c == 0x2060 || c == 0xFEFF)
    return Lookalike{"an invisible character", ""};
  if (c == 0x2018 || c == 0x2019) return Lookalike{"a curly quote", "'"};
  if (c >= 0x201C && c <= 0x201E) return Lookalike{"a curly quote", "\""};
  if ((c >= 0x2010 && c <= 0x2015) || c == 0x2212) return Lookalike{"a typographic dash", "-"};
  if (c >= 0xFF01 && c <= 0xFF5E)
    return Lookalike{"a full-width character", std::string(1, static_cast<char>(c - 0xFF01 + '!'))};
  return std::nullopt;
}

std::string to_plain_ascii(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<Lookalike> found = lookalike(take_character(text).value_or(0));
    plain += found ? std::string_view(found->ascii) : before.substr(0, before.size() - text.size());
  }
  return plain;
}

bool is_tag_for(std::string_view tag, std::string_view meant) {
  const std::string lower = to_lower(tag);
  return lower == meant || (meant == "name" && lower == "key") || likely_meant(lower, std::array{meant});
}

Slip find_number_slip(std::string_view text, NumberForm form) {
  constexpr int kMostSlips = 4;
  Slip slip = first_slip(text, form);
  for (int more = 0; !slip.corrected.empty(); ++more) {
    slip.corrected = std::string(trim(slip.corrected));
    if (reads_as(slip.corrected, form)) break;
    const Slip next = more < kMostSlips ? first_slip(slip.corrected, form) : Slip();
    slip.corrected = next.corrected;
    slip.is_guess |= next.is_guess;
  }
  return slip;
}

bool is_certain(const Slip& slip, std::string_view key, std::string_view text) {
  const bool counts_percent = key.ends_with("capacity") || key.ends_with("-percent");
  return !slip.corrected.empty() && !slip.is_guess &&
         (counts_percent || to_plain_ascii(text).find('%') == std::string::npos);
}

}  // namespace capsched
