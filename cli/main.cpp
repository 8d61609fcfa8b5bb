// The program: options in, one command run, an exit status out.
#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/text_output.hpp"
#include "cli/typed_urls.hpp"

namespace capsched::cli {
namespace {

int run_program(int argc, char** argv) {
  std::for_each(argv, argv + argc, note_if_url);
  if (const char* folder = std::getenv("HADOOP_CONF_DIR")) note_if_url(folder);
  CommandLine line;
  for (const auto define : {define_check, define_show, define_diff, define_place, define_simulate, define_why,
                            define_set, define_export, define_report, define_explain})
    define(line);

  const int status = line.run(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  print_line(std::string("capsched: error: cannot write the result: ") + std::strerror(errno), stderr);
  return kExitBadCall;
}

}  // namespace
}  // namespace capsched::cli

int main(int argc, char** argv) {
  try {
    return capsched::cli::run_program(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "capsched: internal error: %s\n",
                 capsched::cli::without_typed_secrets(error.what()).c_str());
    return capsched::cli::kExitBadCall;
  }
}
