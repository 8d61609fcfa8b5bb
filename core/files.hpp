// Where files come from: this machine, or memory. All reading goes through a FileSource.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace capsched {

enum class FileKind : std::uint8_t { kMissing, kRegular, kFolder, kOther };

/// Several threads may use one at once.
class FileSource {
 public:
  virtual ~FileSource() = default;

  /// The whole file. Throws InputError if it cannot be read or passes the size limit.
  [[nodiscard]] virtual std::string read(const std::string& path) const = 0;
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

/// What diagnostics call the file at that path.
[[nodiscard]] std::string display_name(const std::string& path);

}  // namespace capsched
