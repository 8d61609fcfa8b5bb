#include "rest/saved_reply.hpp"

#include <tinyxml2.h>

#include <algorithm>
#include <map>
#include <vector>

#include "config/formats/text_file.hpp"
#include "config/hadoop_version.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {
namespace {

/// As Hadoop writes the same reply in JSON: an element that repeats is a list, and an empty one is null.
void write_element(JsonWriter& json, const tinyxml2::XMLElement& element) {
  if (element.FirstChildElement() == nullptr) {
    element.GetText() != nullptr ? json.value(std::string_view(element.GetText())) : json.null();
    return;
  }
  std::map<std::string_view, std::vector<const tinyxml2::XMLElement*>> fields;
  for (const auto* child = element.FirstChildElement(); child != nullptr; child = child->NextSiblingElement())
    fields[child->Name()].push_back(child);
  json.begin_object();
  if (const char* type = element.Attribute("xsi:type")) json.field("type", std::string_view(type));
  for (const auto& [name, items] : fields) {
    json.key(name);
    if (items.size() > 1) json.begin_array();
    for (const tinyxml2::XMLElement* item : items) write_element(json, *item);
    if (items.size() > 1) json.end_array();
  }
  json.end_object();
}

std::string xml_as_json(const std::string& text, const std::string& file) {
  tinyxml2::XMLDocument document;
  if (document.Parse(text.data(), text.size()) != tinyxml2::XML_SUCCESS ||
      document.RootElement() == nullptr) {
    throw InputError(code::kBadInput, {file, document.ErrorLineNum()},
                     "this reply of /ws/v1/cluster/scheduler is cut off, or is not well-formed",
                     "save it again");
  }
  std::string made;
  JsonWriter json(made);
  write_element(json.begin_object().key("scheduler"), *document.RootElement());
  json.end_object();
  return made;
}

}  // namespace

std::optional<std::string> scheduler_reply_in(std::string_view bytes, const std::string& file) {
  constexpr std::size_t kHead = 1'024;
  const std::string head = formats::decode_text(bytes.substr(0, kHead));
  if (formats::first_element(head) == "scheduler") return xml_as_json(formats::decode_any(bytes, file), file);
  const std::string_view start = after_comments(head);
  if (start.starts_with('{') && after_comments(start.substr(1)).starts_with("\"scheduler\""))
    return formats::decode_text(bytes);
  return std::nullopt;
}

std::string_view likely_release(const JsonValue& root_queue) {
  const std::vector<LiveQueue> queues = live_queues(root_queue);
  const auto any_has = [&queues](std::string_view field) {
    return std::ranges::any_of(queues, [field](const LiveQueue& queue) {
      const std::optional<JsonValue> partition = queue.partition("");
      return queue.json.find(field) || (partition && partition->find(field));
    });
  };
  if (any_has("weight") || any_has("creationMethod")) return name_of(kNewestHadoop);
  if (any_has("queuePath")) return "3.3";
  return any_has("effectiveMinResource") ? name_of(kOldestHadoop) : "2.x";
}

}  // namespace capsched::rest
