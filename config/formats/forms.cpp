#include "config/formats/forms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/formats/other_files.hpp"
#include "config/formats/prefixed_keys.hpp"
#include "config/formats/sections.hpp"
#include "config/formats/templates.hpp"
#include "config/formats/text_file.hpp"
#include "config/xml/folder.hpp"
#include "core/diagnostic_list.hpp"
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

/// Wraps a run of properties in a root element, and moves none of them to another line.
std::string with_root_element(std::string text) {
  if (trim(text).starts_with("<?xml")) {
    const auto end = text.begin() + static_cast<std::ptrdiff_t>(text.find('>')) + 1;
    std::replace_if(
        text.begin(), end, [](char c) { return c != '\n' && c != '\r'; }, ' ');
  }
  return "<configuration>" + text + "</configuration>";
}

/// The keys of Hadoop's stock file, but for the scheduler-wide ones, which only repeat the defaults.
PropertyFile stock_queues() {
  PropertyFile stock;
  for (const auto& [key, value] : {std::pair<std::string, std::string>{"queues", "default"},
                                   {"default.capacity", "100"},
                                   {"default.maximum-capacity", "100"},
                                   {"default.user-limit-factor", "1"},
                                   {"default.state", "RUNNING"},
                                   {"default.acl_submit_applications", "*"},
                                   {"default.acl_administer_queue", "*"}})
    add_entry(stock, kStockQueues, {fmt::format("{}root.{}", kKeyPrefix, key), value});
  return stock;
}

/// Lays partial settings over the file that they change.
Files assemble(Settings settings, const std::string& file, const Configuration* base,
               const Environment& environment) {
  const bool is_whole = !settings.is_overlay && std::ranges::count(settings.scheduler.entries, kRootQueuesKey,
                                                                   &PropertyEntry::key) > 0;
  std::string how = fmt::format("read as {}", settings.form);
  std::string fix;
  Layers layers = base != nullptr && !is_whole ? layers_of(*base) : Layers();
  if (base != nullptr) {
    how += is_whole ? "; it lists its own queues, so --base is not used"
                    : ", and laid over " + base->scheduler_file;
  } else if (!settings.stock_of.empty()) {
    layers.scheduler = stock_queues();
    how += ", and laid over Hadoop's stock queues: one queue, default, at 100%";
    fix = fmt::format("{}'s own default file may differ; give a copy of it with --base", settings.stock_of);
  } else if (settings.scheduler.entries.empty() && !settings.site.entries.empty()) {
    throw InputError(code::kBadInput, {file},
                     "this file has the site's settings, and no capacity-scheduler section",
                     "give the queues with --base CONF");
  }
  put_on_top(layers.site, settings.site);
  put_on_top(layers.scheduler, settings.scheduler);
  append(layers.diagnostics, std::move(settings.diagnostics));
  layers.scheduler_file = file;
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

/// Nothing for a file that is meant as Hadoop's XML.
std::optional<Settings> read_other_form(const std::string& text, const std::string& file,
                                        const FileSource& files, YamlAsJson yaml_as_json) {
  const bool is_json = starts_as_json(text);
  if (is_json || (yaml_as_json != nullptr && is_yaml(text))) {
    const JsonDocument document(is_json ? text : yaml_as_json(text, file), file);
    if (std::optional<Settings> settings = read_json_form(document.root(), files)) return settings;
    throw InputError(
        code::kBadInput, {file},
        fmt::format("this {} holds no Capacity Scheduler settings", is_json ? "JSON" : yaml_kind(text)),
        "give one that has keys such as yarn.scheduler.capacity.root.queues; docs/inputs.md lists the forms");
  }
  if (trim(text).starts_with('<')) return std::nullopt;
  if (std::optional<Settings> settings = read_prefixed_lines(text, file)) return settings;
  return read_key_values(text, file);
}

}  // namespace

Diagnostic form_note(SourceLocation where, std::string message, std::string fix) {
  return {Severity::kNote, std::string(code::kInputForm), std::move(message), std::move(fix),
          std::move(where)};
}

Files read_configuration(std::string_view bytes, const std::string& file, const Configuration* base,
                         const Environment& environment, YamlAsJson yaml_as_json) {
  const std::string text = decode_text(bytes);
  refuse_template(text, file);
  // Nearly every file is what Hadoop reads, and then no more time is spent on it.
  Files as_xml = parse_configuration(bytes, file, environment);
  if (base == nullptr && has_queues(*as_xml)) return as_xml;

  const FileSource& files = *environment.files;
  const bool has_keys = !as_xml->properties.root().at("yarn.scheduler.capacity").empty();
  const bool reads_yaml = yaml_as_json != nullptr && is_yaml(text);
  if (const std::optional<Identity> other = has_keys || reads_yaml ? std::nullopt : identify(text)) {
    if (other->has_verdict)
      return with_note(*as_xml, form_note({file}, "this is " + other->what, other->advice));
    throw InputError(code::kBadInput, {file}, "this is " + other->what, other->advice);
  }
  if (std::optional<Settings> settings = read_other_form(text, file, files, yaml_as_json))
    return assemble(std::move(*settings), file, base, environment);
  if (const std::optional<Identity> other = identify_stranger(text, *as_xml))
    throw InputError(code::kBadInput, {file}, "this is " + other->what, other->advice);
  const bool is_fragment = first_element(text) == "property";
  constexpr std::string_view kFragment = "a run of <property> elements";
  if (base != nullptr) {
    Settings settings{.form = is_fragment ? kFragment : "XML", .is_overlay = is_fragment};
    const std::string xml = is_fragment ? with_root_element(decode_any(bytes, file)) : std::string(bytes);
    settings.scheduler = read_property_file(xml, file, files, settings.diagnostics);
    return assemble(std::move(settings), file, base, environment);
  }
  if (is_fragment) return with_base_hint(*as_xml, kFragment);
  return has_keys ? with_base_hint(*as_xml, "XML that lists no queues under root") : as_xml;
}

Files read_folder(const std::string& folder, const Environment& environment) {
  const std::string file = scheduler_file_in(folder);
  const std::string bytes = environment.files->read(file);
  const std::string text = decode_text(bytes);
  refuse_template(text, file);
  Files files = parse_in_folder(bytes, folder, environment);
  const std::optional<Identity> other = has_queues(*files) ? std::nullopt : identify(text);
  return other ? with_note(*files, form_note({file}, "this is " + other->what, other->advice)) : files;
}

}  // namespace capsched::formats
