#include "simulator/logs/line_reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/limits.hpp"

namespace capsched::sim::logs {
namespace {

/// Small enough to stay in the processor's cache between the read and the search.
constexpr std::size_t kLineBlock = std::size_t{128} * 1024;

}  // namespace

LineReader::LineReader(ByteStream& stream) : stream_(stream), buffer_(1) {}

bool LineReader::next(Line& line) {
  while (true) {
    // One pass finds the line's end, a zero in it, or the zero that follows the bytes.
    const auto end = static_cast<std::size_t>(strchrnul(buffer_.data() + searched_, '\n') - buffer_.data());
    if (buffer_[end] == '\n') {
      take(end, end + 1, Line::End::kNewline, line);
    } else if (end < size_) {
      const std::size_t after = std::string_view(buffer_.data(), size_).find_first_not_of('\0', end);
      take(end, std::min(after, size_), Line::End::kZeros, line);
    } else if (size_ - start_ > (is_skipping_ ? 0 : limits::kLogLineBytes)) {
      take(size_, size_, Line::End::kLimit, line);
    } else if (refill()) {
      continue;
    } else if (start_ < size_) {
      take(size_, size_, Line::End::kEndOfFile, line);
    } else {
      return false;
    }
    return true;
  }
}

inline void LineReader::take(std::size_t until, std::size_t resume, Line::End end, Line& line) {
  const char* const first = buffer_.data() + start_;
  std::size_t size = until - start_;
  start_ = searched_ = resume;
  if (std::exchange(is_skipping_, end == Line::End::kLimit)) {
    line = {{}, Line::End::kLimit};
  } else if (size > limits::kLogLineBytes) {
    line = {{first, limits::kLogLineBytes}, Line::End::kLimit};
  } else {
    while (size > 0 && first[size - 1] == '\r') --size;
    line = {{first, size}, end};
  }
}

bool LineReader::refill() {
  std::memmove(buffer_.data(), buffer_.data() + start_, size_ - start_);
  size_ -= std::exchange(start_, 0);
  searched_ = size_;
  buffer_.resize(std::max(buffer_.size(), size_ + kLineBlock + 1));
  const std::size_t count = stream_.read({buffer_.data() + size_, kLineBlock});
  size_ += count;
  buffer_[size_] = '\0';
  bytes_read_ += count;
  return count > 0;
}

}  // namespace capsched::sim::logs
