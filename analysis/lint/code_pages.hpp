// The manual's section on each diagnostic code, built into the program.
#pragma once

#include <string_view>
#include <vector>

namespace capsched::lint {

struct CodePage {
  std::string_view code;
  std::string_view topic;  ///< the title of the page that it is on
  std::string_view text;   ///< Markdown
};

/// Page by page.
[[nodiscard]] std::vector<CodePage> code_pages();

/// In any case of letters. Throws InputError, with the likely spelling, if there is no such code.
[[nodiscard]] CodePage page_of(std::string_view typed);

}  // namespace capsched::lint
