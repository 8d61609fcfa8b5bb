#include "core/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/read_log.hpp"

namespace capsched {
namespace {

[[noreturn]] void fail_to_read(const std::string& path) {
  const std::string cause = std::strerror(errno);
  throw InputError(code::kCannotOpen, {display_name(path)}, "cannot read this file: " + cause);
}

std::string read_stream(std::FILE* stream, const std::string& path) {
  constexpr std::size_t kChunk = std::size_t{64} * 1024;
  std::string bytes;
  struct stat file {};
  if (fstat(fileno(stream), &file) != 0) fail_to_read(path);
  ReadLog::add(file);
  bytes.reserve(std::min(static_cast<std::size_t>(file.st_size), limits::kFileBytes) + kChunk);
  while (std::feof(stream) == 0) {
    const std::size_t before = bytes.size();
    bytes.resize(before + kChunk);
    bytes.resize(before + std::fread(bytes.data() + before, 1, kChunk, stream));
    if (std::ferror(stream) != 0) fail_to_read(path);
    if (bytes.size() > limits::kFileBytes) {
      throw InputError(
          code::kLimitExceeded, {display_name(path)},
          fmt::format("the file is larger than the limit of {} MiB", limits::kFileBytes / limits::kMiB));
    }
  }
  return bytes;
}

}  // namespace

std::string read_file(const std::string& path) {
  if (path == "-") return read_stream(stdin, path);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), &std::fclose);
  if (!file) fail_to_read(path);
  return read_stream(file.get(), path);
}

bool is_folder(const std::string& path) {
  struct stat file {};
  return path != "-" && stat(path.c_str(), &file) == 0 && S_ISDIR(file.st_mode);
}

std::string display_name(const std::string& path) { return path == "-" ? "(standard input)" : path; }

}  // namespace capsched
