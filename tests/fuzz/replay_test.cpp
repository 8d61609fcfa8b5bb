#include <gtest/gtest.h>

#include <filesystem>

#include "core/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace capsched::fuzz {
namespace {

const std::filesystem::path kSeeds = CAPSCHED_SOURCE_DIR "/tests/fuzz/seeds";

TEST(FuzzSeeds, EachGetsTheVerdictInItsName) {
  for (const Target& target : targets()) {
    for (const auto& seed : std::filesystem::directory_iterator(kSeeds / target.name)) {
      const bool good = seed.path().filename().string().starts_with("good-");
      EXPECT_EQ(target.accepts(local_files()->read(seed.path())), good) << seed.path();
    }
  }
}

TEST(FuzzSeeds, EachFolderHasATarget) {
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(kSeeds), {}), std::ssize(targets()));
}

}  // namespace
}  // namespace capsched::fuzz
