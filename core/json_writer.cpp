#include "core/json_writer.hpp"

#include <rapidjson/writer.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace capsched {
namespace {

/// RapidJSON's output stream, in front of a string or a file.
class Sink {
 public:
  using Ch = char;
  Sink(std::string* text, std::FILE* file) : text_(text), file_(file) {}

  void Put(char c) {
    // RapidJSON leaves DEL as it is. It can only be inside a string.
    if (c != '\x7f') return store(c);
    for (const char escape : std::string_view("\\u007f")) store(escape);
  }

  /// RapidJSON calls this at the document's end.
  void Flush() {
    store('\n');
    drain();
  }

 private:
  void store(char c) {
    if (size_ == buffer_.size()) drain();
    buffer_[size_++] = c;
  }

  void drain() {
    if (text_ != nullptr) text_->append(buffer_.data(), size_);
    if (file_ != nullptr) std::fwrite(buffer_.data(), 1, size_, file_);
    size_ = 0;
  }

  std::string* text_;
  std::FILE* file_;
  std::array<char, 16384> buffer_{};
  std::size_t size_ = 0;
};

/// RapidJSON's ASCII encoding finds this by its argument's namespace.
void PutUnsafe(Sink& sink, char c) { sink.Put(c); }

std::string as_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::string_view before = text;
    valid += take_character(text) ? before.substr(0, before.size() - text.size()) : "\xEF\xBF\xBD";
  }
  return valid;
}

}  // namespace

struct JsonWriter::State {
  State(std::string* text, std::FILE* file) : sink(text, file) {}

  void string(std::string_view text) {
    writer.String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
  }

  Sink sink;
  rapidjson::Writer<Sink, rapidjson::UTF8<>, rapidjson::ASCII<>> writer{sink};
};

JsonWriter::JsonWriter(std::string& out) : state_(std::make_unique<State>(&out, nullptr)) {}
JsonWriter::JsonWriter(std::FILE* out) : state_(std::make_unique<State>(nullptr, out)) {}
JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::begin_object() {
  state_->writer.StartObject();
  return *this;
}

JsonWriter& JsonWriter::end_object() {
  state_->writer.EndObject();
  return *this;
}

JsonWriter& JsonWriter::begin_array() {
  state_->writer.StartArray();
  return *this;
}

JsonWriter& JsonWriter::end_array() {
  state_->writer.EndArray();
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) { return value(name); }

JsonWriter& JsonWriter::value(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; })) {
    state_->string(text);
  } else {
    state_->string(as_utf8(text));
  }
  return *this;
}

JsonWriter& JsonWriter::value(bool truth) {
  state_->writer.Bool(truth);
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number)) return null();
  state_->writer.Double(number);
  return *this;
}

JsonWriter& JsonWriter::null() {
  state_->writer.Null();
  return *this;
}

JsonWriter& JsonWriter::integer(std::int64_t number) {
  state_->writer.Int64(number);
  return *this;
}

}  // namespace capsched
