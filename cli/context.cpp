#include "cli/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cli/log.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "engine/capacity_warnings.hpp"
#include "engine/placement/lint.hpp"
#include "engine/release_differences.hpp"
#include "labels/cluster_input.hpp"
#include "lint/lint.hpp"

namespace capsched::cli {
namespace {

std::string configuration_path(const Options& options) {
  if (!options.conf.empty()) return options.conf;
  const char* folder = std::getenv("HADOOP_CONF_DIR");
  if (folder != nullptr && *folder != '\0') return folder;
  throw InputError(code::kBadInput, {}, "no configuration was given, and HADOOP_CONF_DIR is not set",
                   "name a Hadoop configuration folder or a capacity-scheduler.xml");
}

Environment parse_environment(const Options& options) {
  Environment environment;
  for (const std::string& assignment : options.environment) {
    const std::size_t equals = assignment.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InputError(code::kBadInput, {}, fmt::format("--env {} is not NAME=VALUE", quote(assignment)));
    }
    environment[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  return environment;
}

/// A cluster may name resource types that a rejected configuration failed to declare; the rejection comes
/// first.
std::optional<Cluster> read_cluster(const Options& options, const Context& context) {
  if (options.cluster_file.empty() && options.nodes.empty() && options.without.empty()) return std::nullopt;
  try {
    return load_cluster(options.cluster_file, options.nodes, options.without, context.tree.settings.types);
  } catch (const InputError& error) {
    if (context.accepted() || error.diagnostic().code == code::kCannotOpen) throw;
    return std::nullopt;
  }
}

void resolve_and_warn(Context& context) {
  Diagnostics& diagnostics = context.diagnostics;
  if (context.cluster) {
    context.resolution = resolve(context.tree, label_totals(*context.cluster));
    append(diagnostics, capacity_warnings(context.tree, *context.resolution));
    append(diagnostics, describe_left_out(*context.cluster, context.tree.settings.types));
  } else {
    append(diagnostics, capacity_warnings(context.tree, context.shares.emplace(context.tree)));
  }
}

void add_lint(Context& context, const Options& options) {
  lint::Subject subject{context.tree};
  if (context.cluster) subject.cluster = &*context.cluster;
  if (context.shares) subject.shares = &*context.shares;
  if (context.resolution || context.shares) subject.figures = &context.figures();
  if (context.accepted()) append(context.diagnostics, lint_placement(context.tree));
  if (context.accepted())
    append(context.diagnostics,
           check_own_keys(context.tree, context.resolution ? &*context.resolution : nullptr));
  lint::add_findings(subject, lint::IgnoreList(options.ignore), context.diagnostics);
}

}  // namespace

std::shared_ptr<const Configuration> read_configuration(const Options& options) {
  const std::string path = configuration_path(options);
  log("reading " + path);
  std::shared_ptr<const Configuration> configuration = load_configuration(path, parse_environment(options));
  log(fmt::format("read {} properties", configuration->properties.history().size()));
  return configuration;
}

Context make_context(StartUp started, const Options& options) {
  log(fmt::format("built {} queues", started.tree.queues.size()));
  Context context{.tree = std::move(started.tree), .diagnostics = std::move(started.diagnostics)};
  if (options.class_path) context.tree.settings.legacy_mode_on_class_path = context.tree.settings.legacy_mode;
  context.cluster = read_cluster(options, context);
  if (started.resolvable) resolve_and_warn(context);
  add_lint(context, options);
  log(fmt::format("found {} diagnostics", context.diagnostics.size()));
  settle(context.diagnostics, options);
  return context;
}

Context load_context(const Options& options) {
  StartUp started = start_up(read_configuration(options), options.version());
  if (!options.hadoop) append(started.diagnostics, release_differences(started));
  return make_context(std::move(started), options);
}

void settle(Diagnostics& diagnostics, const Options& options) {
  lint::IgnoreList(options.ignore).remove_from(diagnostics);
  sort_for_reading(diagnostics);
}

int exit_status(const Diagnostics& diagnostics, const Options& options) {
  const bool warned = std::ranges::count(diagnostics, Severity::kWarning, &Diagnostic::severity) > 0;
  return has_errors(diagnostics) || (options.strict && warned) ? kExitRejected : kExitAccepted;
}

}  // namespace capsched::cli
