#include "analysis/edit/lists.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/keys.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

bool is_acl_key(std::string_view key) {
  const std::string_view name = key.substr(key.rfind('.') + 1);
  return key == name_of(Key::kAdminAcl) || (name.starts_with("acl_") && name != name_of(Key::kPriorityAcl));
}

bool is_list_key(std::string_view key) {
  return std::ranges::any_of(all_keys(), [key](const KeySpec& spec) {
    return spec.type == KeyType::kList && (key == spec.name || key.ends_with(fmt::format(".{}", spec.name)));
  });
}

/// Hadoop trims each field of a mapping.
std::string_view find_item(std::string_view list, std::string_view entry) {
  const std::vector<std::string_view> items = items_of(list);
  const auto found = std::ranges::find_if(
      items, [entry](std::string_view item) { return split_list(item, ':') == split_list(entry, ':'); });
  return found != items.end() ? *found : std::string_view();
}

/// A rule for one user comes before one for a group, and that before one for everyone.
int generality(std::string_view mapping) {
  const std::vector<std::string_view> fields = split_list(mapping, ':');
  if (fields.size() == 2) return fields[0] == "%application" ? 2 : 0;
  return fields.size() != 3 ? 0 : fields[1] == "%user" ? 2 : fields[0] == "g" ? 1 : 0;
}

std::string with_item(std::string_view list, std::string_view entry, Among among) {
  const std::vector<std::string_view> items = items_of(list);
  if (items.empty()) return std::string(entry);
  const std::string_view gap = items.size() > 1 ? std::string_view(items[0].end(), items[1].begin()) : ",";
  const std::string_view separator = std::ranges::count(gap, ',') > 1 ? "," : gap;
  const auto later = std::ranges::find_if(items, [&](std::string_view item) {
    return generality(item) + (among == Among::kFirst ? 1 : 0) > generality(entry);
  });
  return later != items.end()
             ? with_part_replaced(list, *later, fmt::format("{}{}{}", entry, separator, *later))
             : with_part_replaced(list, items.back(), fmt::format("{}{}{}", items.back(), separator, entry));
}

/// An ACL's text, cut at its first space, and the half that one entry belongs to.
struct AclEdit {
  std::string users;
  std::string groups;
  std::string name;
  bool is_group = false;

  AclEdit(std::string_view text, std::string_view entry) {
    const std::size_t space = std::min(text.find(' '), text.size());
    users = text.substr(0, space);
    groups = text.substr(std::min(space + 1, text.size()));
    const std::size_t colon = entry.find(':');
    const std::string_view kind = colon == std::string_view::npos ? "u" : entry.substr(0, colon);
    name = entry.substr(colon + 1);
    is_group = kind == "g" || kind == "group";
    if ((!is_group && kind != "u" && kind != "user") || name.empty() ||
        name.find_first_of(" \t:*") != std::string::npos)
      refuse_change(quote(entry) + " is no entry of an ACL", "write u:USER or g:GROUP");
  }

  [[nodiscard]] std::string& half() { return is_group ? groups : users; }
  /// Hadoop ignores an empty value, so nobody is one space.
  [[nodiscard]] std::string text() const {
    return trim(groups).empty() && !trim(users).empty() ? users : users + " " + groups;
  }
};

void require_list(const EditPlan& plan, const std::string& key, std::string_view entry) {
  if (!is_acl_key(key) && !is_list_key(key))
    refuse_change(quote(short_key(key)) + " holds no list", "give it a value with KEY=VALUE");
  if (entry.empty()) refuse_change("the entry for " + quote(short_key(key)) + " is empty");
  const bool is_open_by_default =
      key == name_of(Key::kAdminAcl) || (is_acl_key(key) && short_key(key).starts_with("root.acl_"));
  const std::string text = plan.value(key).value_or(is_open_by_default ? "*" : "");
  if (trim(text) == "*") {
    refuse_change(
        fmt::format("{} is *{}, which has no entries", short_key(key), plan.value(key) ? "" : " by default"),
        "give it a list with KEY=VALUE");
  }
  if (!plan.value(key) && key.ends_with(name_of(Key::kAccessibleLabels)))
    refuse_change(fmt::format("{} is not set, so the queue has its parent's labels", short_key(key)),
                  "give it a list with KEY=VALUE");
}

}  // namespace

std::vector<std::string_view> items_of(std::string_view list) {
  std::vector<std::string_view> items;
  for (const std::string_view line : split(list, '\n'))
    std::ranges::copy(split_list(line), std::back_inserter(items));
  return items;
}

std::string with_part_replaced(std::string_view text, std::string_view part, std::string_view by) {
  return fmt::format("{}{}{}", std::string_view(text.begin(), part.begin()), by,
                     std::string_view(part.end(), text.end()));
}

std::string without_item(std::string_view list, std::string_view item) {
  const std::vector<std::string_view> items = items_of(list);
  const auto at = std::ranges::find(items, item.data(), &std::string_view::data);
  if (items.size() == 1) return "";
  return with_part_replaced(list,
                            at + 1 != items.end() ? std::string_view(at->begin(), at[1].begin())
                                                  : std::string_view(at[-1].end(), at->end()),
                            "");
}

void add_to_list(EditPlan& plan, const std::string& key, std::string_view entry, Among among) {
  require_list(plan, key, entry);
  const std::string text = plan.value(key).value_or("");
  if (!is_acl_key(key)) {
    if (find_item(text, entry).empty()) plan.set(key, with_item(text, entry, among));
    return;
  }
  AclEdit acl(text, entry);
  if (!find_item(acl.half(), acl.name).empty()) return;
  // A space in the users' half would start the groups.
  acl.half() = trim(acl.half()).empty() ? acl.name : fmt::format("{},{}", trim(acl.half()), acl.name);
  plan.set(key, acl.text());
}

void remove_from_list(EditPlan& plan, const std::string& key, std::string_view entry) {
  require_list(plan, key, entry);
  const std::string text = plan.value(key).value_or("");
  const auto without = [&](std::string list, std::string_view item) {
    if (find_item(list, item).empty()) {
      refuse_change(fmt::format("{} has no entry {}", short_key(key), quote(entry)),
                    text.empty() ? "it is not set" : "it is " + quote(text));
    }
    for (std::string_view found; !(found = find_item(list, item)).empty();) list = without_item(list, found);
    return list;
  };
  if (is_acl_key(key)) {
    AclEdit acl(text, entry);
    acl.half() = without(acl.half(), acl.name);
    return plan.set(key, acl.text());
  }
  std::string rest = without(text, entry);
  // Unset, a list of labels is the parent's.
  if (rest.empty() && key.ends_with(name_of(Key::kAccessibleLabels))) rest = " ";
  rest.empty() ? plan.unset(key) : plan.set(key, std::move(rest));
}

}  // namespace capsched::edit
