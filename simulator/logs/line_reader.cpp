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

LineReader::LineReader(ByteStream& stream) : stream_(stream), buffer_(kLineBlock) {}

std::optional<Line> LineReader::next() {
  while (true) {
    const std::string_view clean(buffer_.data(), zero_);
    if (const std::size_t end = clean.find('\n', searched_); end != std::string_view::npos)
      return take(end, end + 1, Line::End::kNewline);
    if (zero_ < size_) {
      const std::size_t after = std::string_view(buffer_.data(), size_).find_first_not_of('\0', zero_);
      const Line line = take(zero_, std::min(after, size_), Line::End::kZeros);
      find_zero();
      return line;
    }
    if (size_ - start_ > (is_skipping_ ? 0 : limits::kLogLineBytes)) return take(size_, size_, Line::End::kLimit);
    if (refill()) continue;
    return start_ < size_ ? std::optional(take(size_, size_, Line::End::kEndOfFile)) : std::nullopt;
  }
}

Line LineReader::take(std::size_t until, std::size_t resume, Line::End end) {
  std::string_view text(buffer_.data() + start_, until - start_);
  start_ = searched_ = resume;
  if (std::exchange(is_skipping_, end == Line::End::kLimit)) return {{}, Line::End::kLimit};
  if (text.size() > limits::kLogLineBytes) return {text.substr(0, limits::kLogLineBytes), Line::End::kLimit};
  while (text.ends_with('\r')) text.remove_suffix(1);
  return {text, end};
}

bool LineReader::refill() {
  std::memmove(buffer_.data(), buffer_.data() + start_, size_ - start_);
  size_ -= std::exchange(start_, 0);
  searched_ = size_;
  buffer_.resize(std::max(buffer_.size(), size_ + kLineBlock));
  const std::size_t count = stream_.read({buffer_.data() + size_, kLineBlock});
  size_ += count;
  bytes_read_ += count;
  find_zero();
  return count > 0;
}

void LineReader::find_zero() {
  zero_ = std::min(std::string_view(buffer_.data(), size_).find('\0', searched_), size_);
}

}  // namespace capsched::sim::logs
