#include "engine/start_up/release_differences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/key_reader.hpp"
#include "core/diagnostic_list.hpp"
#include "engine/queues/capacity_parser.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

/// 3.4 and 3.5 judge the queues alike unless a capacity is in brackets or queues are auto-created.
bool queues_could_differ_on_34(const QueueTree& tree) {
  return std::ranges::any_of(tree.queues, [](const Queue& queue) {
    return queue.creates_queues || std::ranges::any_of(queue.labels, [](const LabelSettings& label) {
             return label.min.text.find('[') != std::string::npos ||
                    label.max.text.find('[') != std::string::npos;
           });
  });
}

/// One weight settles the verdict of 3.3, which saves reading a large tree a second time.
Diagnostics refusal_of_first_weight(const QueueTree& tree) {
  Diagnostics refusal;
  const auto weighted = std::ranges::find_if(tree.queues, [](const Queue& queue) {
    return !queue.is_root() && queue.labels.front().min.weight >= 0;
  });
  if (weighted == tree.queues.end()) return refusal;
  Substitution substitution(tree.configuration->properties, tree.configuration->environment);
  const KeyReader keys(weighted->keys, HadoopVersion::k33, substitution, refusal);
  return read_capacity(keys.for_queue(weighted->keys, weighted->path), {}, tree.settings.types).refused
             ? refusal
             : Diagnostics{};
}

Diagnostics judge_on(const StartUp& started, HadoopVersion version) {
  if (version == HadoopVersion::k33) {
    if (Diagnostics refusal = refusal_of_first_weight(started.tree); !refusal.empty()) return refusal;
  } else if (started.tree.settings.version != HadoopVersion::k33 && !has_errors(started.diagnostics) &&
             !queues_could_differ_on_34(started.tree)) {
    return {};
  }
  return start_up(started.tree.configuration, version).diagnostics;
}

}  // namespace

Diagnostics release_differences(const StartUp& started) {
  Diagnostics notes;
  if (has_errors(started.tree.configuration->diagnostics)) return notes;
  const bool rejected = has_errors(started.diagnostics);
  for (const HadoopVersion version : kHadoopVersions) {
    if (version == started.tree.settings.version) continue;
    const Diagnostics there = judge_on(started, version);
    if (has_errors(there) == rejected) continue;
    Diagnostic note = first_error(rejected ? started.diagnostics : there);
    note.severity = Severity::kNote;
    note.code = code::kOtherRelease;
    note.message = rejected ? fmt::format("Hadoop {} starts with this configuration", name_of(version))
                            : fmt::format("Hadoop {} will not start with this configuration: {}",
                                          name_of(version), note.message);
    note.fix = fmt::format("name your release: --hadoop {} or --hadoop {}",
                           name_of(started.tree.settings.version), name_of(version));
    notes.push_back(std::move(note));
  }
  return notes;
}

}  // namespace capsched
