#include "core/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "core/input_error.hpp"
#include "core/limits.hpp"

namespace capsched {
namespace {

[[noreturn]] void fail_to_read(const std::string& path, int cause = errno) {
  throw InputError(code::kCannotOpen, {display_name(path)},
                   "cannot read this file: " + std::generic_category().message(cause));
}

void check_size(const std::string& bytes, const std::string& path) {
  if (bytes.size() <= limits::kFileBytes) return;
  throw InputError(
      code::kLimitExceeded, {display_name(path)},
      fmt::format("the file is larger than the limit of {} MiB", limits::kFileBytes / limits::kMiB));
}

std::string read_stream(std::FILE* stream, const std::string& path) {
  constexpr std::size_t kChunk = std::size_t{64} * 1024;
  std::string bytes;
  struct stat file {};
  if (fstat(fileno(stream), &file) != 0) fail_to_read(path);
  bytes.reserve(std::min(static_cast<std::size_t>(file.st_size), limits::kFileBytes) + kChunk);
  while (std::feof(stream) == 0) {
    const std::size_t before = bytes.size();
    bytes.resize(before + kChunk);
    bytes.resize(before + std::fread(bytes.data() + before, 1, kChunk, stream));
    if (std::ferror(stream) != 0) fail_to_read(path);
    check_size(bytes, path);
  }
  return bytes;
}

class LocalFiles : public FileSource {
 public:
  [[nodiscard]] std::string read(const std::string& path) const override {
    if (path == "-") return read_stream(stdin, path);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), &std::fclose);
    if (!file) fail_to_read(path);
    return read_stream(file.get(), path);
  }

  [[nodiscard]] FileKind kind(const std::string& path) const override {
    if (path == "-") return FileKind::kOther;
    struct stat file {};
    if (stat(path.c_str(), &file) != 0) return FileKind::kMissing;
    if (S_ISDIR(file.st_mode)) return FileKind::kFolder;
    return S_ISREG(file.st_mode) ? FileKind::kRegular : FileKind::kOther;
  }
};

class MemoryFiles : public FileSource {
 public:
  explicit MemoryFiles(const std::map<std::string, std::string>& files) {
    for (const auto& [path, bytes] : files) files_.emplace(normal(path), bytes);
  }

  [[nodiscard]] std::string read(const std::string& path) const override {
    const auto found = files_.find(normal(path));
    if (found == files_.end()) fail_to_read(path, is_folder(path) ? EISDIR : ENOENT);
    check_size(found->second, path);
    return found->second;
  }

  [[nodiscard]] FileKind kind(const std::string& path) const override {
    if (path.empty()) return FileKind::kMissing;
    if (files_.contains(normal(path))) return FileKind::kRegular;
    const std::string folder = normal(std::filesystem::path(path) / "");
    const auto inside = files_.lower_bound(folder);
    const bool holds_file = inside != files_.end() && inside->first.starts_with(folder);
    return holds_file || folder == "." ? FileKind::kFolder : FileKind::kMissing;
  }

 private:
  static std::string normal(const std::string& path) {
    return std::filesystem::path(path).lexically_normal();
  }

  std::map<std::string, std::string> files_;
};

}  // namespace

std::shared_ptr<const FileSource> local_files() { return std::make_shared<LocalFiles>(); }

std::shared_ptr<const FileSource> memory_files(const std::map<std::string, std::string>& files) {
  return std::make_shared<MemoryFiles>(files);
}

std::string display_name(const std::string& path) { return path == "-" ? "(standard input)" : path; }

}  // namespace capsched
