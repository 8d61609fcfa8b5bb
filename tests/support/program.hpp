// Runs the built program as a user would.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "tests/support/scratch_folder.hpp"

namespace capsched::test {

struct Outcome {
  int status;  ///< -1 for a crash
  std::string out;
  std::string err;
};

inline std::string example(const std::string& name) { return CAPSCHED_SOURCE_DIR "/conf-examples/" + name; }

/// The program's environment holds nothing but `variable`.
inline Outcome run(std::vector<std::string> words, std::string_view input = "",
                   std::string variable = "LANG=C") {
  const ScratchFolder folder;
  const std::array files{folder.write("in", input), folder.write("out", ""), folder.write("err", "")};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_addopen(&actions, stream, files.at(stream).c_str(), O_RDWR, 0);
  words.insert(words.begin(), CAPSCHED_PROGRAM);
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t index = 0; index < words.size(); ++index) arguments[index] = words[index].data();
  std::array<char*, 2> environment{variable.data(), nullptr};
  pid_t child = 0;
  const int failure =
      posix_spawn(&child, CAPSCHED_PROGRAM, &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (failure != 0 || waitpid(child, &status, 0) != child)
    throw std::runtime_error("cannot run " CAPSCHED_PROGRAM);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, local_files()->read(files[1]),
          local_files()->read(files[2])};
}

}  // namespace capsched::test
