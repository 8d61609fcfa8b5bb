// The masks of size classes against a plain comparison of each size.
#include "allocator/base/size_classes.hpp"

#include <gmock/gmock.h>

#include <random>

namespace capsched::alloc {
namespace {

// Amounts are multiples of `unit`, and the room is at or next to one of them.
void expect_plain_answers(int count, Amount unit) {
  std::mt19937_64 random(count);
  const auto draw = [&](Amount below) { return static_cast<Amount>(random() % below); };
  SizeClasses classes(2, 2);
  std::vector<std::pair<Amounts, SizeMask>> sizes;
  while (std::ssize(sizes) < count) {
    const Amounts size({unit * (1 + draw(200)), draw(9)}, 2);
    sizes.emplace_back(size, classes.join(size));
  }
  for (int trial = 0; trial < 2000; ++trial) {
    const Amounts room({unit * draw(300) + draw(3) - 1, draw(11) - 1}, 2);
    SizeMask fitting = 0;
    for (const auto& [size, bit] : sizes) fitting |= size[0] <= room[0] && size[1] <= room[1] ? bit : 0;
    ASSERT_EQ(classes.fitting(room, Amounts(2)), fitting) << count << " sizes in units of " << unit;
  }
}

TEST(SizeClasses, AClassFitsExactlyWhereOneOfItsSizesDoes) {
  for (const int count : {0, 1, 5, 64, 200}) {
    for (const Amount unit : {Amount{1}, Amount{1000}, Amount{1024}, kMaxAmount / 300})
      expect_plain_answers(count, unit);
  }
}

}  // namespace
}  // namespace capsched::alloc
