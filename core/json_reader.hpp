// Reads a JSON file into values that know their place, so that every complaint names line and field.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/input_error.hpp"

namespace capsched {

enum class JsonType : std::uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

class ByteStream;
class JsonValue;

class JsonDocument {
 public:
  /// Hadoop's replies have NaN and Infinity among their numbers, and typed files have comments and trailing
  /// commas.
  enum class Syntax : std::uint8_t { kStrict, kLenient };

  /// `file` is what errors call the bytes. Throws InputError.
  JsonDocument(std::string_view bytes, std::string file, Syntax syntax = Syntax::kStrict);
  /// Whether to keep an object's field, given the keys of the fields that it is in, and last its own.
  using Filter = std::function<bool(std::span<const std::string_view> keys)>;
  /// For a reply of Hadoop's that is too large to hold. Fields that are not kept count towards no limit but
  /// that on depth. Throws InputError, also past `most_bytes`, which is under 2 GiB.
  JsonDocument(ByteStream& bytes, std::size_t most_bytes, std::string file, const Filter& keeps);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;

  /// Values are valid for as long as their document lives.
  [[nodiscard]] JsonValue root() const;

 private:
  friend class JsonValue;
  class Builder;
  class Input;

  struct Slice {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  /// Entries are in the file's order, so a value's members lie between it and its `end`.
  struct Entry {
    JsonType type;
    int line;
    std::uint32_t parent;
    std::uint32_t end;
    Slice key;
    Slice text;
  };

  [[nodiscard]] std::string_view view(Slice slice) const { return {texts_.data() + slice.start, slice.size}; }

  void parse(Input& input, Syntax syntax, const Filter& keeps);

  std::string file_;
  std::string texts_;
  std::vector<Entry> entries_;
};

/// An accessor that meets another type than its own, or a value out of range, throws InputError.
class JsonValue {
 public:
  [[nodiscard]] JsonType type() const { return entry().type; }
  [[nodiscard]] int line() const { return entry().line; }
  /// Its name in its object.
  [[nodiscard]] std::string_view key() const { return document_->view(entry().key); }
  /// File, line and path, such as "apps[2].requests[0].count". Slow: meant for errors.
  [[nodiscard]] SourceLocation where() const;
  /// Throws InputError with the message "PATH CAUSE", so `cause` reads like "is negative".
  [[noreturn]] void fail(std::string_view cause, std::string fix = {},
                         std::string_view code = code::kBadInput) const;
  /// The same, for a value that passes one of our limits.
  [[noreturn]] void fail_limit(std::string_view cause) const { fail(cause, {}, code::kLimitExceeded); }

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] bool is_quoted_number() const;
  /// 40, 40.0, 4e1 and "40" are all 40.
  [[nodiscard]] std::int64_t integer(std::int64_t least = 0,
                                     std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;
  [[nodiscard]] std::vector<JsonValue> items() const;
  /// An object's values, in the file's order. No key comes twice.
  [[nodiscard]] std::vector<JsonValue> fields() const;
  /// For formats more lenient than ours: any scalar as typed, and any container's values, unchecked.
  [[nodiscard]] std::string_view text() const { return document_->view(entry().text); }
  [[nodiscard]] std::vector<JsonValue> members() const;

  /// For Hadoop's replies, which may write a list of one as the item alone.
  [[nodiscard]] std::vector<JsonValue> as_list() const {
    return type() == JsonType::kArray ? items() : std::vector{*this};
  }

  /// Insists on an object with no other fields than these, and none of them twice.
  void allow_fields(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] std::optional<JsonValue> find(std::string_view name) const;
  /// As find(), but a null counts as left out.
  [[nodiscard]] std::optional<JsonValue> optional(std::string_view name) const;
  [[nodiscard]] JsonValue required(std::string_view name) const;

 private:
  friend class JsonDocument;
  JsonValue(const JsonDocument& document, std::uint32_t index) : document_(&document), index_(index) {}

  [[nodiscard]] const JsonDocument::Entry& entry() const { return document_->entries_[index_]; }
  [[nodiscard]] std::string path() const;
  void expect(JsonType wanted) const;

  const JsonDocument* document_;
  std::uint32_t index_;
};

/// What follows any white space and comments at the start of a JSON text.
[[nodiscard]] std::string_view after_comments(std::string_view text);

/// A fix for a word that is none of `choices`: the likely spelling, or else the list.
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace capsched
