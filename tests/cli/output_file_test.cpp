#include "cli/output_file.hpp"

#include <gmock/gmock.h>

#include "core/files.hpp"
#include "tests/input_errors.hpp"
#include "tests/support/scratch_folder.hpp"

namespace capsched::test {
namespace {

using testing::HasSubstr;

class OutputFileTest : public testing::Test {
 protected:
  [[nodiscard]] std::string content() const { return local_files()->read(path); }
  [[nodiscard]] std::ptrdiff_t files_in_folder() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }

  ScratchFolder folder;
  std::string path = folder.write("out.xml", "old");
};

TEST_F(OutputFileTest, ChangesNothingUntilTheCommit) {
  cli::OutputFile file(path);
  file.write("new ");
  file.write("text");
  EXPECT_EQ(content(), "old");
  EXPECT_EQ(files_in_folder(), 1);
  file.commit();
  EXPECT_EQ(content(), "new text");
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(OutputFileTest, KeepsWhatSomeoneElseWroteMeanwhile) {
  cli::OutputFile file(path);
  file.write("ours");
  folder.write("out.xml", "theirs");
  EXPECT_THAT(input_error_of([&] { file.commit("old"); }), HasSubstr("has changed it meanwhile"));
  EXPECT_EQ(content(), "theirs");
  EXPECT_EQ(files_in_folder(), 1);
}

TEST_F(OutputFileTest, RefusesHardLinksLoopsAndMissingFolders) {
  const auto opening = [this](const char* name) {
    return input_error_of([&] { return cli::OutputFile(folder.path() + name); });
  };
  std::filesystem::create_hard_link(path, folder.path() + "/second.xml");
  std::filesystem::create_symlink("loop.xml", folder.path() + "/loop.xml");
  EXPECT_THAT(opening("/out.xml"), HasSubstr("2 hard links"));
  EXPECT_THAT(opening("/loop.xml"), HasSubstr("form a loop"));
  EXPECT_THAT(opening("/missing/out.xml"), HasSubstr("no file can be made in its folder"));
}

}  // namespace
}  // namespace capsched::test
