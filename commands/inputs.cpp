#include "commands/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "config/formats/forms.hpp"
#include "config/formats/other_files.hpp"
#include "config/formats/text_file.hpp"
#include "config/gaps.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "labels/cluster_input.hpp"
#include "labels/rest_replies.hpp"
#include "policy/policy_file.hpp"
#include "rest/live_tree.hpp"
#include "yaml/as_json.hpp"

namespace capsched::commands {
namespace {

using Document = std::shared_ptr<const JsonDocument>;

/// Its Manager owns it.
Document borrowed(const JsonDocument& document) { return {Document(), &document}; }

SharedConfiguration read_settings(const std::string& path, const rest::Fallbacks& fallbacks,
                                  const Inputs& inputs) {
  const FileSource& files = inputs.files();
  const Configuration* base = fallbacks.base;
  if (inputs.session.is_live(path)) {
    if (base != nullptr && has_errors(base->diagnostics)) {
      const Diagnostic& error = first_error(base->diagnostics);
      throw InputError(error.code, error.where, "--base cannot be read: " + error.message, error.fix);
    }
    rest::Manager& manager = inputs.manager_at(path);
    inputs.session.log("reading " + manager.url());
    const std::string_view release =
        inputs.options.hadoop.empty() ? manager.release() : inputs.options.hadoop;
    return rest::live_settings(manager, nearest_release(release).value_or(kNewestHadoop), fallbacks,
                               inputs.read_environment());
  }
  inputs.session.log("reading " + path);
  if (files.is_folder(path)) return formats::read_folder(path, inputs.read_environment());
  refuse_bare_address(path, files);
  return formats::read_configuration(files.read(path), display_name(path), base, inputs.read_environment(),
                                     yaml_as_json);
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
    document = std::make_shared<JsonDocument>(bytes, display_name(path), JsonDocument::Syntax::kLenient);
  } catch (const InputError&) {
    refuse_if_known();
    throw;
  }
  const std::vector<JsonValue> found = document->root().members();
  if (std::ranges::find_first_of(found, fields, {}, &JsonValue::key) == found.end()) refuse_if_known();
  return document;
}

Inputs offline_inputs_of(const Options& options, Session& session) {
  Inputs inputs{options, session};
  std::string& release = inputs.options.hadoop;
  if (!release.empty()) {
    std::ignore = read_release(release, "--hadoop");
  } else if (!options.usual_hadoop.empty()) {
    std::ignore = read_release(release = options.usual_hadoop, "CAPSCHED_HADOOP");
  } else {
    release = inputs.read_policy().hadoop;
  }
  return inputs;
}

Inputs inputs_of(const Options& options, Session& session, const std::string& other) {
  Inputs inputs = offline_inputs_of(options, session);
  std::string& release = inputs.options.hadoop;
  for (const std::string& conf : {other, options.conf}) {
    if (!session.is_live(conf)) continue;
    const bool is_url = rest::is_url(conf);
    if (is_url ? options.hadoop.empty() : release.empty()) release = inputs.manager_at(conf).release();
    if (is_url && options.cluster_file.empty() && options.nodes.empty()) inputs.options.cluster_file = conf;
  }
  return inputs;
}

Inputs Inputs::for_conf(const std::string& conf) const {
  Inputs other = *this;
  other.options.conf = conf;
  return other;
}

Checked Inputs::load() const { return check(start(read_configuration()), options.hadoop.empty()); }

SharedConfiguration Inputs::read_configuration(const Configuration* guess) const {
  require_conf();
  const auto base = options.base.empty() ? nullptr : read_settings(options.base, {}, *this);
  auto files = read_settings(options.conf, {base.get(), guess}, *this);
  session.log(fmt::format("read {} properties", files->properties.history().size()));
  return files;
}

StartUp Inputs::start(SharedConfiguration files) const {
  if (!session.is_live(options.conf)) return start_up(std::move(files), options.version());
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
  const std::optional<Diagnostic> caveat = caveat_on_release(options.hadoop);
  if (caveat && !lint::IgnoreList(options.ignore).covers(caveat->code, "")) diagnostics.push_back(*caveat);
  const bool warned = std::ranges::count(diagnostics, Severity::kWarning, &Diagnostic::severity) > 0;
  const bool passed = !has_errors(diagnostics) && !(options.strict && warned);
  return {options.version(), std::move(diagnostics), passed};
}

policy::Policy Inputs::read_policy() const {
  const std::string& path = options.policy_file;
  if (path.empty()) return {};
  if (path == "-" && options.conf == "-")
    refuse_request("CONF and --policy cannot both be standard input", "name a file for one of them");
  return policy::read_policy(session.peek(path), display_name(path));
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
