#include "tests/fuzz/targets.hpp"

#include <array>

#include "analysis/check.hpp"
#include "analysis/edit/xml_edit.hpp"
#include "analysis/lint/lint.hpp"
#include "config/formats/forms.hpp"
#include "config/key_reader.hpp"
#include "config/xml/folder.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/capacity/capacity_warnings.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/placement/place.hpp"
#include "engine/start_up/start_up.hpp"
#include "labels/cluster_input.hpp"
#include "policy/policy_file.hpp"
#include "policy/rules.hpp"
#include "simulator/inference/inferred_files.hpp"
#include "simulator/inference/log_findings.hpp"
#include "simulator/inference/logged_cluster.hpp"
#include "simulator/logs/workload_source.hpp"
#include "simulator/shaping/anonymity.hpp"
#include "simulator/workload_file.hpp"
#include "yaml/as_json.hpp"

namespace capsched::fuzz {
namespace {

constexpr std::string_view kSite = "yarn.resource-types=yarn.io/gpu\nyarn.acl.enable=true\n";
constexpr std::string_view kTree =
    "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator\n"
    "root.queues=a,b\nroot.a.capacity=40\nroot.b.capacity=60\nroot.b.queues=c,default\n"
    "root.b.c.capacity=50\nroot.b.default.capacity=50\n";

/// A property for each KEY=VALUE line. Mutations of these reach a value far more often than those of XML.
void add_lines(std::vector<Property>& properties, std::string_view lines, const std::string& prefix) {
  for (const std::string_view line : split(lines, '\n')) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    properties.push_back(
        {prefix + std::string(line.substr(0, equals)), std::string(line.substr(equals + 1))});
  }
}

/// A small sound tree, with the scheduler keys in `lines` laid over it.
StartUp start_with(std::string_view lines) {
  const std::string prefix = std::string(kSchedulerPrefix) + ".";
  std::vector<Property> properties;
  add_lines(properties, kSite, "");
  add_lines(properties, kTree, prefix);
  add_lines(properties, lines, prefix);
  return start_up(adopt_properties(properties));
}

const SchedulerSettings& plain_settings() {
  static const StartUp started = start_with("");
  return started.tree.settings;
}

const Cluster& plain_cluster() {
  static const Cluster cluster =
      make_cluster(nullptr, {"3x10Gi/7", "gpu=2x64Gi/16,yarn.io/gpu=3"}, {}, plain_settings().types);
  return cluster;
}

bool feed_vectors(std::string_view bytes) {
  static const LabelTotals totals = label_totals(plain_cluster());
  const StartUp started = start_with(bytes);
  if (!started.resolvable) return false;
  const QueueTree& tree = started.tree;
  const bool on_cluster = !has_errors(capacity_warnings(tree, resolve(tree, totals)));
  const bool without_cluster = !has_errors(capacity_warnings(tree, Shares(tree)));
  return on_cluster && without_cluster && !has_errors(started.diagnostics);
}

/// Serves rules and ACLs, whose seeds differ.
bool feed_placement(std::string_view bytes) {
  const StartUp started = start_with(bytes);
  if (has_errors(started.diagnostics)) return false;
  const std::array submissions{Submission{"ann", {"a", "ops"}},
                               Submission{"b.c", {}, "root.b.new", "etl", 3}};
  for (const Submission& submission : submissions) {
    std::vector<Step> steps;
    static_cast<void>(place(started.tree, submission, Trace(steps)));
  }
  return !has_errors(lint::placement_findings(started.tree));
}

bool feed_substitution(std::string_view bytes) {
  std::vector<Property> lines;
  add_lines(lines, bytes, "");
  const auto read = adopt_properties(lines);
  const Environment environment{{{"SET", "30"}, {"EMPTY", ""}}};
  Substitution substitution(read->properties, environment);
  Diagnostics diagnostics;
  const KeyReader reader(read->properties.root(), HadoopVersion::k35, substitution, diagnostics);
  double sum = 0;
  for (const Property& property : read->properties.history()) {
    const Value value = reader.value(&property);
    sum += static_cast<double>(reader.integer(value, 0)) + static_cast<double>(reader.real(value, 0));
  }
  return !has_errors(diagnostics) && sum != 0;
}

bool feed_xml(std::string_view bytes) {
  const auto read = parse_configuration(bytes, CAPSCHED_SOURCE_DIR "/tests/fuzz/seeds/xml/input");
  return !has_errors(read->diagnostics);
}

bool feed_forms(std::string_view bytes) {
  static const auto kBase = parse_configuration("<configuration/>", "base.xml");
  return !has_errors(formats::read_configuration(bytes, CAPSCHED_SOURCE_DIR "/tests/fuzz/seeds/forms/input",
                                                 kBase.get(), {}, yaml_as_json)
                         ->diagnostics);
}

bool feed_edit(std::string_view bytes) {
  const std::string file = CAPSCHED_SOURCE_DIR "/tests/fuzz/seeds/edit/input";
  const auto before = parse_configuration(bytes, file);
  if (has_errors(before->diagnostics)) return false;
  const std::vector<edit::Edit> edits{{"a", "1"}, {"b", std::nullopt}, {"c", "<'\">"}};
  const auto after = parse_configuration(edit::edit_xml(bytes, file, edits).bytes, file);
  edit::check_effect(*before, *after, edits);
  return !has_errors(after->diagnostics);
}

bool feed_cluster(std::string_view bytes) {
  const ResourceTypes& types = plain_settings().types;
  const JsonDocument document(bytes, "cluster.json");
  const Cluster cluster = make_cluster(&document, {}, {}, types);
  return !label_totals(cluster).empty() && !has_errors(describe_left_out(cluster, types));
}

bool feed_workload(std::string_view bytes) {
  const JsonDocument document(bytes, "workload.json");
  return !sim::read_workload(document, plain_settings(), plain_cluster()).apps.empty();
}

bool feed_policy(std::string_view bytes) {
  static const Checked checked =
      check(start_with("root.acl_submit_applications= \nroot.acl_administer_queue=ops\n"
                       "root.b.acl_submit_applications= etl\nqueue-mappings=u:ann:root.b.c\n"),
            plain_cluster());
  const policy::Policy read = policy::read_policy(bytes, "policy.yaml");
  Diagnostics violations;
  for (const policy::Violation& violation : policy::judge_rules(read, checked))
    violations.push_back(policy::describe(violation, read));
  return violations.empty();
}

/// What is inferred from the whole log, and from its second half, is written and read back.
bool feed_log(std::string_view bytes) {
  const std::array paths{std::string("rm.log")};
  const sim::WorkloadSource source =
      sim::read_workload_source(paths, *memory_files({{paths[0], std::string(bytes)}}));
  const auto* history = std::get_if<sim::ClusterHistory>(&source);
  if (history == nullptr) return false;
  const ResourceTypes& types = plain_settings().types;
  const Millis origin = sim::origin_of(*history);
  for (const sim::Window& window : {sim::Window(), sim::Window{(history->end - origin) / 2}}) {
    sim::Inference inference = sim::infer(*history, sim::logged_types(*history), window);
    static_cast<void>(sim::log_findings(*history, inference, types, true));
    Cluster cluster = plain_cluster();
    if (sim::registered_nodes(*history) > 0) {
      const JsonDocument nodes(
          sim::cluster_text(sim::logged_cluster(*history, types, origin + window.from), types), "");
      cluster = make_cluster(&nodes, {}, {}, types);
      inference.workload.events = sim::logged_events(*history, origin, window);
    }
    const JsonDocument written(sim::workload_text(inference.workload, types), "workload.json");
    sim::Workload workload = sim::read_workload(written, plain_settings(), cluster);
    static_cast<void>(sim::anonymize(workload, cluster, window.from > 0));
  }
  return true;
}

}  // namespace

bool Target::accepts(std::string_view bytes) const {
  try {
    return feed(bytes);
  } catch (const InputError&) {
    return false;
  }
}

std::span<const Target> targets() {
  static constexpr std::array kTargets{
      Target{"vectors", feed_vectors},   Target{"substitution", feed_substitution},
      Target{"xml", feed_xml},           Target{"cluster", feed_cluster},
      Target{"workload", feed_workload}, Target{"rules", feed_placement},
      Target{"acls", feed_placement},    Target{"forms", feed_forms},
      Target{"edit", feed_edit},         Target{"log", feed_log},
      Target{"policy", feed_policy}};
  return kTargets;
}

}  // namespace capsched::fuzz
