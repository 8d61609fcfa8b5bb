// The one writer: a file is replaced whole or not at all.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace capsched::cli {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// "-", a device, a pipe and a name of an open descriptor, such as /dev/stdout, are streams: what is written
/// follows what they already have. Anything else changes only at commit(). Every call throws InputError, and
/// the old file is then untouched.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  void write(std::string_view bytes);
  /// Writes a new file beside the one that the path leads to, gives it that one's owner, mode and extended
  /// attributes, and renames it. With `expected`, refuses if the file no longer holds those bytes.
  void commit(std::optional<std::string_view> expected = std::nullopt);

 private:
  std::string path_;
  bool is_stream_;
  /// The stream, or else a file without a name, so that a run that is killed leaves nothing behind.
  OpenFile sink_;
};

/// The descriptor of this process that `path` names: 1 for "-" and for /dev/stdout.
[[nodiscard]] std::optional<int> descriptor_named(const std::string& path);

}  // namespace capsched::cli
