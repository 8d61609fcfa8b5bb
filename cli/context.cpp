#include "cli/context.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/inputs.hpp"
#include "cli/log.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "engine/start_up/start_up.hpp"

namespace capsched::cli {
namespace {

/// A cluster may name resource types that a rejected configuration failed to declare; the rejection comes
/// first.
std::optional<Cluster> cluster_for(const Options& options, const StartUp& started) {
  if (options.cluster_file.empty() && options.nodes.empty() && options.without.empty()) return std::nullopt;
  try {
    return read_cluster(options, started.tree.settings.types);
  } catch (const InputError& error) {
    if (!has_errors(started.diagnostics) || error.diagnostic().code == code::kCannotOpen) throw;
    return std::nullopt;
  }
}

Context checked(StartUp started, const Options& options, bool release_assumed) {
  log(fmt::format("built {} queues", started.tree.queues.size()));
  if (options.class_path) started.tree.settings.legacy_mode_on_class_path = started.tree.settings.legacy_mode;
  std::optional<Cluster> cluster = cluster_for(options, started);
  Context context =
      check(std::move(started), std::move(cluster), {lint::IgnoreList(options.ignore), release_assumed});
  log(fmt::format("found {} diagnostics", context.diagnostics.size()));
  return context;
}

}  // namespace

Context make_context(StartUp started, const Options& options) {
  return checked(std::move(started), options, false);
}

Context load_context(const Options& options) {
  return checked(start(read_configuration(options), options), options, !options.hadoop);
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
