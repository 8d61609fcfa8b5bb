#include "yaml/yaml_document.hpp"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <utility>

#include "config/formats/text_file.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

using Kind = YamlNode::Kind;

std::string text_at(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

/// libyaml's events, one at a time.
class YamlEvents {
 public:
  YamlEvents(std::string text, const std::string& file) : text_(std::move(text)), file_(file) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()), text_.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  [[nodiscard]] const yaml_event_t& current() const { return event_; }
  [[nodiscard]] int line() const { return static_cast<int>(event_.start_mark.line) + 1; }

  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) refuse_syntax();
    return event_.type;
  }

 private:
  [[noreturn]] void refuse_syntax() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    const std::string_view before = std::string_view(text_).substr(0, parser_.problem_offset);
    const int line = parser_.error == YAML_READER_ERROR ? static_cast<int>(std::ranges::count(before, '\n'))
                                                        : static_cast<int>(parser_.problem_mark.line);
    const std::string context =
        parser_.context == nullptr
            ? ""
            : fmt::format(", {} that starts on line {}", parser_.context, parser_.context_mark.line + 1);
    const std::vector<std::string_view> lines = formats::lines_of(text_);
    if (const std::size_t at = text_.find(fmt::format(":{}", formats::kNoBreakSpace));
        at != std::string::npos) {
      throw InputError(
          code::kBadInput, {file_, static_cast<int>(formats::lines_of(text_.substr(0, at + 1)).size())},
          "this is not valid YAML: a no-break space follows the colon", "type a plain space there");
    }
    const bool has_tab = line < std::ssize(lines) && lines[line].find('\t') != std::string_view::npos;
    throw InputError(code::kBadInput, {file_, line + 1},
                     fmt::format("this is not valid YAML: {}{}", parser_.problem, context),
                     context.find("alias") != std::string::npos ? "put a text that starts with * in quotes"
                     : has_tab                                  ? "indent with spaces, not tabs"
                                                                : "");
  }

  std::string text_;
  const std::string& file_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

class YamlBuilder {
 public:
  YamlBuilder(std::string_view bytes, const std::string& file, bool is_policy)
      : events_(as_utf8(formats::decode_text(bytes)), file), file_(file), is_policy_(is_policy) {}

  std::vector<YamlNode> read_documents() {
    std::vector<YamlNode> documents;
    events_.next();
    while (events_.next() == YAML_DOCUMENT_START_EVENT) {
      const int line = events_.line();
      events_.next();
      // A closing "---" begins an empty document.
      if (YamlNode root = read_node(0); root.kind != Kind::kNull) documents.push_back(std::move(root));
      if (is_policy_ && documents.size() > 1)
        refuse(line, "a second document starts here", "join the two, or remove the ---");
      events_.next();
    }
    return documents;
  }

 private:
  /// Of the event in hand, with those that it holds.
  YamlNode read_node(int depth) {
    const yaml_event_t& event = events_.current();
    if (event.type == YAML_ALIAS_EVENT) return expand(text_at(event.data.alias.anchor), depth);
    YamlNode node{.line = events_.line()};
    std::string anchor;
    if (event.type == YAML_SCALAR_EVENT) {
      anchor = text_at(event.data.scalar.anchor);
      read_scalar(node);
      charge(node, depth);
    } else {
      const bool is_map = event.type == YAML_MAPPING_START_EVENT;
      anchor = text_at(is_map ? event.data.mapping_start.anchor : event.data.sequence_start.anchor);
      node.tag = text_at(is_map ? event.data.mapping_start.tag : event.data.sequence_start.tag);
      node.kind = is_map ? Kind::kMap : Kind::kList;
      charge(node, depth);
      while (events_.next() != (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
        is_map ? read_field(node, depth + 1) : node.members.push_back(read_node(depth + 1));
      if (is_map) merge_fields(node);
    }
    if (!anchor.empty()) {
      charge(node, depth);  // for this copy
      anchors_[anchor] = node;
    }
    return node;
  }

  void read_scalar(YamlNode& node) const {
    const auto& scalar = events_.current().data.scalar;
    node.text.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
    node.tag = text_at(scalar.tag);
    node.is_literal = scalar.style == YAML_LITERAL_SCALAR_STYLE;
    const bool is_null = node.text.empty() || node.text == "~" || node.text == "null";
    node.kind = is_null && scalar.style == YAML_PLAIN_SCALAR_STYLE ? Kind::kNull : Kind::kScalar;
    // Bytes that are not UTF-8 do no harm in a comment, but a name with them would match nobody.
    if (node.text.find("\uFFFD") != std::string::npos)
      refuse(node.line, "this is not UTF-8", "save the file as UTF-8");
  }

  void read_field(YamlNode& map, int depth) {
    const YamlNode key = read_node(depth);
    if (key.kind != Kind::kScalar) refuse(key.line, "a field's name must be a text");
    if (is_policy_ && map.find(key.text) != nullptr)
      refuse(key.line, quote(key.text) + " is given twice", "keep one");
    if (is_policy_ && map.members.size() == limits::kJsonFields)
      refuse_past(limits::kJsonFields, "fields in one map");
    events_.next();
    YamlNode& value = map.members.emplace_back(read_node(depth));
    value.key = key.text;
    value.line = key.line;
  }

  /// "<<" stands for the fields of another map, or of a list of them, that this one lacks.
  void merge_fields(YamlNode& map) const {
    const auto found = std::ranges::find(map.members, "<<", &YamlNode::key);
    if (found == map.members.end()) return;
    YamlNode merged = std::move(*found);
    map.members.erase(found);
    for (YamlNode& other : merged.kind == Kind::kList ? std::span(merged.members) : std::span(&merged, 1)) {
      if (other.kind != Kind::kMap) refuse(other.line, "<< must be followed by a map");
      for (YamlNode& field : other.members) {
        if (map.find(field.key) == nullptr) map.members.push_back(std::move(field));
      }
      if (map.members.size() > limits::kJsonFields) refuse_past(limits::kJsonFields, "fields in one map");
    }
  }

  YamlNode expand(const std::string& anchor, int depth) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      refuse(events_.line(),
             fmt::format("{} is an alias, and no anchor of that name ends before it", quote("*" + anchor)),
             "put a text that starts with * in quotes");
    }
    charge(found->second, depth);
    YamlNode copy = found->second;
    copy.line = events_.line();
    return copy;
  }

  void charge(const YamlNode& node, int depth) {
    const int deepest = is_policy_ ? limits::kPolicyDepth : limits::kJsonDepth;
    if (depth > deepest) refuse_past(deepest, "levels of nesting");
    if (++values_ > limits::kYamlValues)
      refuse_past(limits::kYamlValues, "values, with its aliases expanded");
    if ((bytes_ += node.key.size() + node.text.size()) > limits::kFileBytes)
      refuse_past(limits::kFileBytes, "bytes, with its aliases expanded");
    for (const YamlNode& member : node.members) charge(member, depth + 1);
  }

  [[noreturn]] void refuse(int line, const std::string& message, std::string fix = {}) const {
    throw InputError(code::kBadInput, {file_, line}, message, std::move(fix));
  }

  [[noreturn]] void refuse_past(std::size_t limit, std::string_view what) const {
    throw InputError(code::kLimitExceeded, {file_, events_.line()},
                     fmt::format("the file has more than the limit of {} {}",
                                 with_commas(static_cast<std::int64_t>(limit)), what));
  }

  YamlEvents events_;
  const std::string& file_;
  bool is_policy_;
  std::map<std::string, YamlNode> anchors_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

const YamlNode* YamlNode::find(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &YamlNode::key);
  return found == members.end() ? nullptr : &*found;
}

YamlNode read_yaml(std::string_view bytes, const std::string& file) {
  if (bytes.size() > limits::kPolicyBytes) refuse_large_file(file, limits::kPolicyBytes);
  std::vector<YamlNode> documents = YamlBuilder(bytes, file, true).read_documents();
  return documents.empty() ? YamlNode() : std::move(documents.front());
}

std::vector<YamlNode> read_yaml_documents(std::string_view bytes, const std::string& file) {
  return YamlBuilder(bytes, file, false).read_documents();
}

}  // namespace capsched
