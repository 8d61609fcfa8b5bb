// capsched set: changes keys in capacity-scheduler.xml, if Hadoop would accept the result.
#pragma once

#include "analysis/edit/xml_edit.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

struct SetRequest {
  Options options;
  std::vector<std::string> assignments;  ///< KEY=VALUE
  std::vector<std::string> unset;
  bool rebalance = false;
  bool dry_run = false;
};

struct FileEdit {
  std::string file;
  std::shared_ptr<const Configuration> before;
  std::vector<edit::Edit> edits;  ///< those of a rebalancing too
  edit::Edited edited;
  bool dry_run = false;
  bool written = false;
  bool needs_rebalance = false;  ///< the percentages of some siblings do not total 100
};

struct SetResult {
  Verdict verdict;               ///< on the edited file
  std::optional<FileEdit> edit;  ///< unless Hadoop cannot read the file as it is
};

[[nodiscard]] SetResult run_set(const SetRequest& request, Session& session);

}  // namespace capsched::commands
