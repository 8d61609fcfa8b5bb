#include "rest/live_tree.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/formats/settings.hpp"
#include "config/gaps.hpp"
#include "config/key_reader.hpp"
#include "config/layers.hpp"
#include "core/text.hpp"
#include "rest/codes.hpp"
#include "rest/figures.hpp"
#include "rest/rebuild.hpp"
#include "rest/running_tree.hpp"

namespace capsched::rest {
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
    const std::string_view value = text_in(property, "value");
    if (value.empty() || text_in(property, "resource").ends_with("-default.xml")) continue;
    const std::string key(property.required("key").text());
    std::erase_if(site.entries, [&key](const PropertyEntry& entry) { return entry.key == key; });
    add_entry(site, place, {key, std::string(value)});
  }
  return site;
}

/// A reply is one line, so its line numbers would say nothing.
std::optional<PropertyFile> stored_keys(Manager& manager) {
  const JsonDocument* reply = manager.find("/ws/v1/cluster/scheduler-conf");
  std::optional<formats::Settings> settings =
      reply != nullptr ? formats::read_json_form(reply->root(), *memory_files({})) : std::nullopt;
  if (!settings) return std::nullopt;
  for (PropertyEntry& entry : settings->scheduler.entries) entry.line = 0;
  return std::move(settings->scheduler);
}

bool supplies_scheduler_keys(const Configuration* base) {
  return base != nullptr && !lacks_scheduler_keys(*base) &&
         base->properties.root().at(kSchedulerPrefix).find("root.queues") != nullptr;
}

bool supplies_site(const Configuration* base) {
  return base != nullptr && !lacks_site(*base) &&
         std::ranges::any_of(base->site.history(), [](const Property& property) {
           return property.key.starts_with("yarn.") && !property.file.ends_with("resource-types.xml");
         });
}

/// Where each half of the settings comes from.
struct Sources {
  bool is_stored;
  bool has_conf;
  const Configuration* base;
};

Diagnostic freshness_note(Manager& manager, const Sources& from, HadoopVersion version,
                          const std::vector<std::string>& corrected) {
  std::string message =
      manager.is_saved()
          ? fmt::format(
                "a saved reply of /ws/v1/cluster/scheduler, which does not name its release and is read as "
                "Hadoop {}'s. The queues' settings are worked out from it",
                name_of(version))
          : fmt::format(
                "Hadoop {}. The queues' settings are current, {}", manager.release(),
                from.is_stored ? "from its mutable store" : "worked out from /ws/v1/cluster/scheduler");
  if (!from.is_stored && supplies_scheduler_keys(from.base)) {
    message += "; those that it does not report, such as placement rules, are taken from " +
               from.base->scheduler_file;
    if (!corrected.empty()) message += ", which may be out of date: it differs in " + list_of_keys(corrected);
  }
  if (from.has_conf) {
    message += ". The site's settings are those of its last start, from /conf";
  } else if (supplies_site(from.base)) {
    message += fmt::format(". It {} /conf, so the site's settings are taken from --base",
                           manager.is_saved() ? "lacks" : "refuses");
  }
  return manager.remark(Severity::kNote, code::kLiveSettings, std::move(message));
}

Diagnostics gap_warnings(const Manager& manager, const Sources& from) {
  const std::string fix = "give a copy of its running configuration folder with --base";
  Diagnostics gaps;
  if (!from.is_stored && !supplies_scheduler_keys(from.base)) {
    gaps.push_back(manager.remark(
        Severity::kWarning, code::kLiveKeysUnknown,
        "the ResourceManager does not publish its placement rules (queue-mappings), most user "
        "weights or most scheduler-wide keys, so they are unknown: unchecked, and simulated "
        "by their defaults",
        manager.is_saved() ? fix : fix + "; if it has a mutable store, use an admin's account"));
  }
  if (!from.has_conf && !supplies_site(from.base)) {
    gaps.push_back(manager.remark(
        Severity::kWarning, code::kLiveSiteUnknown,
        fmt::format("{} /conf, so yarn.acl.enable, the minimum allocation and the site's "
                    "other keys are unknown: figures that need one assume its default",
                    manager.is_saved() ? "a saved reply lacks" : "the ResourceManager refuses"),
        manager.is_saved() ? fix : fix + ", or use an account that may read /conf"));
  }
  return gaps;
}

Diagnostic inference_note(const Manager& manager, const std::string& key) {
  Diagnostic note = manager.remark(Severity::kNote, code::kLiveInferred, std::string(short_key(key)));
  note.message += " is inferred: the ResourceManager reports only an effect, which other keys could have too";
  note.where.key = key;
  return note;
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
                                                   const Fallbacks& fallbacks,
                                                   const Environment& environment) {
  const std::vector<LiveQueue> queues = manager.queues();
  const JsonDocument* conf = manager.find("/conf");
  std::optional<PropertyFile> stored = stored_keys(manager);
  const Sources from{stored.has_value(), conf != nullptr, fallbacks.base};
  const auto layers_from = [&fallbacks](bool is_supplied) {
    const Configuration* files = is_supplied || fallbacks.guess == nullptr ? fallbacks.base : fallbacks.guess;
    return files != nullptr ? layers_of(*files) : Layers();
  };
  Layers layers = layers_from(supplies_scheduler_keys(from.base));
  layers.site = site_of(conf, layers_from(supplies_site(from.base)).site);
  layers.scheduler_file =
      manager.place_of(stored ? "/ws/v1/cluster/scheduler-conf" : "/ws/v1/cluster/scheduler");
  layers.environment = environment;
  layers.diagnostics = gap_warnings(manager, from);
  correct_site(layers, queues, version);
  if (stored) layers.scheduler = std::move(*stored);
  Rebuilt rebuilt = from.is_stored ? Rebuilt{std::move(layers)} : rebuild(layers, queues, version);
  rebuilt.layers.diagnostics.push_back(freshness_note(manager, from, version, rebuilt.corrected));
  for (const std::string& key : rebuilt.inferred)
    rebuilt.layers.diagnostics.push_back(inference_note(manager, key));
  return merge(std::move(rebuilt.layers));
}

StartUp live_start_up(Manager& manager, std::shared_ptr<const Configuration> settings,
                      HadoopVersion version) {
  StartUp started = start_up(std::move(settings), version);
  if (has_errors(started.diagnostics)) return started;
  const std::vector<LiveQueue> queues = manager.queues();
  started.tree = as_running(started.tree, queues);
  const std::vector<Difference> found = differences(started.tree, queues);
  if (!found.empty()) started.diagnostics.push_back(difference_warning(found, started.tree));
  return started;
}

std::string list_of_keys(std::vector<std::string> keys, std::size_t most) {
  for (std::string& key : keys) key = std::string(short_key(key));
  return list_of(keys, most);
}

}  // namespace capsched::rest
