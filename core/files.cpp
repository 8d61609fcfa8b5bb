#include "core/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <set>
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
  if (bytes.size() > limits::kFileBytes) refuse_large_file(path, limits::kFileBytes);
}

class LocalStream final : public ByteStream {
 public:
  explicit LocalStream(const std::string& path)
      : path_(path), file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")) {
    if (file_ == nullptr) fail_to_read(path);
  }
  LocalStream(const LocalStream&) = delete;
  LocalStream& operator=(const LocalStream&) = delete;
  ~LocalStream() override {
    if (file_ != stdin) std::fclose(file_);
  }

  [[nodiscard]] std::size_t read(std::span<char> buffer) override {
    if (std::feof(file_) != 0) return 0;
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file_);
    if (std::ferror(file_) != 0) fail_to_read(path_);
    return count;
  }

  /// 0 for a pipe.
  [[nodiscard]] std::size_t size() const {
    struct stat file {};
    if (fstat(fileno(file_), &file) != 0) fail_to_read(path_);
    return static_cast<std::size_t>(file.st_size);
  }

 private:
  std::string path_;
  std::FILE* file_;
};

class MemoryStream : public ByteStream {
 public:
  explicit MemoryStream(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::size_t read(std::span<char> buffer) override {
    const std::size_t count = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
};

class LocalFiles : public FileSource {
 public:
  [[nodiscard]] std::string read(const std::string& path) const override {
    constexpr std::size_t kChunk = std::size_t{64} * 1024;
    LocalStream stream(path);
    std::string bytes;
    bytes.reserve(std::min(stream.size(), limits::kFileBytes) + 2 * kChunk);
    while (true) {
      const std::size_t before = bytes.size();
      bytes.resize(before + kChunk);
      bytes.resize(before + stream.read({bytes.data() + before, kChunk}));
      if (bytes.size() == before) return bytes;
      check_size(bytes, path);
    }
  }

  [[nodiscard]] std::unique_ptr<ByteStream> open(const std::string& path) const override {
    return std::make_unique<LocalStream>(path);
  }

  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
         entry.increment(error))
      paths.push_back(entry->path());
    if (error) fail_to_read(folder, error.value());
    std::ranges::sort(paths);
    return paths;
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
    check_size(bytes_of(path), path);
    return bytes_of(path);
  }

  [[nodiscard]] std::unique_ptr<ByteStream> open(const std::string& path) const override {
    return std::make_unique<MemoryStream>(bytes_of(path));
  }

  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    if (!is_folder(folder)) fail_to_read(folder, exists(folder) ? ENOTDIR : ENOENT);
    std::set<std::string> paths;
    for (const auto& [path, bytes] : files_) {
      const std::filesystem::path below = std::filesystem::path(path).lexically_relative(normal(folder));
      if (!below.empty() && *below.begin() != "..") paths.insert(folder / *below.begin());
    }
    return {paths.begin(), paths.end()};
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

  [[nodiscard]] const std::string& bytes_of(const std::string& path) const {
    const auto found = files_.find(normal(path));
    if (found == files_.end()) fail_to_read(path, is_folder(path) ? EISDIR : ENOENT);
    return found->second;
  }

  std::map<std::string, std::string> files_;
};

}  // namespace

std::shared_ptr<const FileSource> local_files() { return std::make_shared<LocalFiles>(); }

std::shared_ptr<const FileSource> memory_files(const std::map<std::string, std::string>& files) {
  return std::make_shared<MemoryFiles>(files);
}

void refuse_large_file(const std::string& path, std::size_t limit) {
  throw InputError(code::kLimitExceeded, {display_name(path)},
                   fmt::format("the file is larger than the limit of {} MiB", limit / limits::kMiB));
}

std::string display_name(const std::string& path) { return path == "-" ? "(standard input)" : path; }

}  // namespace capsched
