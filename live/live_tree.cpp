#include "live/live_tree.hpp"

#include <fmt/core.h>

#include <limits>
#include <map>

#include "config/layers.hpp"
#include "core/text.hpp"
#include "engine/capacity_checks.hpp"
#include "engine/placement/creation.hpp"
#include "engine/refresh/refresh.hpp"
#include "forms/settings.hpp"
#include "live/codes.hpp"
#include "live/figures.hpp"
#include "live/rebuild.hpp"

namespace capsched::live {
namespace {

/// /conf has the site's files as they were at the start, but neither the queues nor resource-types.xml.
PropertyFile site_of(const JsonDocument* conf, const PropertyFile& guess) {
  if (conf == nullptr) return guess;
  PropertyFile site;
  const std::string place = conf->root().where().file;
  for (const PropertyEntry& entry : guess.entries) {
    if (guess.files[entry.file].ends_with("resource-types.xml"))
      add_entry(site, place, {entry.key, entry.value});
  }
  for (const JsonValue& property : conf->root().required("properties").items()) {
    const std::optional<JsonValue> value = property.optional("value");
    const std::optional<JsonValue> source = property.optional("resource");
    if (!value || value->text().empty() || (source && source->text().ends_with("-default.xml"))) continue;
    const std::string key(property.required("key").text());
    std::erase_if(site.entries, [&key](const PropertyEntry& entry) { return entry.key == key; });
    add_entry(site, place, {key, std::string(value->text())});
  }
  return site;
}

/// A reply is one line, so its line numbers would say nothing.
std::optional<PropertyFile> stored_keys(Manager& manager) {
  const JsonDocument* reply = manager.find("/ws/v1/cluster/scheduler-conf");
  std::optional<forms::Settings> settings =
      reply != nullptr ? forms::read_json_form(reply->root()) : std::nullopt;
  if (!settings) return std::nullopt;
  for (PropertyEntry& entry : settings->scheduler.entries) entry.line = 0;
  return std::move(settings->scheduler);
}

Diagnostic freshness_note(Manager& manager, bool is_stored, bool has_site, const Configuration* guess) {
  std::string message = fmt::format("Hadoop {}. The queues' settings are current, ", manager.release());
  message += is_stored ? "from its mutable store"
                       : "worked out from /ws/v1/cluster/scheduler; those that it does not report, such as "
                         "placement rules and user weights, are taken " +
                             (guess != nullptr ? "from " + guess->scheduler_file : "as unset");
  message += has_site
                 ? ". The site's settings are those of its last start, from /conf"
                 : ". It refuses /conf, so the site's settings, such as the minimum allocation, are assumed";
  return {Severity::kNote,
          std::string(code::kLiveSettings),
          std::move(message),
          is_stored || guess != nullptr ? ""
                                        : "for the rest, give a copy of its configuration folder with --base",
          {manager.url()}};
}

Diagnostic difference_warning(const std::vector<Difference>& found, const QueueTree& tree) {
  const Difference& first = found.front();
  const auto words = [&](const Resources& figures) {
    if (first.figure == Figure::kApplications) return with_commas(figures[0]);
    std::size_t type = 0;
    while (first.theirs[type] == first.ours[type]) ++type;
    return tree.settings.types.describe_exactly(type, figures[type]);
  };
  const std::string_view figure = first.figure == Figure::kMinimum   ? "guarantee"
                                  : first.figure == Figure::kMaximum ? "maximum"
                                                                     : "application limit";
  return {Severity::kWarning,
          std::string(code::kLiveFiguresDiffer),
          fmt::format(
              "the ResourceManager has {} as the {} of {}{}, where its settings give {}; it differs in {}",
              words(first.theirs), figure, first.queue->path, on_label(first.label), words(first.ours),
              count_of(std::ssize(found), "figure")),
          "nodes may have just come or gone, so try again; or it keeps a figure from before a refresh, until "
          "it restarts",
          {tree.configuration->scheduler_file},
          first.queue->path};
}

}  // namespace

std::shared_ptr<const Configuration> live_settings(Manager& manager, HadoopVersion version,
                                                   const Configuration* guess,
                                                   const Environment& environment) {
  const std::vector<LiveQueue> queues = live_queues(manager.scheduler());
  const JsonDocument* conf = manager.find("/conf");
  std::optional<PropertyFile> stored = stored_keys(manager);
  Layers layers = guess != nullptr ? layers_of(*guess) : Layers{.site = {PropertyFile()}};
  layers.site = {site_of(conf, layers.site.front())};
  layers.scheduler_file =
      manager.url() + (stored ? "/ws/v1/cluster/scheduler-conf" : "/ws/v1/cluster/scheduler");
  layers.environment = environment;
  layers.diagnostics = {freshness_note(manager, stored.has_value(), conf != nullptr, guess)};
  correct_site(layers, queues.front(), version);
  if (!stored) return merge(rebuild(layers, queues, version));
  layers.scheduler = {std::move(*stored)};
  return merge(std::move(layers));
}

StartUp live_start_up(Manager& manager, std::shared_ptr<const Configuration> settings,
                      HadoopVersion version) {
  StartUp started = start_up(std::move(settings), version);
  if (has_errors(started.diagnostics)) return started;
  const std::vector<LiveQueue> queues = live_queues(manager.scheduler());
  started.tree = as_running(started.tree, queues);
  const std::vector<Difference> found = differences(started.tree, queues);
  if (!found.empty()) started.diagnostics.push_back(difference_warning(found, started.tree));
  return started;
}

QueueTree with_dynamic_queues(QueueTree tree, const std::vector<LiveQueue>& queues) {
  std::map<QueueId, std::vector<QueueId>> guaranteed;
  for (const LiveQueue& live : queues) {
    if (!live.is_dynamic || tree.by_path.contains(live.path)) continue;
    // A parent is made along with a leaf, which is then left out.
    Result<std::vector<Queue>> plan = plan_queues(tree, live.is_leaf ? live.path : live.path + ".leaf");
    if (!plan) continue;
    if (!live.is_leaf) plan->pop_back();
    tree = with_queues(std::move(tree), std::move(*plan));
    const QueueId parent = tree.queues.back().parent;
    if (tree[parent].kind != QueueKind::kManagedParent) continue;
    std::vector<QueueId>& leaves = guaranteed[parent];
    if (float_of(live.text("capacity").value_or("")) > 0)
      leaves.push_back(id_at<QueueId>(tree.queues.size() - 1));
  }
  for (const auto& [parent, leaves] : guaranteed) {
    for (auto& [id, leaf] : share_guarantee(tree, tree[parent], leaves))
      tree.queues[index_of(id)] = std::move(leaf);
  }
  return tree;
}

QueueTree as_running(const QueueTree& tree, const std::vector<LiveQueue>& queues) {
  QueueTree running;
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  const auto consider = [&](QueueTree candidate) {
    candidate = with_dynamic_queues(std::move(candidate), queues);
    for (const bool on_class_path : {candidate.settings.legacy_mode, true}) {
      candidate.settings.legacy_mode_on_class_path = on_class_path;
      const std::size_t misses = differences(candidate, queues).size();
      if (misses < fewest) running = candidate;
      fewest = std::min(fewest, misses);
      if (fewest == 0 || on_class_path) break;
    }
  };
  consider(tree);
  if (fewest > 0) {
    StartUp refreshed = refresh(tree, *tree.configuration, live_totals(queues, tree.settings.types));
    if (!has_errors(refreshed.diagnostics)) consider(std::move(refreshed.tree));
  }
  for (const LiveQueue& live : queues) {
    const auto id = running.by_path.find(live.path);
    if (const auto state = live.text("state"); state && id != running.by_path.end())
      running.queues[index_of(id->second)].state =
          *state == "RUNNING" ? QueueState::kRunning : QueueState::kStopped;
  }
  return running;
}

}  // namespace capsched::live
