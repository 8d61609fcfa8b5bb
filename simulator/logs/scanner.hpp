// Reads a message from left to right: fixed words, numbers and YARN's ids.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace capsched::sim::logs {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// As starts_with, but sure to become a few instructions for a literal. Each line is tried against dozens.
[[nodiscard, gnu::always_inline]] inline bool has_prefix(std::string_view text, std::string_view prefix) {
  return text.size() >= prefix.size() &&
         (prefix.empty() || std::memcmp(text.data(), prefix.data(), prefix.size()) == 0);
}

[[nodiscard, gnu::always_inline]] inline bool is_same(std::string_view text, std::string_view literal) {
  return text.size() == literal.size() && has_prefix(text, literal);
}

struct AppKey {
  std::uint64_t cluster = 0;  ///< when the ResourceManager that gave out the id started
  std::uint32_t sequence = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees the 0 in the generated comparison.
  auto operator<=>(const AppKey&) const = default;
};

struct AttemptKey {
  AppKey app;
  std::int32_t number = 0;
};

inline constexpr unsigned kEpochShift = 40;

struct ContainerKey {
  AttemptKey attempt;
  std::int64_t number = 0;  ///< as in LoggedContainer
};

/// A step that finds something else fails, and so does every later one. So a message is read in full, and
/// then checked once.
class Scanner {
 public:
  /// A text that is not whole may have lost any number of characters at its end.
  Scanner(std::string_view text, bool is_whole) : rest_(text), is_whole_(is_whole) {}

  [[nodiscard]] bool ok() const { return ok_; }
  void fail() {
    ok_ = false;
    rest_ = {};
  }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool is_whole() const { return is_whole_; }

  [[nodiscard, gnu::always_inline]] bool is_at(std::string_view words) const {
    return has_prefix(rest_, words);
  }
  /// Passes these words if they come next. It does not fail.
  [[gnu::always_inline]] bool accept(std::string_view words) {
    if (!is_at(words)) return false;
    rest_.remove_prefix(words.size());
    return true;
  }
  [[gnu::always_inline]] void expect(std::string_view words) {
    if (!accept(words)) fail();
  }

  /// Returns what comes before the next `mark`, and passes both.
  [[gnu::always_inline]] std::string_view until(std::string_view mark) {
    const std::size_t at = mark.size() == 1 ? rest_.find(mark.front()) : rest_.find(mark);
    if (at == std::string_view::npos) {
      fail();
      return {};
    }
    const std::string_view before(rest_.data(), at);
    rest_.remove_prefix(at + mark.size());
    return before;
  }

  /// The same, where the message may also end instead.
  std::string_view until_or_end(std::string_view mark) {
    if (rest_.find(mark) != std::string_view::npos) return until(mark);
    const std::string_view last = rest_;
    rest_ = {};
    // After a crash in mid-line, the next record follows on the same line.
    if (!is_whole_ ||
        (last.find(':') != std::string_view::npos && last.find(" INFO ") != std::string_view::npos))
      fail();
    return ok_ ? last : std::string_view();
  }

  /// A word such as NEW_SAVING.
  std::string_view state() {
    std::size_t size = 0;
    while (size < rest_.size() && rest_[size] >= 'A' && rest_[size] <= '_') ++size;
    const std::string_view name(rest_.data(), size);
    rest_.remove_prefix(size);
    if (name.empty() || (!rest_.empty() && rest_.front() != ' ')) fail();
    return name;
  }

  template <class Number>
  Number number() {
    Number value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    if (error != std::errc() || (rest_.empty() && !is_whole_)) fail();
    return value;
  }

  /// "<memory:1024, vCores:1>", with its brackets.
  std::string_view size() {
    const std::string_view start = rest_;
    expect("<");
    const std::size_t inside = until(">").size();
    return ok_ ? std::string_view(start.data(), inside + 2) : std::string_view();
  }

  AppKey app() {
    expect("application_");
    return app_numbers();
  }

  AttemptKey attempt() {
    expect("appattempt_");
    return attempt_numbers();
  }

  /// "container_e17_1700000000000_0001_01_000002"; the epoch 0 is left out.
  ContainerKey container() {
    expect("container_");
    std::uint64_t epoch = 0;
    if (accept("e")) {
      epoch = serial(63 - kEpochShift);
      expect("_");
    }
    const AttemptKey of = attempt_numbers();
    expect("_");
    return {of, static_cast<std::int64_t>(epoch << kEpochShift | serial(kEpochShift))};
  }

 private:
  /// A number in an id, which is below 2 to the power of `bits`. Nearly every line has four.
  [[gnu::always_inline]] std::uint64_t serial(unsigned bits) {
    constexpr std::size_t kMostDigits = 19;  // which cannot overflow
    const std::size_t most = rest_.size();
    const char* const text = rest_.data();
    std::uint64_t value = 0;
    std::size_t size = 0;
    for (; size < most && is_digit(text[size]); ++size)
      value = value * 10 + static_cast<unsigned>(text[size] - '0');
    rest_.remove_prefix(size);
    if (size == 0 || size > kMostDigits || value >> bits != 0 || (size == most && !is_whole_)) fail();
    return value;
  }

  AppKey app_numbers() {
    const std::uint64_t cluster = serial(63);
    expect("_");
    return {cluster, static_cast<std::uint32_t>(serial(32))};
  }

  AttemptKey attempt_numbers() {
    const AppKey of = app_numbers();
    expect("_");
    const auto attempt = static_cast<std::int32_t>(serial(31));
    if (attempt < 1) fail();
    return {of, attempt};
  }

  std::string_view rest_;
  bool is_whole_;
  bool ok_ = true;
};

}  // namespace capsched::sim::logs
