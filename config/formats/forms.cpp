#include "config/formats/forms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/formats/other_files.hpp"
#include "config/formats/settings.hpp"
#include "config/formats/text_file.hpp"
#include "config/xml/folder.hpp"
#include "config/xml/xml_encoding.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

using Files = std::shared_ptr<const Configuration>;

bool has_queues(const Configuration& files) { return files.properties.find(kRootQueuesKey) != nullptr; }

Files with_note(const Configuration& files, Diagnostic note) {
  Layers layers = layers_of(files);
  layers.diagnostics.push_back(std::move(note));
  return merge(std::move(layers));
}

/// Wraps the properties in a root element, and moves none of them to another line.
Settings read_fragment(std::string_view bytes, const std::string& file, const FileSource& files) {
  Settings settings{.form = "a run of <property> elements", .is_overlay = true};
  const Result<std::optional<std::string>> decoded = decode_xml(bytes, file);
  std::string text = decode_text(decoded && *decoded ? **decoded : bytes);
  if (const std::string_view start = trim(text); start.starts_with("<?xml")) {
    const auto end = text.begin() + static_cast<std::ptrdiff_t>(text.find('>')) + 1;
    std::replace_if(
        text.begin(), end, [](char c) { return c != '\n' && c != '\r'; }, ' ');
  }
  settings.scheduler =
      read_property_file("<configuration>" + text + "</configuration>", file, files, settings.diagnostics);
  return settings;
}

Settings read_xml(std::string_view bytes, const std::string& file, const FileSource& files) {
  Settings settings{.form = "XML"};
  settings.scheduler = read_property_file(bytes, file, files, settings.diagnostics);
  return settings;
}

std::optional<Settings> read_other_form(std::string_view text, const std::string& file,
                                        const FileSource& files) {
  if (starts_as_json(text)) return read_json_form(JsonDocument(text, file).root(), files);
  return trim(text).starts_with('<') ? std::nullopt : read_key_values(text, file);
}

Files assemble(Settings settings, const std::string& file, const Configuration* base,
               const Environment& environment) {
  const bool is_whole = !settings.is_overlay && std::ranges::count(settings.scheduler.entries, kRootQueuesKey,
                                                                   &PropertyEntry::key) > 0;
  std::string how = fmt::format("read as {}", settings.form);
  std::string fix;
  if (base != nullptr) {
    how += is_whole ? "; it lists its own queues, so --base is not used"
                    : ", and laid over " + base->scheduler_file;
  } else if (settings.implies_stock) {
    how += ", and laid over Hadoop's stock queues: one queue, default, at 100%";
    fix = "EMR's own default file may differ; give a copy of it with --base";
  } else if (settings.scheduler.entries.empty() && !settings.site.entries.empty()) {
    throw InputError(code::kBadInput, {file},
                     "this file has the site's settings, and no capacity-scheduler section",
                     "give the queues with --base CONF");
  }
  Layers layers = lay_over(std::move(settings), is_whole ? nullptr : base, file);
  layers.environment = environment;
  layers.diagnostics.push_back(form_note({file}, std::move(how), std::move(fix)));
  return merge(std::move(layers));
}

/// Hadoop's rejection stands, with the way to get a verdict on what was meant.
Files with_base_hint(const Configuration& files, std::string_view what) {
  return with_note(
      files, form_note({files.scheduler_file}, fmt::format("this is {}, not a whole configuration", what),
                       "to lay it over the file that it is meant for, add --base CONF"));
}

}  // namespace

Diagnostic form_note(SourceLocation where, std::string message, std::string fix) {
  return {Severity::kNote, std::string(code::kInputForm), std::move(message), std::move(fix),
          std::move(where)};
}

Files read_configuration(std::string_view bytes, const std::string& file, const Configuration* base,
                         const Environment& environment) {
  // Nearly every file is what Hadoop reads, and then no more time is spent on it.
  Files as_xml = parse_configuration(bytes, file, environment);
  if (base == nullptr && has_queues(*as_xml)) return as_xml;

  const FileSource& files = *environment.files;
  const std::string text = decode_text(bytes);
  const bool has_keys = !as_xml->properties.root().at("yarn.scheduler.capacity").empty();
  if (const std::optional<Identity> other = has_keys ? std::nullopt : identify(text)) {
    if (other->has_verdict)
      return with_note(*as_xml, form_note({file}, "this is " + other->what, other->advice));
    throw InputError(code::kBadInput, {file}, "this is " + other->what, other->advice);
  }
  if (std::optional<Settings> settings = read_other_form(text, file, files))
    return assemble(std::move(*settings), file, base, environment);
  if (starts_as_json(text)) {
    throw InputError(code::kBadInput, {file}, "this JSON holds no Capacity Scheduler settings",
                     "give EMR classifications with capacity-scheduler among them, a Cloudera Manager "
                     "export, or a reply of "
                     "/ws/v1/cluster/scheduler-conf");
  }
  const bool is_fragment = first_element(text) == "property";
  if (base != nullptr)
    return assemble(is_fragment ? read_fragment(bytes, file, files) : read_xml(bytes, file, files), file,
                    base, environment);
  if (is_fragment) return with_base_hint(*as_xml, "a run of <property> elements");
  return has_keys ? with_base_hint(*as_xml, "XML that lists no queues under root") : as_xml;
}

Files read_folder(const std::string& folder, const Environment& environment) {
  const std::string file = scheduler_file_in(folder);
  const std::string bytes = environment.files->read(file);
  Files files = parse_in_folder(bytes, folder, environment);
  const std::optional<Identity> other = has_queues(*files) ? std::nullopt : identify(decode_text(bytes));
  return other ? with_note(*files, form_note({file}, "this is " + other->what, other->advice)) : files;
}

}  // namespace capsched::formats
