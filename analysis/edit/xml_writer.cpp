#include "analysis/edit/xml_writer.hpp"

#include <fmt/core.h>

#include "analysis/edit/carried_keys.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::edit {

std::string xml_text(std::string_view text, bool ascii_only) {
  std::string made;
  for (std::string_view rest = text; !rest.empty();) {
    const char* start = rest.data();
    const char32_t character = take_character(rest).value_or(0);
    const std::string_view bytes(start, rest.data());
    if ((character < ' ' && character != '\t' && character != '\n' && character != '\r') ||
        character == 0xFFFE || character == 0xFFFF)
      throw InputError(code::kBadInput, {}, fmt::format("{} holds a character that XML cannot", quote(text)),
                       "remove it");
    if (character == '&' || character == '<' || character == '>') {
      made += character == '&' ? "&amp;" : character == '<' ? "&lt;" : "&gt;";
    } else if ((ascii_only && character >= 0x80) || (character != '\\' && printable(bytes) != bytes)) {
      made += fmt::format("&#{};", static_cast<unsigned>(character));
    } else {
      made += bytes;
    }
  }
  return made;
}

std::string properties_xml(const std::vector<const Property*>& properties) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<configuration>\n";
  for (const Property* property : properties) {
    xml += fmt::format("  <property>\n    <name>{}</name>\n    <value>{}</value>\n{}  </property>\n",
                       xml_text(property->key), xml_text(property->value),
                       property->is_final ? "    <final>true</final>\n" : "");
  }
  return xml + "</configuration>\n";
}

std::string scheduler_xml(const Configuration& configuration) {
  return properties_xml(sort_scheduler_file(configuration).carried);
}

}  // namespace capsched::edit
