#include "analysis/lint/code_pages.hpp"

#include <fmt/core.h>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::lint {
namespace {

constexpr std::string_view kHeading = "\n## ";

void add_sections(std::string_view page, std::vector<CodePage>& sections) {
  const std::string_view topic = trim(page.substr(1, page.find('\n')));
  for (std::size_t at = page.find(kHeading); at != std::string_view::npos; at = page.find(kHeading)) {
    page.remove_prefix(at + kHeading.size());
    const std::string_view section = page.substr(0, page.find(kHeading));
    const std::string_view heading = section.substr(0, section.find('\n'));
    if (heading.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos)
      sections.push_back({heading, topic, trim(section.substr(heading.size()))});
  }
}

}  // namespace

std::vector<CodePage> code_pages() {
  std::vector<CodePage> sections;
  for (const char* page : {
#include "diagnostic_pages.inc"
       }) {
    add_sections(page, sections);
  }
  return sections;
}

CodePage page_of(std::string_view typed) {
  std::vector<std::string_view> codes;
  for (const CodePage& page : code_pages()) {
    if (to_lower(page.code) == to_lower(typed)) return page;
    codes.push_back(page.code);
  }
  const std::optional<std::string_view> meant = likely_meant(typed, codes);
  throw InputError(code::kBadInput, {}, fmt::format("{} is not a diagnostic code", quote(typed)),
                   meant ? fmt::format("write {}", *meant) : "run capsched explain to list them");
}

}  // namespace capsched::lint
