// A file's text, whether it was saved plain or gzipped, in UTF-8 or as Windows' UTF-16.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace capsched::sim::logs {

/// A stream whose next bytes can be looked at before they are read.
class PeekStream : public ByteStream {
 public:
  explicit PeekStream(std::unique_ptr<ByteStream> from) : from_(std::move(from)) {}

  /// At least `count` of the next bytes, or all that are left. Valid until the next call.
  [[nodiscard]] std::string_view peek(std::size_t count);
  /// Passes over bytes that peek() has shown.
  void skip(std::size_t count) { next_ += count; }
  [[nodiscard]] std::size_t read(std::span<char> buffer) override;

 private:
  std::unique_ptr<ByteStream> from_;
  std::string ahead_;
  std::size_t next_ = 0;  ///< in `ahead_`
};

/// Gives UTF-8 without a byte order mark.
class TextStream : public PeekStream {
 public:
  /// Throws InputError.
  TextStream(const std::string& path, const FileSource& files);

  /// Whether the text ended early, as its gzip data are cut off or corrupt.
  [[nodiscard]] bool is_damaged() const { return *is_damaged_; }

 private:
  TextStream(std::unique_ptr<ByteStream> bytes, std::shared_ptr<bool> is_damaged);

  std::shared_ptr<const bool> is_damaged_;
};

}  // namespace capsched::sim::logs
