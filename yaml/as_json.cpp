#include "yaml/as_json.hpp"

#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "yaml/yaml_document.hpp"

namespace capsched {
namespace {

class LinedJson {
 public:
  std::string of(const std::vector<YamlNode>& documents) && {
    if (documents.size() == 1) go_to(documents.front().line);
    documents.size() == 1 ? write_tagged(documents.front()) : write_members(documents, false);
    return std::move(json_);
  }

 private:
  void go_to(int line) {
    for (; line_ < line; ++line_) json_ += '\n';
  }

  void write_text(std::string_view text) {
    std::string quoted;
    JsonWriter(quoted).begin_array().value(text).end_array();
    json_ += quoted.substr(1, quoted.rfind(']') - 1);
  }

  void write_members(const std::vector<YamlNode>& members, bool is_map) {
    json_ += is_map ? '{' : '[';
    for (const YamlNode& member : members) {
      if (&member != members.data()) json_ += ',';
      go_to(member.line);
      if (is_map) {
        write_text(member.key);
        json_ += ':';
      }
      write_tagged(member);
    }
    json_ += is_map ? '}' : ']';
  }

  void write_tagged(const YamlNode& node) {
    if (!node.tag.starts_with('!') || node.tag == "!") return write_value(node);
    json_ += '{';
    write_text(node.tag == "!Ref" ? "Ref" : "Fn::" + node.tag.substr(1));
    json_ += ':';
    write_value(node);
    json_ += '}';
  }

  void write_value(const YamlNode& node) {
    if (node.kind == YamlNode::Kind::kNull) {
      json_ += "null";
    } else if (node.kind != YamlNode::Kind::kScalar) {
      write_members(node.members, node.kind == YamlNode::Kind::kMap);
    } else if (node.is_literal && node.key.ends_with(".xml")) {
      std::vector<YamlNode> lines;
      std::string_view text = node.text;
      while (text.ends_with('\n')) text.remove_suffix(1);
      for (const std::string_view line : split(text, '\n')) {
        lines.push_back({.kind = YamlNode::Kind::kScalar,
                         .line = node.line + 1 + static_cast<int>(lines.size()),
                         .text = std::string(line)});
      }
      write_members(lines, false);
    } else {
      write_text(node.text);
    }
  }

  std::string json_;
  int line_ = 1;
};

}  // namespace

std::string yaml_as_json(std::string_view bytes, const std::string& file) {
  return LinedJson().of(read_yaml_documents(bytes, file));
}

}  // namespace capsched
