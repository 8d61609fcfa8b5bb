#include <gmock/gmock.h>

#include <cmath>

#include "core/json_reader.hpp"
#include "core/json_writer.hpp"
#include "core/limits.hpp"
#include "tests/input_errors.hpp"

namespace capsched {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::int64_t read_count(const std::string& bytes) {
  const JsonDocument document(bytes, "f.json");
  document.root().allow_fields({"count", "note"});
  return document.root().required("count").integer();
}

std::string count_error(const std::string& bytes) {
  return input_error_of([&] { read_count(bytes); });
}

TEST(JsonReader, TakesWholeNumbersInAnySpelling) {
  EXPECT_EQ(read_count(R"({"count": 40})"), 40);
  EXPECT_EQ(read_count(R"({"count": 40.0})"), 40);
  EXPECT_EQ(read_count(R"({"count": 1e9})"), 1'000'000'000);
  EXPECT_EQ(read_count(R"({"count": 9223372036854775807})"), INT64_MAX);
}

TEST(JsonReader, TakesByteOrderMarksAndUtf16) {
  const std::string text = "{\r\n\"count\": 7}\r\n";
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : text) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  EXPECT_EQ(read_count("\xEF\xBB\xBF" + text), 7);
  EXPECT_EQ(read_count(little), 7);
  EXPECT_EQ(read_count(big), 7);
}

TEST(JsonReader, NamesLineFieldAndCause) {
  EXPECT_EQ(count_error("{\n\n\"cuont\": 1}"),
            "f.json:3: BAD_INPUT: cuont is an unknown field (did you mean \"count\"?)");
  EXPECT_THAT(count_error("{\"count\": 1,\n\"count\": 2}"), HasSubstr(":2: BAD_INPUT: count is given twice"));
  EXPECT_THAT(count_error(R"({"count": "one"})"), HasSubstr("count must be a number, not a string"));
  EXPECT_EQ(count_error(R"({"count": "1"})"), "no error");
  EXPECT_THAT(count_error(R"({"count": -1})"), HasSubstr("count is -1, which is negative"));
  EXPECT_THAT(count_error(R"({"count": 1.5})"), HasSubstr("not a whole number"));
  EXPECT_THAT(count_error(R"({"count": 9223372036854775808})"), HasSubstr("overflows"));
  EXPECT_THAT(count_error("{}"), HasSubstr("the file lacks the field \"count\""));
  EXPECT_THAT(count_error("[]"), HasSubstr("the file must be an object, not a list"));
}

TEST(JsonReader, KnowsEachValuesPath) {
  const JsonDocument document("{\"a\": [[], {\"b\": [1,\n2]}]}", "f.json");
  const SourceLocation place = document.root().required("a").items()[1].required("b").items()[1].where();
  EXPECT_EQ(place.key, "a[1].b[1]");
  EXPECT_EQ(place.line, 2);
}

TEST(JsonReader, SaysWhatKindOfFileItIsNot) {
  EXPECT_THAT(count_error(""), HasSubstr("the file is empty"));
  EXPECT_THAT(count_error(" \n"), HasSubstr("the file is empty"));
  EXPECT_THAT(count_error("{\n\"count\": 1, \"no"), HasSubstr(":2: BAD_INPUT: the file is truncated"));
  EXPECT_THAT(count_error("\177ELF\2\1\1\0\0\0"s), HasSubstr("binary"));
  EXPECT_THAT(count_error("{\"count\": 1}\0more"s), HasSubstr("binary"));
  EXPECT_THAT(count_error("{\"note\": \"caf\xE9 noir\"}"), HasSubstr("save the file as UTF-8"));
  EXPECT_THAT(count_error("{\"count\": 1,}"), HasSubstr("a comma with nothing after it"));
  EXPECT_THAT(count_error("{// one\n}"), HasSubstr("no comments"));
}

TEST(JsonReader, RefusesPastItsLimits) {
  EXPECT_THAT(count_error(std::string(100'000, '[')), HasSubstr("LIMIT_EXCEEDED"));
  std::string zeros = "[";
  for (std::size_t value = 0; value < limits::kJsonValues; ++value) zeros += "0,";
  EXPECT_THAT(count_error(zeros + "0]"), HasSubstr("limit of 4,000,000 values"));
}

TEST(JsonWriter, WritesOneLine) {
  std::string out;
  JsonWriter json(out);
  json.begin_object().field("n", INT64_MAX).field("s", "x").field("b", true).field("e", std::string_view());
  json.key("list").begin_array().value(0.5).value(std::nan("")).end_array().end_object();
  EXPECT_EQ(out, "{\"n\":9223372036854775807,\"s\":\"x\",\"b\":true,\"e\":\"\",\"list\":[0.5,null]}\n");
}

TEST(JsonWriter, EscapesControlsAndMendsBadBytes) {
  std::string out;
  JsonWriter(out).begin_array().value("\x1b\x7f\xc2\x9b\xff\xc3\xa9\"\0\xe2\x82"s).end_array();
  EXPECT_EQ(out, R"(["\u001B\u007f\u009B\uFFFD\u00E9\"\u0000\uFFFD\uFFFD"])"
                 "\n");
}

}  // namespace
}  // namespace capsched
