// The program: options in, one command run, an exit status out.
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/huge_pages.hpp"
#include "cli/text_output.hpp"

namespace capsched::cli {
namespace {

int run_program(int argc, char** argv) {
  CommandLine line;
  define_check(line);
  define_show(line);
  define_diff(line);
  define_place(line);
  define_simulate(line);
  define_explain(line);
  const int status = line.run(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  print_line(std::string("capsched: error: cannot write the result: ") + std::strerror(errno), stderr);
  return kExitBadCall;
}

}  // namespace
}  // namespace capsched::cli

int main(int argc, char** argv) {
  try {
    capsched::cli::prefer_huge_pages();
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
