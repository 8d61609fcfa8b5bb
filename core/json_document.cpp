#include <fmt/core.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <utility>

#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/json_reader.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

std::string syntax_fix(rapidjson::ParseErrorCode error, unsigned next, JsonDocument::Syntax syntax) {
  if (error == rapidjson::kParseErrorStringInvalidEncoding) return "save the file as UTF-8";
  if (next == '/' || next == '#')
    return syntax == JsonDocument::Syntax::kStrict ? "JSON has no comments" : "start a comment with //";
  if (next == '\'') return "JSON's strings take double quotes";
  if (next == '}' || next == ']') return "look for a comma with nothing after it, or a missing bracket";
  return {};
}

/// RapidJSON's stream of bytes: those in memory, or else a ByteStream's, a block at a time.
class Bytes {
 public:
  using Ch = char;

  explicit Bytes(std::string_view all) : block_(all) {}
  Bytes(ByteStream& stream, std::size_t most, std::string file)
      : stream_(&stream), most_(most), file_(std::move(file)), buffer_(std::size_t{64} * 1024) {
    refill();
  }

  [[nodiscard]] Ch Peek() const { return at_end() ? '\0' : block_[next_]; }
  [[nodiscard]] const Ch* Peek4() const { return block_.size() - next_ >= 4 ? &block_[next_] : nullptr; }
  Ch Take() {
    if (at_end()) return '\0';
    const Ch taken = block_[next_++];
    if (at_end() && stream_ != nullptr) refill();
    return taken;
  }
  [[nodiscard]] std::size_t Tell() const { return before_ + next_; }
  [[nodiscard]] bool at_end() const { return next_ == block_.size(); }
  /// In the block that is being read.
  [[nodiscard]] bool has_zero() const { return block_.find('\0') != std::string_view::npos; }

 private:
  void refill() {
    before_ += std::exchange(next_, 0);
    block_ = {buffer_.data(), stream_->read(buffer_)};
    if (before_ + block_.size() > most_) refuse_large_file(file_, most_);
  }

  ByteStream* stream_ = nullptr;
  std::size_t most_ = 0;
  std::string file_;
  std::vector<char> buffer_;
  std::string_view block_;
  std::size_t next_ = 0;
  std::size_t before_ = 0;
};

}  // namespace

/// RapidJSON's stream for UTF-8, -16 and -32, counting lines.
class JsonDocument::Input : public rapidjson::AutoUTFInputStream<unsigned, Bytes> {
 public:
  explicit Input(Bytes& bytes) : AutoUTFInputStream(bytes), bytes_(bytes) {}

  Ch Take() {
    const Ch taken = AutoUTFInputStream::Take();
    if (taken == '\n' || (taken == '\r' && Peek() != '\n')) ++line_;
    return taken;
  }
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] bool has_more_bytes() const { return !bytes_.at_end(); }

  [[nodiscard]] std::string cause_of(rapidjson::ParseErrorCode error) const {
    if (GetType() == rapidjson::kUTF8 && bytes_.has_zero()) return "this is a binary file, not JSON";
    if (Peek() == 0 && bytes_.at_end()) {
      return error == rapidjson::kParseErrorDocumentEmpty ? "the file is empty"
                                                          : "the file is truncated: it ends inside a value";
    }
    std::string_view cause = rapidjson::GetParseError_En(error);
    cause.remove_suffix(1);  // its full stop
    return "this is not valid JSON: " + to_lower(cause);
  }

 private:
  const Bytes& bytes_;
  int line_ = 1;
};

/// RapidJSON's handler: appends one entry per value that is kept.
class JsonDocument::Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  Builder(JsonDocument& document, const Input& stream, const Filter& keeps)
      : document_(document), stream_(stream), keeps_(keeps) {}

  bool Null() { return add(JsonType::kNull, {}); }
  bool Bool(bool value) { return add(JsonType::kBoolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return add(JsonType::kNumber, {text, size});
  }
  bool String(const char* text, unsigned size, bool /*copy*/) { return add(JsonType::kString, {text, size}); }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    if (is_dropping() && depth_ > dropped_depth_) return true;
    dropped_depth_ = !keeps_ || keeps_(keys_to({text, size})) ? 0 : depth_;
    if (!is_dropping()) key_ = keep({text, size});
    return true;
  }
  bool StartObject() { return open(JsonType::kObject); }
  bool StartArray() { return open(JsonType::kArray); }
  bool EndObject(unsigned /*members*/) { return close(); }
  bool EndArray(unsigned /*members*/) { return close(); }

 private:
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(document_.entries_.size()); }

  [[nodiscard]] bool is_dropping() const { return dropped_depth_ > 0; }

  std::span<const std::string_view> keys_to(std::string_view key) {
    keys_.assign(1, key);
    for (std::uint32_t at = parent_; at != 0; at = document_.entries_[at].parent) {
      const Entry& entry = document_.entries_[at];
      if (document_.entries_[entry.parent].type == JsonType::kObject)
        keys_.push_back(document_.view(entry.key));
    }
    std::ranges::reverse(keys_);
    return keys_;
  }

  Slice keep(std::string_view text) {
    const Slice slice{static_cast<std::uint32_t>(document_.texts_.size()),
                      static_cast<std::uint32_t>(text.size())};
    document_.texts_ += text;
    return slice;
  }

  bool add(JsonType type, std::string_view text) {
    if (is_dropping()) return true;
    if (count() == limits::kJsonValues) refuse(limits::kJsonValues, "values");
    document_.entries_.push_back({type, stream_.line(), parent_, count() + 1, key_, keep(text)});
    key_ = {};
    return true;
  }

  bool open(JsonType type) {
    if (++depth_ > limits::kJsonDepth) refuse(limits::kJsonDepth, "levels of nesting");
    if (is_dropping()) return true;
    add(type, {});
    parent_ = count() - 1;
    return true;
  }

  bool close() {
    if (--depth_ < dropped_depth_) dropped_depth_ = 0;
    if (is_dropping()) return true;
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
  const Input& stream_;
  const Filter& keeps_;
  std::vector<std::string_view> keys_;
  Slice key_;
  std::uint32_t parent_ = 0;
  int depth_ = 0;
  int dropped_depth_ = 0;  ///< of the object whose field is being dropped, if any
};

JsonDocument::JsonDocument(std::string_view bytes, std::string file, Syntax syntax) : file_(std::move(file)) {
  Bytes all(bytes);
  Input input(all);
  parse(input, syntax, {});
}

JsonDocument::JsonDocument(ByteStream& bytes, std::size_t most_bytes, std::string file, const Filter& keeps)
    : file_(std::move(file)) {
  Bytes blocks(bytes, most_bytes, file_);
  Input input(blocks);
  parse(input, Syntax::kLenient, keeps);
}

void JsonDocument::parse(Input& input, Syntax syntax, const Filter& keeps) {
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  constexpr unsigned kLenience =
      rapidjson::kParseNanAndInfFlag | rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
  Builder builder(*this, input, keeps);
  rapidjson::GenericReader<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>> reader;
  rapidjson::ParseErrorCode error = syntax == Syntax::kStrict
                                        ? reader.Parse<kFlags>(input, builder).Code()
                                        : reader.Parse<kFlags | kLenience>(input, builder).Code();
  // RapidJSON takes a zero byte for the end of the file.
  if (error == rapidjson::kParseErrorNone && input.has_more_bytes()) {
    error = rapidjson::kParseErrorDocumentRootNotSingular;
  }
  if (error == rapidjson::kParseErrorNone) return;
  throw InputError(code::kBadInput, {file_, input.line()}, input.cause_of(error),
                   syntax_fix(error, input.Peek(), syntax));
}

JsonValue JsonDocument::root() const { return {*this, 0}; }

}  // namespace capsched
