// Adds one entry to a key that holds a list, or removes one, and leaves the others as they are typed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/edit/edit_plan.hpp"

namespace capsched::edit {

// In an ACL an entry is u:USER, g:GROUP or a user's name; in queue-mappings, a mapping; elsewhere, any item.
// Both throw InputError.

/// The place of a new entry among those that are as general as it is.
enum class Among : std::uint8_t { kFirst, kLast };

/// Nothing changes if it is there already. A mapping goes ahead of the more general ones.
void add_to_list(EditPlan& plan, const std::string& key, std::string_view entry, Among among = Among::kLast);
void remove_from_list(EditPlan& plan, const std::string& key, std::string_view entry);

/// The items between commas and line ends, as views of the text.
[[nodiscard]] std::vector<std::string_view> items_of(std::string_view list);
/// `item` is a view of the list. One separator goes with it.
[[nodiscard]] std::string without_item(std::string_view list, std::string_view item);
/// `part` is a view of the text.
[[nodiscard]] std::string with_part_replaced(std::string_view text, std::string_view part,
                                             std::string_view by);

}  // namespace capsched::edit
