// The engine's one entry. It runs a command line on the page's file system, as the program would.
#include <chrono>
#include <cstdio>
#include <fstream>

#include "cli/command_line.hpp"
#include "core/text.hpp"
#include "workbench/page_commands.hpp"

/// It is in web/engine_library.js.
extern "C" void post_progress(const char* text);

namespace capsched::workbench {
namespace {

commands::Progress start_progress() {
  using Clock = std::chrono::steady_clock;
  return [due = Clock::time_point()](const std::string& text) mutable {
    if (Clock::now() < due) return;
    due = Clock::now() + std::chrono::milliseconds(100);
    post_progress(text.c_str());
  };
}

commands::Io page_io() {
  return {.files = local_files(),
          .replace_file = [](const std::string& path, std::string_view /*before*/,
                             std::string_view after) { std::ofstream(path, std::ios::binary) << after; },
          .keeps_any_edit = true,
          .start_progress = start_progress};
}

/// web/src/workbench/engine/worker.ts writes the words, each ended by a zero, and reads the other files.
int run_words() {
  std::string text = local_files()->read("/run/words");
  std::vector<char*> words;
  for (std::size_t at = 0; at < text.size(); at = text.find('\0', at) + 1) words.push_back(&text[at]);
  cli::Process process(words, page_io());
  cli::CommandLine line(process);
  define_page_commands(line);
  // Defining the others would be a tenth of a recheck.
  if (std::string_view(words.at(1)) != "view") cli::define_commands(line);
  const int status = line.run(static_cast<int>(words.size()), words.data());
  std::ofstream read("/run/read");
  for (const auto& [path, bytes] : process.session.sources()) read << path << '\0';
  return status;
}

}  // namespace
}  // namespace capsched::workbench

/// Returns the exit status.
extern "C" int run_program() {
  int status = capsched::cli::kExitBadCall;
  if (std::freopen("/run/out", "w", stdout) == nullptr || std::freopen("/run/err", "w", stderr) == nullptr)
    return status;
  try {
    status = capsched::workbench::run_words();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "capsched: internal error: %s\n", error.what());
  }
  std::fflush(nullptr);
  return status;
}
