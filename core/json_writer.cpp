#include "core/json_writer.hpp"

#include <rapidjson/writer.h>

#include <cmath>
#include <stdexcept>

#include "core/text.hpp"

namespace capsched {
namespace {

/// RapidJSON's output stream.
struct Sink {
  using Ch = char;
  std::string& text;

  /// RapidJSON leaves DEL as it is. It can only be inside a string.
  [[gnu::always_inline]] void Put(char c) { c == '\x7f' ? escape_delete() : text.push_back(c); }
  [[gnu::noinline]] void escape_delete() { text += "\\u007f"; }
  /// RapidJSON calls this at the document's end.
  void Flush() { text += '\n'; }
};

/// RapidJSON's ASCII encoding finds this by its argument's namespace.
[[gnu::always_inline]] inline void PutUnsafe(Sink& sink, char c) { sink.Put(c); }

}  // namespace

struct JsonWriter::State {
  Sink sink;
  rapidjson::Writer<Sink, rapidjson::UTF8<>, rapidjson::ASCII<>> writer{sink};
};

JsonWriter::JsonWriter(std::string& out) : state_(new State{{out}}) {}
JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::checked(bool written) {
  if (!written) throw std::logic_error("RapidJSON refused to write a value");
  return *this;
}

JsonWriter& JsonWriter::begin_object() { return checked(state_->writer.StartObject()); }
JsonWriter& JsonWriter::end_object() { return checked(state_->writer.EndObject()); }
JsonWriter& JsonWriter::begin_array() { return checked(state_->writer.StartArray()); }
JsonWriter& JsonWriter::end_array() { return checked(state_->writer.EndArray()); }
JsonWriter& JsonWriter::null() { return checked(state_->writer.Null()); }
JsonWriter& JsonWriter::value(bool truth) { return checked(state_->writer.Bool(truth)); }
JsonWriter& JsonWriter::integer(std::int64_t number) { return checked(state_->writer.Int64(number)); }

JsonWriter& JsonWriter::value(double number) {
  return std::isfinite(number) ? checked(state_->writer.Double(number)) : null();
}

[[gnu::flatten]] JsonWriter& JsonWriter::value(std::string_view text) {
  const std::string mended = is_ascii(text) ? "" : as_utf8(text);
  if (text.empty() || !mended.empty()) text = mended;  // RapidJSON takes no null pointer
  return checked(state_->writer.String(text.data(), static_cast<rapidjson::SizeType>(text.size())));
}

}  // namespace capsched
