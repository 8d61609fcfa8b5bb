// Changes of the tree's shape, with all the keys that they take.
#pragma once

#include <string>
#include <vector>

#include "analysis/check.hpp"
#include "analysis/edit/edit_plan.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kNameGone = "NAME_GONE";
inline constexpr std::string_view kInheritsOtherwise = "INHERITS_OTHERWISE";
}  // namespace code

namespace edit {

enum class QueueAction : std::uint8_t { kAdd, kRemove, kRename, kMove, kSplit };

/// Each field is as it is typed for the flag or argument of its name. A list may also hold commas.
struct QueueChange {
  QueueAction action = QueueAction::kAdd;
  std::string queue;
  std::string target;                 ///< the new name, or the new parent
  std::vector<std::string> children;  ///< NAME, or NAME=PERCENT
  std::string capacity;
  std::vector<std::string> labels;  ///< LABEL=CAPACITY
  std::vector<std::string> from;
  std::vector<std::string> to;
  std::string remap;
  std::vector<std::string> submit;
  std::vector<std::string> administer;
  std::vector<std::string> map;
};

struct QueueEdited {
  std::string path;  ///< of the queue afterwards; of its parent if it is gone
  Diagnostics remarks;
};

/// `before` is accepted. Throws InputError for a change that makes no sense; whether Hadoop takes the result
/// is for the caller to check.
[[nodiscard]] QueueEdited change_queue(EditPlan& plan, const Checked& before, const QueueChange& change);

}  // namespace edit
}  // namespace capsched
