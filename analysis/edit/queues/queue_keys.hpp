// The keys that belong to a queue, and its place in its parent's list.
#pragma once

#include <string>
#include <vector>

#include "analysis/edit/edit_plan.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::edit {

// All of these throw InputError.

/// Refuses a name that is taken, or that Hadoop would read as something else.
void check_new_name(const QueueTree& tree, const Queue& parent, std::string_view name);

void list_child(EditPlan& plan, const Queue& parent, std::string_view name);
/// A parent that loses its last child becomes a leaf, and loses the keys that only a parent may have.
void unlist_child(EditPlan& plan, const QueueTree& tree, const Queue& queue);
void rename_in_list(EditPlan& plan, const QueueTree& tree, const Queue& queue, std::string_view name);

// For the queue and all below it, capsched's own keys too.
void remove_keys(EditPlan& plan, const QueueTree& tree, const Queue& queue);
/// A ${variable} that names one of them follows.
void move_keys(EditPlan& plan, const QueueTree& tree, const Queue& queue, const std::string& new_path);

/// Gives each of a leaf's new children the keys that they would not inherit. They share its
/// maximum-applications.
void hand_down_keys(EditPlan& plan, const QueueTree& tree, const Queue& leaf,
                    const std::vector<std::string>& names, const std::vector<double>& shares);

}  // namespace capsched::edit
