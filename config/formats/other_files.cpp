#include "config/formats/other_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/formats/settings.hpp"
#include "config/formats/text_file.hpp"
#include "config/used_keys.hpp"
#include "core/json_reader.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

struct Sign {
  std::string_view mark;
  std::string_view what;
  std::string_view advice;
  Use use = Use::kNone;
  bool has_verdict = false;
};

constexpr std::string_view kAskManager =
    "give the ResourceManager's URL, its capacity-scheduler.xml, or a saved reply of "
    "/ws/v1/cluster/scheduler-conf";

/// By the first field of JSON, or the root element of XML.
constexpr std::array kByName{
    Sign{"scheduler", "a reply of /ws/v1/cluster/scheduler", "give it to capsched as CONF"},
    Sign{"nodes", "a reply of /ws/v1/cluster/nodes",
         "give it as JSON with --cluster, and the scheduler's settings as CONF", Use::kCluster},
    Sign{"nodeLabelsInfo", "a reply of /ws/v1/cluster/get-node-labels",
         "give it as JSON with --labels, beside a reply of /ws/v1/cluster/nodes as --cluster", Use::kLabels},
    Sign{"apps", "a list of applications",
         "give it as JSON to simulate --workload, and the scheduler's settings as CONF", Use::kWorkload},
    Sign{"app", "a reply about one application", "run capsched why APPLICATION_ID URL"},
    Sign{"clusterInfo", "a reply of /ws/v1/cluster/info", kAskManager},
    Sign{"clusterMetrics", "a reply of /ws/v1/cluster/metrics", kAskManager},
    Sign{"beans", "a reply of /jmx", kAskManager},
    Sign{"RemoteException", "a ResourceManager's error reply",
         "read the cause in it, or give the ResourceManager's URL"},
    Sign{"sched-conf", "the body of an update for /ws/v1/cluster/scheduler-conf", kAskManager},
    Sign{"html", "a web page, perhaps of a login or an error", kAskManager},
    Sign{"allocations", "a Fair Scheduler allocation file",
         "convert it: yarn fs2cs -y yarn-site.xml -f fair-scheduler.xml -o FOLDER, then give that folder"},
};

constexpr std::string_view kGiveConfiguration =
    "give capacity-scheduler.xml, its folder or the ResourceManager's URL; docs/inputs.md lists the other "
    "forms";

/// By a text that is anywhere in YAML.
constexpr std::array kYaml{
    Sign{"AWSTemplateFormatVersion", "CloudFormation template"}, Sign{"AWS::", "CloudFormation template"},
    Sign{"clusterUuid:", "description of a Dataproc cluster"},   Sign{"apiVersion:", "Kubernetes manifest"},
    Sign{"\nrules:", "policy, which goes after --policy,"},      Sign{"", "YAML"}};

/// By how a file starts that is no kind of settings.
constexpr std::array kStrangers{
    Sign{"\x1f\x8b", "a gzip file",
         "unpack it; a ResourceManager's log goes to simulate --workload as it is"},
    Sign{"PK\x03\x04", "a zip archive", "unpack it, and give the folder that holds capacity-scheduler.xml"},
    Sign{"%PDF", "a PDF document", kGiveConfiguration},
    Sign{"\x89PNG", "a picture", kGiveConfiguration},
    Sign{"\xff\xd8\xff", "a picture", kGiveConfiguration},
    Sign{"{\\rtf", "a document in Rich Text Format", "save it as plain text"},
    Sign{"#!", "a script", "give the file that it writes"},
};

constexpr std::string_view kGiveFolder = "give the folder that holds it and capacity-scheduler.xml";

/// By a text that is anywhere in a Hadoop configuration that has no scheduler key.
constexpr std::array kSiteFiles{
    Sign{"mapred.capacity-scheduler.",
         "a capacity-scheduler.xml of Hadoop 1, whose mapred.* keys YARN does not read",
         "list the queues in yarn.scheduler.capacity.root.queues, and give each a "
         "yarn.scheduler.capacity.root.NAME.capacity",
         Use::kNone, true},
    Sign{"yarn.resourcemanager.", "a yarn-site.xml, with no queues", kGiveFolder, Use::kSite},
    Sign{"yarn.resource-types", "a resource-types.xml, with no queues", kGiveFolder, Use::kSite},
    Sign{"yarn.nodemanager.", "a yarn-site.xml, with no queues", kGiveFolder, Use::kSite},
    Sign{"fs.defaultFS", "a core-site.xml, with no queues", kGiveFolder, Use::kSite},
};

/// By how plain text starts.
constexpr std::array kByStart{
    Sign{"This API only supports",
         "the refusal of /ws/v1/cluster/scheduler-conf by a ResourceManager without a mutable store",
         "give its URL, or its capacity-scheduler.xml"},
    Sign{"This is standby RM", "a standby ResourceManager's redirect",
         "save the reply with curl -L, or give the URL"},
    Sign{"```", "text inside a Markdown code fence", "delete the lines of ``` before and after it"},
    Sign{"//", "text that starts with a // comment, which XML does not allow", "delete the comment"},
    Sign{"HTTP/", "a reply that was saved with its HTTP headers",
         "save it without curl's -i, or give the URL"},
};

std::optional<Identity> first_of(std::span<const Sign> signs, const auto& matches) {
  const auto found = std::ranges::find_if(signs, matches, &Sign::mark);
  if (found == signs.end()) return std::nullopt;
  return Identity{std::string(found->what), std::string(found->advice), found->has_verdict, found->use};
}

std::optional<Identity> by_name(std::string_view name) {
  if (name == "nodeLabelInfo") name = "nodeLabelsInfo";
  return first_of(kByName, [name](std::string_view mark) { return to_lower(mark) == to_lower(name); });
}

std::optional<Identity> identify_json(std::string_view text) {
  try {
    const JsonDocument document(text, "", JsonDocument::Syntax::kLenient);
    for (const JsonValue& field : document.root().members()) {
      if (field.key() == "nodes" && field.type() == JsonType::kArray)
        return Identity{"a cluster file", "give it with --cluster, and the scheduler's settings as CONF",
                        false, Use::kCluster};
      if (field.key() == "properties" && field.type() == JsonType::kArray)
        return Identity{"a reply of /conf, which has the site's settings and not the queues'",
                        std::string(kAskManager)};
      if (auto identity = by_name(field.key())) return identity;
    }
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Prose has tags only inside its sentences.
bool is_damaged_xml(std::string_view text) {
  return std::ranges::any_of(lines_of(text), [](std::string_view line) {
    return trim(line).starts_with("<property") || trim(line).ends_with("</configuration>");
  });
}

bool looks_like_log(std::string_view text) {
  const std::string_view head = text.substr(0, 4'096);
  return head.find(" INFO ") != std::string_view::npos || head.find(" WARN ") != std::string_view::npos;
}

}  // namespace

bool is_yaml(std::string_view text) {
  for (const std::string_view whole : lines_of(text)) {
    const std::string line = replace_all(trim(whole), kNoBreakSpace, " ");
    if (line.empty() || line.starts_with('#')) continue;
    // Dataproc's keys have a colon in them.
    const std::size_t end = std::min(line.find_first_of("=<"), (line + " ").find(": "));
    const bool is_mapping =
        end != std::string_view::npos && line[end] == ':' && trim(line.substr(end + 1, 1)).empty();
    return line.starts_with("---") || line.starts_with("%YAML") ||
           (is_mapping && line.substr(0, end).find(' ', 2) == std::string_view::npos);
  }
  return false;
}

/// Any other YAML, such as a chart's values, has some other field at the top.
bool is_policy(std::string_view text) {
  constexpr std::array<std::string_view, 5> kFields{"rules:", "goals:", "fixed:", "hadoop:", "version:"};
  bool has_entries = false;
  for (const std::string_view line : lines_of(text)) {
    if (line.empty() || line.find_first_of(" \t#-") == 0) continue;
    if (trim(line) == "hadoop:") return false;  // a chart's values, and no version
    const auto field = std::ranges::find(kFields, line.substr(0, line.find(':') + 1));
    if (field == kFields.end()) return false;
    has_entries |= field < kFields.end() - 2;
  }
  return has_entries;
}

std::string_view yaml_kind(std::string_view text) {
  return std::ranges::find_if(
             kYaml, [text](const Sign& sign) { return text.find(sign.mark) != std::string_view::npos; })
      ->what;
}

std::optional<Identity> identify_stranger(std::string_view text, const Configuration& as_xml) {
  const auto is_inside = [text](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  const auto named = [](std::string what) {
    return Identity{std::move(what), std::string(kGiveConfiguration)};
  };
  if (auto known = first_of(kStrangers, [text](std::string_view mark) { return text.starts_with(mark); }))
    return known;
  if (const std::string_view root = first_element(text); trim(text).starts_with('<')) {
    // A mistyped prefix gets Hadoop's verdict, with the right spelling.
    if (has_errors(as_xml.diagnostics) || is_inside("capacity") || is_inside("root.")) return std::nullopt;
    if (root != "configuration")
      return named(fmt::format("XML whose root is {}, with no scheduler key", quote(root)));
    const bool has_others_keys =
        std::ranges::none_of(as_xml.properties.history(), concerns_scheduling, &Property::key);
    if (has_others_keys && !as_xml.properties.history().empty())
      return named("another of Hadoop's files, with no scheduler key");
    return std::nullopt;
  }
  if (is_damaged_xml(text)) return std::nullopt;
  if (is_inside(std::string_view("\0", 1))) return named("a binary file");
  if (trim(text).empty()) return std::nullopt;
  if (looks_like_log(text))
    return Identity{"a log",
                    "give a ResourceManager's to simulate --workload, and the scheduler's settings as CONF"};
  return named("text with no scheduler settings in it");
}

std::optional<Identity> identify(std::string_view text) {
  const auto is_inside = [text](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  const std::string_view start = trim(text);
  if (starts_as_json(text)) return identify_json(text);
  if (const std::string_view root = first_element(text); !root.empty()) {
    if (root != "configuration") return by_name(root);
    return is_inside(kKeyPrefix) ? std::nullopt : first_of(kSiteFiles, is_inside);
  }
  if (auto reply = first_of(kByStart, [start](std::string_view mark) { return start.starts_with(mark); }))
    return reply;
  if (!is_yaml(text)) return std::nullopt;
  return Identity{"YAML", "YAML is read as a policy, or as a CONF that is named alone"};
}

}  // namespace capsched::formats
