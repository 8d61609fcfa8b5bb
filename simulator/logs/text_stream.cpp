#include "simulator/logs/text_stream.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>
#include <utility>

#include "config/charsets.hpp"
#include "config/xml/xml_encoding.hpp"

namespace capsched::sim::logs {
namespace {

constexpr std::size_t kPeekBlock = std::size_t{64} * 1024;

/// Inflates each gzip member, and passes on what follows the last, as `cat rm.log.1.gz rm.log` leaves it.
class Gunzip : public ByteStream {
 public:
  Gunzip(std::unique_ptr<ByteStream> from, std::shared_ptr<bool> is_damaged)
      : from_(std::move(from)), is_damaged_(std::move(is_damaged)) {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&zlib_, kGzipHeader + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() override { inflateEnd(&zlib_); }

  [[nodiscard]] std::size_t read(std::span<char> buffer) override {
    std::size_t count = 0;
    while (count == 0 && !*is_damaged_) {
      if (state_ == State::kBetween)
        state_ = from_.peek(2).starts_with("\x1f\x8b") ? State::kInMember : State::kPlain;
      if (state_ == State::kPlain) return from_.read(buffer);
      count = inflate_into(buffer);
    }
    return count;
  }

 private:
  enum class State : std::uint8_t { kBetween, kInMember, kPlain };

  std::size_t inflate_into(std::span<char> buffer) {
    const std::string_view input = from_.peek(1);
    zlib_.next_in = reinterpret_cast<const Bytef*>(input.data());
    zlib_.avail_in = static_cast<uInt>(input.size());
    zlib_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    zlib_.avail_out = static_cast<uInt>(buffer.size());
    const int status = inflate(&zlib_, Z_NO_FLUSH);
    const std::size_t count = buffer.size() - zlib_.avail_out;
    from_.skip(input.size() - zlib_.avail_in);
    if (status == Z_STREAM_END) {
      inflateReset(&zlib_);
      state_ = State::kBetween;
    } else if (status != Z_OK) {
      *is_damaged_ = true;
    }
    return count;
  }

  PeekStream from_;
  std::shared_ptr<bool> is_damaged_;
  z_stream zlib_{};
  State state_ = State::kBetween;
};

class Utf8Text : public ByteStream {
 public:
  explicit Utf8Text(std::unique_ptr<ByteStream> from)
      : from_(std::move(from)), encoding_(wide_encoding(from_.peek(4))) {}

  [[nodiscard]] std::size_t read(std::span<char> buffer) override {
    if (encoding_.empty()) return from_.read(buffer);
    if (rest_.empty()) convert_block();
    const std::size_t count = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(count);
    return count;
  }

 private:
  void convert_block() {
    std::string_view block = from_.peek(kPeekBlock).substr(0, kPeekBlock);
    if (block.size() == kPeekBlock && encoding_.starts_with("UTF-16")) {
      const auto high = static_cast<unsigned char>(block[kPeekBlock - (encoding_.ends_with("LE") ? 1 : 2)]);
      if ((high & 0xFCU) == 0xD8U) block.remove_suffix(2);  // half of a surrogate pair
    }
    rest_ = converted_ = to_utf8(block, encoding_);
    from_.skip(block.size());
  }

  PeekStream from_;
  std::string_view encoding_;  ///< empty for UTF-8
  std::string converted_;
  std::string_view rest_;
};

}  // namespace

std::string_view PeekStream::peek(std::size_t count) {
  while (ahead_.size() - next_ < count) {
    ahead_.erase(0, std::exchange(next_, 0));
    const std::size_t before = ahead_.size();
    ahead_.resize(before + kPeekBlock);
    ahead_.resize(before + from_->read({ahead_.data() + before, kPeekBlock}));
    if (ahead_.size() == before) break;
  }
  return std::string_view(ahead_).substr(next_);
}

std::size_t PeekStream::read(std::span<char> buffer) {
  if (next_ == ahead_.size()) return from_->read(buffer);
  const std::size_t count = ahead_.copy(buffer.data(), buffer.size(), next_);
  next_ += count;
  return count;
}

TextStream::TextStream(const std::string& path, const FileSource& files)
    : TextStream(files.open(path), std::make_shared<bool>()) {}

TextStream::TextStream(std::unique_ptr<ByteStream> bytes, std::shared_ptr<bool> is_damaged)
    : PeekStream(std::make_unique<Utf8Text>(std::make_unique<Gunzip>(std::move(bytes), is_damaged))),
      is_damaged_(std::move(is_damaged)) {
  constexpr std::string_view kMark = "\uFEFF";
  if (peek(kMark.size()).starts_with(kMark)) skip(kMark.size());
}

}  // namespace capsched::sim::logs
