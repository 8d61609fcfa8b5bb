#include "core/files.hpp"

#include <gtest/gtest.h>

#include "core/input_error.hpp"
#include "core/limits.hpp"

namespace capsched {
namespace {

TEST(MemoryFiles, FindsAFileHoweverItsPathIsWritten) {
  const auto files = memory_files({{"./conf/a.xml", "bytes"}});
  for (const char* path : {"conf/a.xml", "conf//a.xml", "conf/other/../a.xml"})
    EXPECT_EQ(files->read(path), "bytes");
}

TEST(MemoryFiles, HasTheFoldersOfItsFiles) {
  const auto files = memory_files({{"conf/sub/a.xml", ""}, {"conf.old", ""}, {"/etc/b.xml", ""}});
  for (const char* path : {"conf", "conf/", "conf/sub", ".", "/etc", "/"})
    EXPECT_EQ(files->kind(path), FileKind::kFolder) << path;
  for (const char* path : {"con", "conf/a.xml", "etc", ""})
    EXPECT_EQ(files->kind(path), FileKind::kMissing) << path;
  EXPECT_EQ(files->kind("conf.old"), FileKind::kRegular);
}

TEST(MemoryFiles, RefusesWhatADiskWould) {
  const auto files = memory_files({{"conf/big", std::string(limits::kFileBytes + 1, ' ')}});
  for (const char* path : {"missing", "conf", "conf/big"})
    EXPECT_THROW(static_cast<void>(files->read(path)), InputError) << path;
}

TEST(LocalFiles, TakesNoDeviceForARegularFile) {
  EXPECT_EQ(local_files()->kind("/dev/null"), FileKind::kOther);
  EXPECT_EQ(local_files()->kind("-"), FileKind::kOther);
  EXPECT_EQ(local_files()->kind("/dev"), FileKind::kFolder);
}

}  // namespace
}  // namespace capsched
