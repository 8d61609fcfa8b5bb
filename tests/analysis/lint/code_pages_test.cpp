#include "analysis/lint/code_pages.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "core/files.hpp"
#include "core/text.hpp"

namespace capsched::test {
namespace {

/// The string constants in a header's namespace `code`.
void add_codes_of(const std::string& header, std::vector<std::string>& codes) {
  const std::string text = local_files()->read(header);
  bool inside = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line == "namespace code {" || line == "namespace capsched::code {") inside = true;
    if (line.starts_with('}')) inside = false;
    const std::vector<std::string_view> pieces = split(line, '"');
    if (inside && pieces.size() == 3 && !line.starts_with("//")) codes.emplace_back(pieces[1]);
  }
}

TEST(CodePages, EveryCodeHasOneSectionAndEverySectionACode) {
  std::vector<std::string> in_source;
  for (const auto& folder : std::filesystem::directory_iterator(CAPSCHED_SOURCE_DIR)) {
    if (!std::filesystem::exists(folder.path() / "CMakeLists.txt")) continue;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (file.path().extension() == ".hpp") add_codes_of(file.path(), in_source);
    }
  }
  std::vector<std::string> in_manual;
  for (const lint::CodePage& page : lint::code_pages()) {
    in_manual.emplace_back(page.code);
    EXPECT_FALSE(page.text.empty()) << page.code;
  }
  EXPECT_THAT(in_manual, testing::Contains("UNKNOWN_KEY"));
  EXPECT_THAT(in_manual, testing::UnorderedElementsAreArray(in_source));
}

}  // namespace
}  // namespace capsched::test
