// Cuts a stream into lines, in constant memory.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace capsched::sim::logs {

struct Line {
  enum class End : std::uint8_t {
    kNewline,
    kEndOfFile,  ///< so it may be cut off
    kZeros,      ///< as a crash or a rotation by truncating leaves them
    kLimit,      ///< its rest is skipped
  };

  std::string_view text;  ///< without its LF or CRLF
  End end = End::kNewline;
};

class LineReader {
 public:
  explicit LineReader(ByteStream& stream);

  /// False at the end. A line is valid until the next call. A long line or a run of zeros gives an empty line
  /// for each further block, so that the caller can give up on a stream without end.
  [[nodiscard]] bool next(Line& line);
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  /// Moves the unread bytes to the front, and adds a block. False at the end.
  bool refill();
  void take(std::size_t until, std::size_t resume, Line::End end, Line& line);

  ByteStream& stream_;
  std::vector<char> buffer_;
  // Positions in `buffer_`, in this order.
  std::size_t start_ = 0;
  std::size_t searched_ = 0;  ///< no line ends before this
  std::size_t size_ = 0;      ///< a zero stands here
  bool is_skipping_ = false;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace capsched::sim::logs
