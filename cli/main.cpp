// The program: options in, one command run, an exit status out.
#include <cerrno>
#include <cstring>

#include "cli/command_line.hpp"
#include "cli/machine.hpp"

int main(int argc, char** argv) {
  using namespace capsched::cli;
  std::optional<Process> process;
  try {
    CommandLine line(process.emplace(std::span(argv, argv + argc), machine_io()));
    define_commands(line);
    const int status = line.run(argc, argv);
    if (std::fflush(process->out) == 0 && std::ferror(process->out) == 0) return status;
    std::fprintf(stderr, "capsched: error: cannot write the result: %s\n", std::strerror(errno));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "capsched: internal error: %s\n",
                 process ? process->style.typed_urls.masked(error.what()).c_str() : "");
  }
  return kExitBadCall;
}
