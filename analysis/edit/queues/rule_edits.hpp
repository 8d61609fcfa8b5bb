// Keeps the mappings and the JSON rules pointing at the queues that they mean.
#pragma once

#include <string>

#include "analysis/edit/edit_plan.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::edit {

/// What becomes of a queue, and of those below it.
struct Relocation {
  std::string from;        ///< empty if none moves
  std::string to;          ///< empty if the rules that lead there are to go
  bool is_merged = false;  ///< `to` is a leaf that stands in for them all
};

/// Call it once the lists of queues are edited: a short name that has become ambiguous is written in full.
void carry_rules(EditPlan& plan, const QueueTree& before, const Relocation& relocation);

/// `who` is u:USER or g:GROUP. The rule is a mapping or JSON, as the others are. Throws InputError.
void add_rule(EditPlan& plan, const QueueTree& before, std::string_view who, const std::string& path);

}  // namespace capsched::edit
