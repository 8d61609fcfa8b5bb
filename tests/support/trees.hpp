// Starts and resolves a configuration in one step, and looks things up by name.
#pragma once

#include <algorithm>
#include <ostream>
#include <stdexcept>

#include "config/xml/folder.hpp"
#include "engine/capacity/capacity_warnings.hpp"
#include "engine/capacity/resolution.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/xml.hpp"

namespace capsched {

inline std::ostream& operator<<(std::ostream& out, const Diagnostic& diagnostic) {
  return out << diagnostic.code << ": " << diagnostic.message;
}

}  // namespace capsched

namespace capsched::test {

inline std::shared_ptr<const Configuration> configure(const Keys& keys, const Keys& site = {}) {
  if (site.empty()) return parse_configuration(scheduler_xml(keys), "capacity-scheduler.xml");
  const ScratchFolder folder;
  folder.write("capacity-scheduler.xml", scheduler_xml(keys));
  folder.write("yarn-site.xml", site_xml(site));
  return load_configuration(folder.path());
}

inline StartUp start(const Keys& keys, const Keys& site = {}, HadoopVersion version = HadoopVersion::k35) {
  return start_up(configure(keys, site), version);
}

/// "CODE queue" for each diagnostic of that severity.
inline std::vector<std::string> summaries(const Diagnostics& diagnostics, Severity severity) {
  std::vector<std::string> found;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == severity)
      found.push_back(std::string(trim(diagnostic.code + " " + diagnostic.queue)));
  }
  return found;
}

/// Throws unless there is exactly one.
inline Diagnostic only_error(const Diagnostics& diagnostics) {
  const std::vector<std::string> errors = summaries(diagnostics, Severity::kError);
  if (errors.size() != 1) throw std::runtime_error("wanted one error, got [" + list_of(errors) + "]");
  return *std::ranges::find(diagnostics, Severity::kError, &Diagnostic::severity);
}

/// A configuration that Hadoop accepts, on a cluster.
struct Resolved {
  QueueTree tree;
  Resolution resolution;
  Diagnostics diagnostics;

  Resolved(StartUp started, const LabelTotals& cluster) : tree(std::move(started.tree)) {
    if (has_errors(started.diagnostics)) throw std::runtime_error(started.diagnostics.front().message);
    resolution = resolve(tree, cluster);
    diagnostics = capacity_warnings(tree, resolution);
  }
  Resolved(const Keys& keys, const Resources& total) : Resolved(start(keys), {{"", total}}) {}

  [[nodiscard]] QueueId id(const std::string& queue) const { return tree.find(queue).value(); }
  [[nodiscard]] const Partition& at(const std::string& queue, const std::string& label = "") const {
    const auto found = std::ranges::find(resolution.labels, label, &LabelTotal::name);
    return resolution.at(id(queue),
                         id_at<LabelId>(static_cast<std::size_t>(found - resolution.labels.begin())));
  }
  [[nodiscard]] std::vector<Amount> min(const std::string& queue, const std::string& label = "") const {
    return listed(at(queue, label).min);
  }
  [[nodiscard]] std::vector<Amount> max(const std::string& queue, const std::string& label = "") const {
    return listed(at(queue, label).max);
  }
  [[nodiscard]] int applications(const std::string& queue) const {
    return resolution.max_applications[index_of(id(queue))].per_queue;
  }
  [[nodiscard]] std::vector<std::string> warnings() const {
    return summaries(diagnostics, Severity::kWarning);
  }
  [[nodiscard]] std::vector<std::string> notes() const { return summaries(diagnostics, Severity::kNote); }

 private:
  static std::vector<Amount> listed(const Resources& resources) {
    return {resources.amounts().begin(), resources.amounts().end()};
  }
};

}  // namespace capsched::test
