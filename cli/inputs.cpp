#include "cli/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "cli/log.hpp"
#include "cli/source_lines.hpp"
#include "config/formats/forms.hpp"
#include "config/formats/other_files.hpp"
#include "config/formats/text_file.hpp"
#include "config/gaps.hpp"
#include "core/diagnostic_list.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/start_up/start_up.hpp"
#include "labels/cluster_input.hpp"
#include "labels/rest_replies.hpp"
#include "plan/durations.hpp"
#include "rest/curl_client.hpp"
#include "rest/live_tree.hpp"

namespace capsched::cli {
namespace {

using Document = std::shared_ptr<const JsonDocument>;

/// Its Manager owns it.
Document borrowed(const JsonDocument& document) { return {Document(), &document}; }

void refuse_bare_address(const std::string& path) {
  const std::size_t colon = path.rfind(':');
  std::error_code ignored;
  if (colon == std::string::npos || colon + 1 == path.size() ||
      path.find_first_not_of("0123456789", colon + 1) != std::string::npos ||
      std::filesystem::exists(path, ignored))
    return;
  throw InputError(code::kCannotOpen, {path}, "there is no such file",
                   path.find(':') == colon ? "for a ResourceManager, write http://" + path
                                           : "a ResourceManager's address starts with http:// or https://");
}

std::shared_ptr<const Configuration> read_settings(const std::string& path, const rest::Fallbacks& fallbacks,
                                                   const Options& options) {
  const Configuration* base = fallbacks.base;
  if (rest::is_url(path)) {
    if (base != nullptr && has_errors(base->diagnostics)) {
      const Diagnostic& error = first_error(base->diagnostics);
      throw InputError(error.code, error.where, "--base cannot be read: " + error.message, error.fix);
    }
    rest::Manager& manager = manager_at(path, options);
    log("reading " + manager.url());
    return rest::live_settings(manager, options.hadoop.value_or(manager.version()), fallbacks,
                               read_environment(options));
  }
  log("reading " + path);
  if (local_files()->is_folder(path)) return formats::read_folder(path, read_environment(options));
  refuse_bare_address(path);
  return formats::read_configuration(read_source(path), display_name(path), base, read_environment(options));
}

/// `fields` are those of which the wanted JSON has one. Anything else that we know is refused by its name.
Document read_json_file(const std::string& path, std::string_view wanted,
                        std::initializer_list<std::string_view> fields) {
  refuse_bare_address(path);
  const std::string bytes = read_source(path);
  const auto refuse_if_known = [&] {
    const std::string text = formats::decode_text(bytes);
    const std::string_view root = formats::first_element(text);
    if (std::ranges::count(fields, root) > 0)
      throw InputError(code::kBadInput, {display_name(path), 1},
                       fmt::format("this is XML, and {} is JSON", wanted),
                       "save the reply with curl -H 'Accept: application/json'");
    if (const std::optional<formats::Identity> other = formats::identify(text))
      throw InputError(code::kBadInput, {display_name(path)},
                       fmt::format("this is {}, and {} is needed here", other->what, wanted), other->advice);
  };
  Document document;
  try {
    document = std::make_shared<JsonDocument>(bytes, display_name(path), JsonDocument::Numbers::kHadoops);
  } catch (const InputError&) {
    refuse_if_known();
    throw;
  }
  const auto is_wanted = [fields](const JsonValue& field) {
    return std::ranges::count(fields, field.key()) > 0;
  };
  if (std::ranges::none_of(document->root().members(), is_wanted)) refuse_if_known();
  return document;
}

}  // namespace

rest::Manager& manager_at(const std::string& url, const Options& options) {
  static std::map<std::string, rest::Manager> managers;
  const Result<Millis> timeout = parse_duration(options.timeout);
  if (!timeout)
    throw InputError(code::kBadInput, {}, "--timeout " + timeout.error().message, timeout.error().fix);
  constexpr Millis kDay = 86'400'000;
  return managers
      .try_emplace(url, url, rest::HttpOptions{std::clamp<Millis>(*timeout, 1, kDay), options.ca_file},
                   rest::connect_with_curl)
      .first->second;
}

Options with_live_defaults(Options options, const std::string& conf) {
  if (!rest::is_url(conf)) return options;
  if (!options.hadoop) options.hadoop = manager_at(conf, options).version();
  if (options.cluster_file.empty() && options.nodes.empty()) options.cluster_file = conf;
  return options;
}

std::string configuration_path(const Options& options) {
  if (!options.conf.empty()) return options.conf;
  const char* folder = std::getenv("HADOOP_CONF_DIR");
  if (folder != nullptr && *folder != '\0') return folder;
  throw InputError(code::kBadInput, {}, "no configuration was given, and HADOOP_CONF_DIR is not set",
                   "name a Hadoop configuration folder, a capacity-scheduler.xml or a ResourceManager's URL");
}

Environment read_environment(const Options& options) {
  Environment environment;
  for (const std::string& assignment : options.environment) {
    const std::size_t equals = assignment.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InputError(code::kBadInput, {}, fmt::format("--env {} is not NAME=VALUE", quote(assignment)));
    }
    environment.variables[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  return environment;
}

std::shared_ptr<const Configuration> read_configuration(const Options& options, const Configuration* guess) {
  const std::string path = configuration_path(options);
  const auto base = options.base.empty() ? nullptr : read_settings(options.base, {}, options);
  auto files = read_settings(path, {base.get(), guess}, options);
  log(fmt::format("read {} properties", files->properties.history().size()));
  return files;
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

StartUp start(std::shared_ptr<const Configuration> files, const Options& options) {
  if (!rest::is_url(options.conf)) return start_up(std::move(files), options.version());
  return rest::live_start_up(manager_at(options.conf, options), std::move(files), options.version());
}

Cluster read_cluster(const Options& options, const ResourceTypes& types) {
  const std::string& source = options.cluster_file;
  Document nodes;
  Document labels;
  if (rest::is_url(source)) {
    nodes = borrowed(manager_at(source, options).get("/ws/v1/cluster/nodes"));
    labels = borrowed(manager_at(source, options).get("/ws/v1/cluster/get-node-labels"));
  } else if (!source.empty()) {
    nodes = read_json_file(source, "a cluster file or a reply of /ws/v1/cluster/nodes", {"nodes"});
  }
  if (!options.labels_file.empty())
    labels = read_json_file(options.labels_file, "a reply of /ws/v1/cluster/get-node-labels",
                            {"nodeLabelsInfo", "nodeLabelInfo"});
  Cluster cluster = make_cluster(nodes.get(), options.nodes, options.without, types);
  if (labels) read_labels_reply(labels->root(), cluster);
  return cluster;
}

Document read_workload_document(const std::string& source, const Options& options) {
  if (rest::is_url(source)) return borrowed(manager_at(source, options).applications());
  return read_json_file(source, "a workload", {"apps"});
}

}  // namespace capsched::cli
