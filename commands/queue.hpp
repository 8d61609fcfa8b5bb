// capsched queue: adds, removes, renames, moves or splits a queue in capacity-scheduler.xml.
#pragma once

#include "analysis/edit/queues/queue_edits.hpp"
#include "commands/file_editor.hpp"

namespace capsched::commands {

struct QueueRequest {
  Options options;
  edit::QueueChange change;
  std::vector<std::string> settings;  ///< KEY=VALUE, to set with the change
  bool dry_run = false;
};

[[nodiscard]] EditResult run_queue(const QueueRequest& request, Session& session);

}  // namespace capsched::commands
