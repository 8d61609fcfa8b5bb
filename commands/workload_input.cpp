#include "commands/workload_input.hpp"

#include <algorithm>

#include "commands/logged_workload.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "simulator/inference/inferred_files.hpp"
#include "simulator/logs/workload_source.hpp"
#include "simulator/workload_file.hpp"

namespace capsched::commands {

WorkloadInput::WorkloadInput(const RunRequest& request, Inputs inputs)
    : request_(request), inputs_(std::move(inputs)) {
  // A slip in an option should not wait for a long log.
  std::ignore = read_until(request.until);
  std::ignore = request.load.scales();
  std::ignore = read_renames(request.renamed);
  const Options& options = inputs_.options;
  if (options.conf == "-" && std::ranges::count(request.workload, "-") > 0)
    refuse_request("CONF and --workload cannot both be standard input", "name a file for one of them");
  if (request.workload.empty() || !options.cluster_file.empty() || !options.nodes.empty()) return;
  // They go through the text of a cluster file, as those of "capsched workload" do.
  inputs_.other_nodes = [this](const ResourceTypes& types) -> std::shared_ptr<const JsonDocument> {
    read();
    if (!history_) return nullptr;
    return std::make_shared<JsonDocument>(sim::cluster_text(nodes_of(*history_, types, request_.load), types),
                                          "(the log's nodes)");
  };
}

void WorkloadInput::read() {
  if (history_ || document_) return;
  const std::vector<std::string>& paths = request_.workload;
  if (std::ranges::any_of(paths, rest::is_url)) {
    if (paths.size() > 1) refuse_request("--workload takes one URL, and nothing with it");
    document_ = inputs_.applications_at(paths.front());
    return;
  }
  refuse_bare_address(paths.front(), inputs_.files());
  sim::WorkloadSource source = sim::read_workload_source(paths, inputs_.files());
  if (auto* history = std::get_if<sim::ClusterHistory>(&source)) {
    inputs_.session.log("read " + count_of(history->lines, "line"));
    history_ = std::move(*history);
  } else if (const auto* bytes = std::get_if<std::string>(&source)) {
    inputs_.session.replace_source(paths.front(), *bytes);
    document_ = read_json(*bytes, paths.front(), "a workload", {"apps"});
  } else {
    document_ = std::get<std::shared_ptr<const JsonDocument>>(source);
  }
}

sim::Workload WorkloadInput::read_document(Checked& checked) const {
  sim::Workload workload = sim::read_workload(*document_, checked.tree.settings, require_cluster(checked));
  sim::load_reloads(workload, checked.tree.configuration->environment);
  if (!request_.load.has_window()) return workload;
  const std::optional<Millis> start = workload.start;
  const Millis last =
      workload.apps.empty() ? 0 : std::ranges::max(workload.apps, {}, &sim::Application::submit).submit;
  const std::int64_t carried = sim::cut_to(request_.load.window(start), workload);
  request_.load.require_apps(workload, start, last);
  append(checked.diagnostics, sim::carried_note(carried, workload));
  return workload;
}

Load WorkloadInput::load_for(Checked& checked) {
  read();
  Load load;
  if (history_) {
    LoggedWorkload logged = logged_workload(*history_, checked.tree.settings.types, request_.load,
                                            inputs_.other_nodes != nullptr);
    load = {std::move(logged.inference.workload), std::move(logged.summary),
            std::move(logged.inference.logged)};
    append(checked.diagnostics, logged.diagnostics);
  } else {
    load.workload = read_document(checked);
  }
  append(checked.diagnostics, sim::follow_moved_queues(checked.tree, read_renames(request_.renamed),
                                                       first_queues_, load.workload));
  const std::vector<sim::Scale> scales = request_.load.scales();
  const bool has_placed = std::ranges::any_of(load.workload.apps, &sim::Application::placed);
  if (first_queues_.empty() && (has_placed || !scales.empty()))
    first_queues_ = sim::landing_queues(checked.tree, load.workload);
  if (scales.empty()) return load;
  if (history_) load.unscaled = load.workload;
  sim::scale_load(scales, first_queues_, load.workload);
  return load;
}

void WorkloadInput::forget() {
  history_.reset();
  document_.reset();
}

}  // namespace capsched::commands
