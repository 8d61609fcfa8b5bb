#include "config/layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "config/codes.hpp"
#include "config/key_reader.hpp"
#include "config/references.hpp"
#include "config/used_keys.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

/// For the keys where an empty value looks like "none" and the default is "all", what applies instead.
std::optional<std::string_view> wide_default(std::string_view key) {
  const std::string_view name = short_key(key);
  if (key == "yarn.admin.acl" || name == "root.acl_submit_applications" ||
      name == "root.acl_administer_queue")
    return "everyone is allowed";
  if (name.starts_with("root.") && name.ends_with(".accessible-node-labels") &&
      name != "root.accessible-node-labels")
    return "the queue has its parent's labels";
  return std::nullopt;
}

class Merger {
 public:
  std::shared_ptr<const Configuration> run(Layers& layers) {
    made_->environment = std::move(layers.environment);
    made_->scheduler_file = std::move(layers.scheduler_file);
    made_->diagnostics = std::move(layers.diagnostics);
    for (const Diagnostic& found : made_->diagnostics) warned_keys_.insert(found.where.key);
    add(layers.site, made_->site);
    copy_site_properties();
    add(layers.scheduler, made_->properties);
    drop_others_warnings();
    read_rule_file();
    return made_;
  }

 private:
  /// Other programs share these files, and their keys are their business.
  void drop_others_warnings() {
    const auto is_of_other = [](const Diagnostic& found) {
      return (found.code == code::kPropertyDropped || found.code == code::kFinalOverridden) &&
             !found.where.key.empty() && !concerns_scheduling(found.where.key);
    };
    if (std::ranges::none_of(made_->diagnostics, is_of_other)) return;
    const auto variables = used_variables(*made_);
    std::erase_if(made_->diagnostics, [&](const Diagnostic& found) {
      return is_of_other(found) && !variables.contains(found.where.key);
    });
  }

  /// Start-up reads these keys again, and reports what is wrong with them.
  void read_rule_file() {
    Substitution substitution(made_->properties, made_->environment);
    const auto text_of = [&](Key key) {
      const Property* found = made_->properties.root().at(kSchedulerPrefix).find(name_of(key));
      return found != nullptr ? substitution.expand(*found).value_or("") : "";
    };
    if (trim(text_of(Key::kMappingRuleFormat)) != "json") return;
    const std::filesystem::path named = trim(text_of(Key::kMappingRuleJsonFile));
    const FileSource& files = *made_->environment.files;
    const bool is_here = named.is_absolute() && files.is_regular(named);
    const std::optional<std::string> path =
        is_here ? named.string() : local_path(named.filename().string(), made_->scheduler_file);
    if (path && files.is_regular(*path)) made_->rule_file = {*path, files.read(*path)};
  }

  void add(PropertyFile& read, Properties& properties) {
    for (PropertyEntry& entry : read.entries) {
      const std::string& source = read.files[entry.file];
      if (const auto fixed = final_keys_.find(entry.key); fixed != final_keys_.end()) {
        warn_of_override(entry, source, properties.find(entry.key), fixed->second);
        continue;
      }
      if (entry.is_final) final_keys_.emplace(entry.key, SourceLocation{source, entry.line});
      if (entry.value) {
        properties.set({std::move(entry.key), std::move(*entry.value), source, entry.line, entry.is_final,
                        nullptr, std::move(entry.outside_cdata)});
      } else if (!entry.is_final) {
        warn_of_empty_value(entry, source, properties.find(entry.key));
      }
    }
  }

  void warn_of_override(const PropertyEntry& entry, const std::string& file, const Property* kept,
                        const SourceLocation& fixed) {
    if (!entry.value || (kept != nullptr && kept->value == *entry.value)) return;
    warn(code::kFinalOverridden, entry, file,
         fmt::format("Hadoop ignores this value of {}: the key was made final at {}:{}",
                     quote(short_key(entry.key)), fixed.file, fixed.line),
         "change the value there, or remove its <final>");
  }

  void warn_of_empty_value(const PropertyEntry& entry, const std::string& file, const Property* kept) {
    const std::string start =
        fmt::format("Hadoop ignores the empty value of {}", quote(short_key(entry.key)));
    if (kept != nullptr && entry.key.starts_with("yarn.")) {
      warn(code::kPropertyDropped, entry, file,
           fmt::format("{}, so the one at {}:{} stays", start, kept->file, kept->line),
           "to unset the key, remove both properties");
    } else if (const auto instead = wide_default(entry.key)) {
      warn(code::kPropertyDropped, entry, file, fmt::format("{}, so {}", start, *instead),
           "for none, write one space: <value> </value>");
    }
  }

  void warn(std::string_view code, const PropertyEntry& entry, const std::string& file, std::string message,
            std::string fix) {
    if (!warned_keys_.insert(entry.key).second) return;
    const SourceLocation where{file, entry.line, entry.key};
    made_->diagnostics.push_back(
        {Severity::kWarning, std::string(code), std::move(message), std::move(fix), where});
  }

  /// The ResourceManager reads core-site.xml and yarn-site.xml a second time before it makes the
  /// scheduler, so there they win over resource-types.xml.
  void copy_site_properties() {
    for (const Property& property : made_->site.history()) {
      const Property* earlier = made_->properties.find(property.key);
      const bool loses = earlier != nullptr && earlier->file != property.file && !property.is_final &&
                         property.file.ends_with("resource-types.xml");
      if (!loses) made_->properties.set(property);
    }
  }

  std::shared_ptr<Configuration> made_ = std::make_shared<Configuration>();
  std::map<std::string, SourceLocation> final_keys_;
  std::set<std::string> warned_keys_;
};

void add_property(PropertyFile& layer, const Property& property) {
  add_entry(layer, property.file,
            {property.key, property.value, 0, property.line, property.is_final, property.outside_cdata});
}

}  // namespace

std::shared_ptr<const Configuration> merge(Layers layers) { return Merger().run(layers); }

Layers layers_of(const Configuration& configuration) {
  Layers layers{{}, {}, configuration.scheduler_file, configuration.environment, configuration.diagnostics};
  for (const Property& property : configuration.site.history()) add_property(layers.site, property);
  for (const Property& property : configuration.properties.history()) {
    if (!is_from_site(configuration, property)) add_property(layers.scheduler, property);
  }
  return layers;
}

void add_entry(PropertyFile& layer, std::string_view file, PropertyEntry entry) {
  entry.file = static_cast<std::size_t>(std::ranges::find(layer.files, file) - layer.files.begin());
  if (entry.file == layer.files.size()) layer.files.emplace_back(file);
  layer.entries.push_back(std::move(entry));
}

void append_entries(PropertyFile& layer, const PropertyFile& top) {
  for (const PropertyEntry& entry : top.entries) add_entry(layer, top.files[entry.file], entry);
}

}  // namespace capsched
