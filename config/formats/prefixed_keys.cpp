#include "config/formats/prefixed_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "config/codes.hpp"
#include "config/formats/sections.hpp"
#include "config/formats/text_file.hpp"
#include "config/keys.hpp"
#include "config/used_keys.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

/// As Compose reads a value of an env file.
std::string_view without_quotes_or_comment(std::string_view value) {
  const std::string_view bare = trim(value);
  const bool is_quoted = bare.starts_with('"') || bare.starts_with('\'');
  if (const std::size_t close = is_quoted ? bare.find(bare.front(), 1) : 0;
      is_quoted && close != std::string_view::npos)
    return bare.substr(1, close - 1);
  return value.substr(0, value.find(" #"));
}

class PrefixedReader {
 public:
  explicit PrefixedReader(const std::string& file) : file_(file) {}

  /// Within one `group`, such as one container's variables, a later value wins. Groups must agree.
  void add(std::string_view name, std::string_view value, int line, std::size_t group) {
    const std::optional<PrefixedKey> split = split_prefixed_key(name);
    if (!split) return note_if_misspelt(name, line);
    if (split->section.empty()) return;
    const std::string key(split->key);
    is_dataprocs_ = split->is_dataprocs;
    if (!is_dataprocs_) value = as_image_writes(key, value, line);
    const auto [earlier, is_new] = seen_.try_emplace({split->section, key}, group, value);
    if (!is_new && earlier->second.first != group) {
      if (earlier->second.second == value || !concerns_scheduling(key) ||
          key.starts_with("yarn.nodemanager."))
        return;
      throw InputError(
          code::kBadInput, {file_, line},
          fmt::format("this is a second, different value of {}, and only one can be the ResourceManager's",
                      quote(key)),
          "keep only the container, ConfigMap or cluster that is to be read");
    }
    add_entry(sections_[split->section], file_,
              {.key = key,
               .value = value.empty() ? std::nullopt : std::optional<std::string>(value),
               .line = line});
  }

  std::optional<Settings> finish() && {
    if (!has_scheduling_keys(sections_)) return std::nullopt;
    settings_.form = is_dataprocs_ ? "Dataproc's properties" : "the variables of a Hadoop Docker image";
    // An image writes each file anew from its variables, and Dataproc changes its own.
    settings_.is_overlay = is_dataprocs_;
    if (is_dataprocs_ || !sections_.contains(kSchedulerSection))
      settings_.stock_of = is_dataprocs_ ? "Dataproc" : "the image";
    take_sections(settings_, sections_);
    return std::move(settings_);
  }

 private:
  std::string_view as_image_writes(const std::string& key, std::string_view typed, int line) {
    std::string_view value = trim(typed);
    while (value.starts_with('"')) value.remove_prefix(1);
    while (value.ends_with('"')) value.remove_suffix(1);
    if (typed.starts_with(' ') && !value.starts_with(' ') && is_used_key(key) &&
        key.find("acl") != std::string::npos) {
      settings_.diagnostics.push_back(
          {Severity::kWarning,
           std::string(code::kPropertyDropped),
           fmt::format("the image drops the space that starts the value of {}, so {}", short_key(key),
                       value.empty() ? "the key is not set" : "its groups are taken for users"),
           fmt::format("put double quotes into the value itself, as in '\"{}\"'", typed),
           {file_, line, key}});
    }
    return value;
  }

  /// The image cuts a name at its first dot or underscore.
  void note_if_misspelt(std::string_view name, int line) {
    const std::size_t end = to_lower(name).find(".xml_");
    if (end == std::string::npos || !concerns_scheduling(name.substr(end + 5))) return;
    const std::string meant = replace_all(name.substr(0, end), "_", "-");
    if (!is_section_name(to_lower(meant))) return;
    settings_.diagnostics.push_back({Severity::kWarning,
                                     std::string(code::kPropertyDropped),
                                     fmt::format("the image passes over {}", quote(name)),
                                     fmt::format("start it with {}.XML_", meant),
                                     {file_, line}});
  }

  const std::string& file_;
  Settings settings_;
  Sections sections_;
  std::map<std::pair<std::string_view, std::string>, std::pair<std::size_t, std::string>> seen_;
  bool is_dataprocs_ = false;
};

/// Variables come as a map, as a list of NAME=VALUE, or as a list of objects.
void collect_prefixed(const JsonValue& container, PrefixedReader& reader, std::size_t& groups) {
  const std::size_t group = ++groups;
  for (const JsonValue& member : container.members()) {
    const bool is_scalar = member.type() != JsonType::kObject && member.type() != JsonType::kArray;
    const std::string_view text = member.text();
    if (const std::string_view name = text_of_field(member, "name"); split_prefixed_key(name)) {
      const std::optional<JsonValue> value = member.find("value");
      if (!value && concerns_scheduling(split_prefixed_key(name).value().key))
        member.fail("takes its value from elsewhere",
                    "give the ConfigMap that holds it, or write the value here");
      if (value) reader.add(name, value->text(), value->line(), group);
    } else if (!is_scalar) {
      collect_prefixed(member, reader, groups);
    } else if (container.type() == JsonType::kObject) {
      reader.add(member.key(), text, member.line(), group);
    } else if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      reader.add(text.substr(0, equals), text.substr(equals + 1), member.line(), group);
    }
  }
}

}  // namespace

std::optional<PrefixedKey> split_prefixed_key(std::string_view name) {
  name = trim(name);
  const std::size_t end = name.find_first_of("._:");
  if (end == std::string_view::npos || end == 0) return std::nullopt;
  const std::string file = to_lower(name.substr(0, end));
  if (name[end] == ':') {
    if (!looks_like_key(name.substr(end + 1))) return std::nullopt;
    const std::string_view section = section_named(file == kSchedulerSection ? file : file + "-site");
    return PrefixedKey{section, name.substr(end + 1), true};
  }
  const std::string extension = to_lower(name.substr(end + 1, 4));
  if (extension != "xml_" && extension != "xml.") return std::nullopt;
  return PrefixedKey{section_named(file), name.substr(end + 5)};
}

std::size_t end_of_first_property(std::string_view line) {
  std::size_t end = 0;
  for (const std::string_view piece : split(line, ',')) {
    const std::size_t equals = piece.find('=');
    if (end > 0 && equals != std::string_view::npos && split_prefixed_key(piece.substr(0, equals)))
      return end - 1;
    end += piece.size() + 1;
  }
  return line.size();
}

std::optional<Settings> read_prefixed_lines(std::string_view text, const std::string& file) {
  PrefixedReader reader(file);
  int number = 0;
  for (std::string_view line : lines_of(text)) {
    ++number;
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (line.starts_with("export ")) line.remove_prefix(line.find(' '));
    for (std::size_t equals = 0;
         !line.starts_with('#') && (equals = line.find('=')) != std::string_view::npos;) {
      const std::string_view name = line.substr(0, equals);
      const bool is_dataprocs = split_prefixed_key(name).value_or(PrefixedKey()).is_dataprocs;
      const std::size_t end = is_dataprocs ? end_of_first_property(line) : line.size();
      const std::string_view value = line.substr(equals + 1, end - equals - 1);
      if (split_prefixed_key(name) && as_utf8(value) != value)
        throw InputError(code::kBadInput, {file, number}, "this line is not UTF-8", "save the file as UTF-8");
      reader.add(name, is_dataprocs ? value : without_quotes_or_comment(value), number, 0);
      line.remove_prefix(std::min(end + 1, line.size()));
    }
  }
  return std::move(reader).finish();
}

std::optional<Settings> read_prefixed_json(const JsonValue& root, const std::string& file) {
  PrefixedReader reader(file);
  std::size_t groups = 0;
  collect_prefixed(root, reader, groups);
  return std::move(reader).finish();
}

}  // namespace capsched::formats
