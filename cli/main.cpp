// The program: options in, one command run, an exit status out.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/huge_pages.hpp"
#include "cli/text_output.hpp"
#include "cli/typed_urls.hpp"

namespace capsched::cli {
namespace {

struct Definition {
  std::string_view command;
  void (*define)(CommandLine&);
};

/// In the order of --help.
constexpr std::array kDefinitions{
    Definition{"check", define_check},       Definition{"show", define_show},
    Definition{"diff", define_diff},         Definition{"place", define_place},
    Definition{"simulate", define_simulate}, Definition{"why", define_why},
    Definition{"set", define_set},           Definition{"export", define_export},
    Definition{"report", define_report},     Definition{"explain", define_explain},
};

/// Declaring every command's options would be a twentieth of a check, so a named command is declared alone.
void define_commands(CommandLine& line, std::string_view first_word) {
  const auto* named = std::ranges::find(kDefinitions, first_word, &Definition::command);
  if (named != kDefinitions.end()) return named->define(line);
  for (const Definition& definition : kDefinitions) definition.define(line);
}

int run_program(int argc, char** argv) {
  std::for_each(argv, argv + argc, note_if_url);
  if (const char* folder = std::getenv("HADOOP_CONF_DIR")) note_if_url(folder);
  CommandLine line;
  define_commands(line, argc > 1 ? argv[1] : "");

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
    std::fprintf(stderr, "capsched: internal error: %s\n",
                 capsched::cli::without_typed_secrets(error.what()).c_str());
    return capsched::cli::kExitBadCall;
  }
}
