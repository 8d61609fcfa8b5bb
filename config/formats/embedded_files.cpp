// Whole XML files under their names, as a ConfigMap holds those that are mounted into a pod.
#include <algorithm>

#include "config/formats/sections.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

void find_embedded(const JsonValue& value, std::vector<JsonValue>& found) {
  for (const JsonValue& member : value.members()) {
    const std::string_view name = member.key();
    const bool is_file = name.ends_with(".xml") && is_section_name(name.substr(0, name.size() - 4));
    is_file&& member.type() != JsonType::kObject ? found.push_back(member) : find_embedded(member, found);
  }
}

}  // namespace

PropertyFile read_embedded_xml(const JsonValue& xml, const std::string& file, const FileSource& files,
                               Diagnostics& diagnostics) {
  const std::vector<JsonValue> lines = xml.as_list();
  std::string text;
  for (const JsonValue& line : lines) text.append(line.text()).append("\n");
  const auto blank_lines = std::count(text.c_str(), trim(text).data(), '\n');
  Diagnostics found;
  PropertyFile read = read_property_file(trim(text), file, files, found);
  const auto line_of = [&](int line) {
    const auto last = std::ssize(lines) - 1;
    return last < 0 ? xml.line() : lines[std::clamp<std::ptrdiff_t>(line - 1 + blank_lines, 0, last)].line();
  };
  for (PropertyEntry& entry : read.entries) {
    if (entry.file == 0) entry.line = line_of(entry.line);
  }
  for (Diagnostic& diagnostic : found) {
    if (diagnostic.where.file == file) diagnostic.where.line = line_of(diagnostic.where.line);
    diagnostics.push_back(std::move(diagnostic));
  }
  return read;
}

std::optional<Settings> read_embedded_files(const JsonValue& root, const std::string& file,
                                            const FileSource& files) {
  std::vector<JsonValue> found;
  find_embedded(root, found);
  Settings settings{.form = "XML files in a ConfigMap"};
  Sections sections;
  for (const JsonValue& xml : found) {
    const std::string_view name = section_named(xml.key().substr(0, xml.key().size() - 4));
    PropertyFile read = read_embedded_xml(xml, file, files, settings.diagnostics);
    if (sections.contains(name) && !agree({{name, sections[name]}}, {{name, read}}))
      xml.fail("is a second, different file of that name", "keep only the ResourceManager's");
    sections[name] = std::move(read);
  }
  if (!sections.contains(kSchedulerSection) && !has_scheduling_keys(sections)) return std::nullopt;
  take_sections(settings, sections);
  return settings;
}

}  // namespace capsched::formats
