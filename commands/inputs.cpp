#include "commands/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/formats/forms.hpp"
#include "config/formats/other_files.hpp"
#include "config/formats/text_file.hpp"
#include "config/gaps.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "labels/cluster_input.hpp"
#include "labels/rest_replies.hpp"
#include "rest/live_tree.hpp"

namespace capsched::commands {
namespace {

using Document = std::shared_ptr<const JsonDocument>;

/// Its Manager owns it.
Document borrowed(const JsonDocument& document) { return {Document(), &document}; }

SharedConfiguration read_settings(const std::string& path, const rest::Fallbacks& fallbacks,
                                  const Inputs& inputs) {
  const FileSource& files = inputs.files();
  const Configuration* base = fallbacks.base;
  if (rest::is_url(path)) {
    if (base != nullptr && has_errors(base->diagnostics)) {
      const Diagnostic& error = first_error(base->diagnostics);
      throw InputError(error.code, error.where, "--base cannot be read: " + error.message, error.fix);
    }
    rest::Manager& manager = inputs.manager_at(path);
    inputs.session.log("reading " + manager.url());
    return rest::live_settings(manager, inputs.options.hadoop.value_or(manager.version()), fallbacks,
                               inputs.read_environment());
  }
  inputs.session.log("reading " + path);
  if (files.is_folder(path)) return formats::read_folder(path, inputs.read_environment());
  refuse_bare_address(path, files);
  return formats::read_configuration(files.read(path), display_name(path), base, inputs.read_environment());
}

Document read_json_file(const std::string& path, std::string_view wanted,
                        std::initializer_list<std::string_view> fields, const FileSource& files) {
  refuse_bare_address(path, files);
  return read_json(files.read(path), path, wanted, fields);
}

/// A cluster may name resource types that a rejected configuration failed to declare; the rejection comes
/// first.
std::optional<Cluster> cluster_for(const StartUp& started, const Inputs& inputs) {
  const Options& options = inputs.options;
  const ResourceTypes& types = started.tree.settings.types;
  try {
    const Document other =
        inputs.other_nodes && !has_errors(started.diagnostics) ? inputs.other_nodes(types) : nullptr;
    if (!other && options.cluster_file.empty() && options.nodes.empty() && options.without.empty())
      return std::nullopt;
    return inputs.read_cluster(types, other);
  } catch (const InputError& error) {
    if (!has_errors(started.diagnostics) || error.diagnostic().code == code::kCannotOpen) throw;
    return std::nullopt;
  }
}

}  // namespace

void refuse_bare_address(const std::string& path, const FileSource& files) {
  const std::size_t colon = path.rfind(':');
  if (colon == std::string::npos || colon + 1 == path.size() ||
      path.find_first_not_of("0123456789", colon + 1) != std::string::npos || files.exists(path))
    return;
  throw InputError(code::kCannotOpen, {path}, "there is no such file",
                   path.find(':') == colon ? "for a ResourceManager, write http://" + path
                                           : "a ResourceManager's address starts with http:// or https://");
}

Document read_json(const std::string& bytes, const std::string& path, std::string_view wanted,
                   std::initializer_list<std::string_view> fields) {
  const auto refuse_if_known = [&] {
    const std::string text = formats::decode_text(bytes);
    const std::string_view root = formats::first_element(text);
    if (std::ranges::count(fields, root) > 0)
      refuse_request(fmt::format("this is XML, and {} is JSON", wanted),
                     "save the reply with curl -H 'Accept: application/json'", {display_name(path), 1});
    if (const std::optional<formats::Identity> other = formats::identify(text))
      refuse_request(fmt::format("this is {}, and {} is needed here", other->what, wanted), other->advice,
                     {display_name(path)});
  };
  Document document;
  try {
    document = std::make_shared<JsonDocument>(bytes, display_name(path), JsonDocument::Numbers::kHadoops);
  } catch (const InputError&) {
    refuse_if_known();
    throw;
  }
  const std::vector<JsonValue> found = document->root().members();
  if (std::ranges::find_first_of(found, fields, {}, &JsonValue::key) == found.end()) refuse_if_known();
  return document;
}

Inputs inputs_of(const Options& options, Session& session) {
  return Inputs{options, session}.with_defaults_of(options.conf);
}

Inputs Inputs::with_defaults_of(const std::string& conf) const {
  Inputs filled = *this;
  if (!rest::is_url(conf)) return filled;
  if (!options.hadoop) filled.options.hadoop = manager_at(conf).version();
  if (options.cluster_file.empty() && options.nodes.empty()) filled.options.cluster_file = conf;
  return filled;
}

Inputs Inputs::for_conf(const std::string& conf) const {
  Inputs other = *this;
  other.options.conf = conf;
  return other;
}

Checked Inputs::load() const { return check(start(read_configuration()), !options.hadoop); }

SharedConfiguration Inputs::read_configuration(const Configuration* guess) const {
  require_conf();
  const auto base = options.base.empty() ? nullptr : read_settings(options.base, {}, *this);
  auto files = read_settings(options.conf, {base.get(), guess}, *this);
  session.log(fmt::format("read {} properties", files->properties.history().size()));
  return files;
}

StartUp Inputs::start(SharedConfiguration files) const {
  if (!rest::is_url(options.conf)) return start_up(std::move(files), options.version());
  return rest::live_start_up(manager_at(options.conf), std::move(files), options.version());
}

Checked Inputs::check(StartUp started, bool release_assumed) const {
  session.log(fmt::format("built {} queues", started.tree.queues.size()));
  if (options.class_path) started.tree.settings.legacy_mode_on_class_path = started.tree.settings.legacy_mode;
  std::optional<Cluster> cluster = cluster_for(started, *this);
  Checked checked = capsched::check(std::move(started), std::move(cluster),
                                    {lint::IgnoreList(options.ignore), release_assumed});
  session.log(fmt::format("found {} diagnostics", checked.diagnostics.size()));
  return checked;
}

void Inputs::settle(Diagnostics& diagnostics) const {
  lint::IgnoreList(options.ignore).remove_from(diagnostics);
  sort_for_reading(diagnostics);
}

Verdict Inputs::verdict_on(Diagnostics diagnostics) const {
  const bool warned = std::ranges::count(diagnostics, Severity::kWarning, &Diagnostic::severity) > 0;
  const bool passed = !has_errors(diagnostics) && !(options.strict && warned);
  return {options.version(), std::move(diagnostics), passed};
}

Environment Inputs::read_environment() const {
  Environment environment{.files = session.io().files};
  for (const std::string& assignment : options.environment) {
    const std::size_t equals = assignment.find('=');
    if (equals == 0 || equals == std::string::npos)
      refuse_request(fmt::format("--env {} is not NAME=VALUE", quote(assignment)));
    environment.variables[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  return environment;
}

Cluster Inputs::read_cluster(const ResourceTypes& types, Document nodes) const {
  const std::string& source = options.cluster_file;
  Document labels;
  if (rest::is_url(source)) {
    nodes = borrowed(manager_at(source).get("/ws/v1/cluster/nodes"));
    labels = borrowed(manager_at(source).get("/ws/v1/cluster/get-node-labels"));
  } else if (!source.empty()) {
    nodes = read_json_file(source, "a cluster file or a reply of /ws/v1/cluster/nodes", {"nodes"}, files());
  }
  if (!options.labels_file.empty())
    labels = read_json_file(options.labels_file, "a reply of /ws/v1/cluster/get-node-labels",
                            {"nodeLabelsInfo", "nodeLabelInfo"}, files());
  Cluster cluster = make_cluster(nodes.get(), options.nodes, options.without, types);
  if (labels) read_labels_reply(labels->root(), cluster);
  return cluster;
}

Document Inputs::applications_at(const std::string& url) const {
  return borrowed(manager_at(url).applications());
}

void Inputs::require_conf() const {
  if (!options.conf.empty()) return;
  refuse_request("no configuration was given, and HADOOP_CONF_DIR is not set",
                 "name a Hadoop configuration folder, a capacity-scheduler.xml or a ResourceManager's URL");
}

void require_scheduler_keys(const Configuration& files, std::string_view action) {
  const Diagnostic* gap = find_gap(files, code::kLiveKeysUnknown);
  if (gap == nullptr) return;
  throw InputError(gap->code, gap->where,
                   fmt::format("cannot {}: the ResourceManager does not publish its placement rules "
                               "(queue-mappings) and other keys of capacity-scheduler.xml",
                               action),
                   gap->fix);
}

}  // namespace capsched::commands
