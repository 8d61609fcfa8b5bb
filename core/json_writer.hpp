// Writes one JSON document. The output is ASCII whatever the bytes given, so no text acts on a terminal.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace capsched {

/// A line break follows the outermost value.
class JsonWriter {
 public:
  /// Appends to `out`.
  explicit JsonWriter(std::string& out);
  ~JsonWriter();

  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();
  JsonWriter& key(std::string_view name) { return value(name); }

  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(bool truth);
  /// NaN and the infinities become null.
  JsonWriter& value(double number);
  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    return integer(static_cast<std::int64_t>(number));
  }
  JsonWriter& null();

  template <class Value>
  JsonWriter& field(std::string_view name, const Value& content) {
    return key(name).value(content);
  }

 private:
  JsonWriter& integer(std::int64_t number);
  JsonWriter& checked(bool written);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace capsched
