// The bytes that cross JNI: 64-bit numbers in the machine's order, and texts and lists after their lengths.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace capsched::yarn {

/// Throws std::out_of_range rather than read past the end.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  template <class T = std::int64_t>
  T number() {
    std::int64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return static_cast<T>(value);
  }

  bool flag() { return number() != 0; }
  std::string text() { return std::string(take(number<std::size_t>())); }

  template <class Read>
  auto list(Read read_one) {
    std::vector<decltype(read_one(*this))> items;
    for (std::int64_t left = number(); left > 0; --left) items.push_back(read_one(*this));
    return items;
  }

 private:
  std::string_view take(std::size_t length) {
    if (length > rest_.size()) throw std::out_of_range("a message is cut short");
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  std::string_view rest_;
};

class Writer {
 public:
  template <class... T>
  Writer& numbers(T... values) {
    for (const std::int64_t value : {static_cast<std::int64_t>(values)...})
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }

  Writer& text(std::string_view text) {
    numbers(text.size());
    bytes_ += text;
    return *this;
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace capsched::yarn
