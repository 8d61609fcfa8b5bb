#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "core/input_error.hpp"
#include "core/json_reader.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

/// RapidJSON's stream for UTF-8, -16 and -32, counting lines.
class LineStream : public rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> {
 public:
  using AutoUTFInputStream::AutoUTFInputStream;

  Ch Take() {
    const Ch taken = AutoUTFInputStream::Take();
    if (taken == '\n' || (taken == '\r' && Peek() != '\n')) ++line_;
    return taken;
  }
  [[nodiscard]] int line() const { return line_; }

 private:
  int line_ = 1;
};

std::string syntax_fix(rapidjson::ParseErrorCode error, unsigned next) {
  if (error == rapidjson::kParseErrorStringInvalidEncoding) return "save the file as UTF-8";
  if (next == '/' || next == '#') return "JSON has no comments";
  if (next == '\'') return "JSON's strings take double quotes";
  if (next == '}' || next == ']') return "look for a comma with nothing after it, or a missing bracket";
  return {};
}

std::string syntax_cause(rapidjson::ParseErrorCode error, const LineStream& stream, std::string_view bytes) {
  if (stream.GetType() == rapidjson::kUTF8 && bytes.find('\0') != std::string_view::npos) {
    return "this is a binary file, not JSON";
  }
  if (stream.Peek() == 0 && stream.Tell() >= bytes.size()) {
    return error == rapidjson::kParseErrorDocumentEmpty ? "the file is empty"
                                                        : "the file is truncated: it ends inside a value";
  }
  std::string_view cause = rapidjson::GetParseError_En(error);
  cause.remove_suffix(1);  // its full stop
  return "this is not valid JSON: " + to_lower(cause);
}

}  // namespace

/// RapidJSON's handler: appends one entry per value.
class JsonDocument::Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  Builder(JsonDocument& document, const LineStream& stream) : document_(document), stream_(stream) {}

  bool Null() { return add(JsonType::kNull, {}); }
  bool Bool(bool value) { return add(JsonType::kBoolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return add(JsonType::kNumber, {text, size});
  }
  bool String(const char* text, unsigned size, bool /*copy*/) { return add(JsonType::kString, {text, size}); }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    key_ = keep({text, size});
    return true;
  }
  bool StartObject() { return open(JsonType::kObject); }
  bool StartArray() { return open(JsonType::kArray); }
  bool EndObject(unsigned /*members*/) { return close(); }
  bool EndArray(unsigned /*members*/) { return close(); }

 private:
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(document_.entries_.size()); }

  Slice keep(std::string_view text) {
    const Slice slice{static_cast<std::uint32_t>(document_.texts_.size()),
                      static_cast<std::uint32_t>(text.size())};
    document_.texts_ += text;
    return slice;
  }

  bool add(JsonType type, std::string_view text) {
    if (count() == limits::kJsonValues) refuse(limits::kJsonValues, "values");
    document_.entries_.push_back({type, stream_.line(), parent_, count() + 1, key_, keep(text)});
    key_ = {};
    return true;
  }

  bool open(JsonType type) {
    if (++depth_ > limits::kJsonDepth) refuse(limits::kJsonDepth, "levels of nesting");
    add(type, {});
    parent_ = count() - 1;
    return true;
  }

  bool close() {
    --depth_;
    Entry& closed = document_.entries_[parent_];
    closed.end = count();
    parent_ = closed.parent;
    return true;
  }

  [[noreturn]] void refuse(std::int64_t limit, std::string_view what) const {
    throw InputError(code::kLimitExceeded, {document_.file_, stream_.line()},
                     fmt::format("the file has more than the limit of {} {}", with_commas(limit), what));
  }

  JsonDocument& document_;
  const LineStream& stream_;
  Slice key_;
  std::uint32_t parent_ = 0;
  int depth_ = 0;
};

JsonDocument::JsonDocument(std::string_view bytes, std::string file, Numbers numbers)
    : file_(std::move(file)) {
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  LineStream stream(memory);
  Builder builder(*this, stream);
  rapidjson::GenericReader<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>> reader;
  rapidjson::ParseErrorCode error =
      numbers == Numbers::kStrict
          ? reader.Parse<kFlags>(stream, builder).Code()
          : reader.Parse<kFlags | rapidjson::kParseNanAndInfFlag>(stream, builder).Code();
  // RapidJSON takes a zero byte for the end of the file.
  if (error == rapidjson::kParseErrorNone && stream.Tell() < bytes.size()) {
    error = rapidjson::kParseErrorDocumentRootNotSingular;
  }
  if (error == rapidjson::kParseErrorNone) return;
  throw InputError(code::kBadInput, {file_, stream.line()}, syntax_cause(error, stream, bytes),
                   syntax_fix(error, stream.Peek()));
}

JsonValue JsonDocument::root() const { return {*this, 0}; }

}  // namespace capsched
