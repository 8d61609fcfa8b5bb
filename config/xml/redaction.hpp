// A file's text with everything hidden but what is known to hold no secret. A redacted text is as long as the
// original, so offsets and lines carry over; each hidden byte is a zero.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace capsched {

inline constexpr char kHiddenByte = '\0';

/// The base of a reader that goes through a text once. It starts with all but the white space hidden.
class Redaction {
 public:
  explicit Redaction(std::string_view text);

  /// Each takes a view of the text.
  void show(std::string_view part) { show_as(part, part); }
  /// `redacted` is as long as the part.
  void show_as(std::string_view part, std::string_view redacted);

  [[nodiscard]] std::string finish() { return std::move(redacted_); }

 protected:
  /// Removes up to `count` bytes from the front of rest_.
  std::string_view take(std::size_t count);

  std::string_view text_;
  std::string_view rest_;

 private:
  std::string redacted_;
};

/// Leaves the tags, the keys' names, and the values of used keys. The text need not be well-formed, or XML
/// at all: a value whose key is in doubt is hidden.
[[nodiscard]] std::string redact_xml(std::string_view text);

[[nodiscard]] inline bool hides_something(std::string_view redacted) {
  return redacted.find(kHiddenByte) != std::string_view::npos;
}

/// One mask for each hidden stretch of a line, whatever its length.
[[nodiscard]] std::string with_masks(std::string_view redacted);

/// Of one line of XML, the part that belongs to the same <property> as the byte at `offset`.
[[nodiscard]] std::string_view property_around(std::string_view line, std::size_t offset);

}  // namespace capsched
