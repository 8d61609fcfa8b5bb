#include "engine/start_up/release_differences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/key_reader.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "engine/queues/capacity_parser.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

/// The releases that have weights judge the queues alike, unless a capacity is in brackets or queues are
/// auto-created.
bool has_vectors_or_creation(const QueueTree& tree) {
  return std::ranges::any_of(tree.queues, [](const Queue& queue) {
    return queue.creates_queues || std::ranges::any_of(queue.labels, [](const LabelSettings& label) {
             return label.min.text.find('[') != std::string::npos ||
                    label.max.text.find('[') != std::string::npos;
           });
  });
}

/// One weight settles the verdict of a release without them, which saves reading a large tree again.
Diagnostics refusal_of_first_weight(const QueueTree& tree, HadoopVersion version) {
  Diagnostics refusal;
  const auto weighted = std::ranges::find_if(tree.queues, [](const Queue& queue) {
    return !queue.is_root() && queue.labels.front().min.weight >= 0;
  });
  if (weighted == tree.queues.end()) return refusal;
  Substitution substitution(tree.configuration->properties, tree.configuration->environment);
  const KeyReader keys(weighted->keys, version, substitution, refusal);
  return read_capacity(keys.for_queue(weighted->keys, weighted->path), {}, tree.settings.types).refused
             ? refusal
             : Diagnostics{};
}

Diagnostics judge_on(const StartUp& started, HadoopVersion version) {
  if (!has(version, Trait::kWeights)) {
    if (Diagnostics refusal = refusal_of_first_weight(started.tree, version); !refusal.empty())
      return refusal;
  } else if (started.tree.settings.has(Trait::kWeights) && !has_errors(started.diagnostics) &&
             !has_vectors_or_creation(started.tree)) {
    return {};
  }
  return start_up(started.tree.configuration, version).diagnostics;
}

/// The releases that give the opposite verdict for one reason, the newest first.
struct Dissent {
  Diagnostic cause;
  std::vector<std::string> releases;
};

}  // namespace

Diagnostics release_differences(const StartUp& started) {
  if (has_errors(started.tree.configuration->diagnostics)) return {};
  const bool rejected = has_errors(started.diagnostics);
  std::vector<Dissent> dissents;
  for (const HadoopVersion version : kHadoopVersions) {
    if (version == started.tree.settings.version) continue;
    const Diagnostics there = judge_on(started, version);
    if (has_errors(there) == rejected) continue;
    const Diagnostic& cause = first_error(rejected ? started.diagnostics : there);
    if (dissents.empty() || dissents.back().cause.code != cause.code ||
        dissents.back().cause.where.key != cause.where.key)
      dissents.push_back({cause});
    dissents.back().releases.emplace_back(name_of(version));
  }
  Diagnostics notes;
  for (const auto& [cause, releases] : dissents) {
    notes.push_back({Severity::kNote, std::string(code::kOtherRelease),
                     rejected ? fmt::format("Hadoop {} start{} with this configuration", list_of(releases),
                                            releases.size() == 1 ? "s" : "")
                              : fmt::format("Hadoop {} will not start with this configuration: {}",
                                            list_of(releases), cause.message),
                     fmt::format("name your release: --hadoop {} or --hadoop {}",
                                 name_of(started.tree.settings.version), releases.front()),
                     cause.where, cause.queue, cause.label, cause.per_label});
  }
  return notes;
}

}  // namespace capsched
