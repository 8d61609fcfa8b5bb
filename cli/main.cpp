// The program: options in, one command run, an exit status out.
#include <malloc.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/text_output.hpp"

namespace capsched::cli {
namespace {

int run_program(int argc, char** argv) {
  CommandLine line;
  define_check(line);
  define_show(line);
  define_simulate(line);
  const int status = line.run(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  print_line(std::string("capsched: error: cannot write the result: ") + std::strerror(errno), stderr);
  return kExitBadCall;
}

}  // namespace
}  // namespace capsched::cli

int main(int argc, char** argv) {
  try {
    // Reusing freed memory is cheaper than asking the kernel for new pages.
    constexpr int kKeptBytes = 8 << 20;
    mallopt(M_MMAP_THRESHOLD, kKeptBytes);
    mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
    const int status = capsched::cli::run_program(argc, argv);
#ifndef __SANITIZE_ADDRESS__
    std::_Exit(status);  // all is flushed; freeing a large tree would add a tenth to the run
#endif
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "capsched: internal error: %s\n", error.what());
    return capsched::cli::kExitBadCall;
  }
}
