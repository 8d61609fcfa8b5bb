// libFuzzer's entry. One program serves all targets; FUZZ_TARGET names the one to run.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "tests/fuzz/targets.hpp"

namespace {

const capsched::fuzz::Target& chosen_target() {
  const char* name = std::getenv("FUZZ_TARGET");
  for (const capsched::fuzz::Target& target : capsched::fuzz::targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  throw std::invalid_argument("set FUZZ_TARGET to the name of a folder in tests/fuzz/seeds");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const capsched::fuzz::Target& target = chosen_target();
  static_cast<void>(target.accepts({reinterpret_cast<const char*>(data), size}));
  return 0;
}
