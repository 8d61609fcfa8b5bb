// Recognises the ways in which people and word processors mistype a value, and what was meant.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace capsched {

/// A character that only looks like ASCII.
struct Lookalike {
  std::string_view name;  ///< "a no-break space"
  std::string ascii;
};
[[nodiscard]] std::optional<Lookalike> lookalike(char32_t c);

/// Replaces each look-alike by the ASCII that it stands for.
[[nodiscard]] std::string to_plain_ascii(std::string_view text);

/// Whether an XML tag is `meant`, or a slip for it.
[[nodiscard]] bool is_tag_for(std::string_view tag, std::string_view meant);

struct Slip {
  std::string cause;      ///< a clause about the text: "it has a percent sign"; empty if none is recognised
  std::string corrected;  ///< empty if there is no telling
  bool is_guess = false;  ///< the text has another reading than `corrected`
};

enum class NumberForm : std::uint8_t { kWhole, kDecimal };

/// Why Java does not read the text as a number of that form.
[[nodiscard]] Slip find_number_slip(std::string_view text, NumberForm form);

/// Whether nothing else can have been meant by that text for that key.
[[nodiscard]] bool is_certain(const Slip& slip, std::string_view key, std::string_view text);

}  // namespace capsched
