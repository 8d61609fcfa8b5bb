// Where files come from: this machine, or memory. All reading goes through a FileSource.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace capsched {

enum class FileKind : std::uint8_t { kMissing, kRegular, kFolder, kOther };

/// Bytes that are read once, from first to last.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  /// Fills the start of `buffer`, which is not empty, and says how much: 0 only at the end. Throws
  /// InputError.
  [[nodiscard]] virtual std::size_t read(std::span<char> buffer) = 0;
};

/// Several threads may use one at once.
class FileSource {
 public:
  virtual ~FileSource() = default;

  /// The whole file. Throws InputError if it cannot be read or passes the size limit.
  [[nodiscard]] virtual std::string read(const std::string& path) const = 0;
  /// For a file of any size. The stream must not outlive this source. Throws InputError.
  [[nodiscard]] virtual std::unique_ptr<ByteStream> open(const std::string& path) const = 0;
  /// The paths of the files and folders in a folder, sorted. Throws InputError.
  [[nodiscard]] virtual std::vector<std::string> list(const std::string& folder) const = 0;
  [[nodiscard]] virtual FileKind kind(const std::string& path) const = 0;

  [[nodiscard]] bool exists(const std::string& path) const { return kind(path) != FileKind::kMissing; }
  [[nodiscard]] bool is_folder(const std::string& path) const { return kind(path) == FileKind::kFolder; }
  /// Only these are safe to read unasked: a pipe or a device could block for ever.
  [[nodiscard]] bool is_regular(const std::string& path) const { return kind(path) == FileKind::kRegular; }
};

/// This machine's files, and standard input as "-".
[[nodiscard]] std::shared_ptr<const FileSource> local_files();

/// Files' bytes by their paths. A folder exists if there is a file in it or below it.
[[nodiscard]] std::shared_ptr<const FileSource> memory_files(const std::map<std::string, std::string>& files);

/// The error for a file that is larger than a limit on its size.
[[noreturn]] void refuse_large_file(const std::string& path, std::size_t limit);

/// What diagnostics call the file at that path.
[[nodiscard]] std::string display_name(const std::string& path);

}  // namespace capsched
