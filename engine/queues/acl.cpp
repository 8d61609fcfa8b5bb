#include "engine/queues/acl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/java_values.hpp"
#include "config/key_reader.hpp"
#include "core/json_reader.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

constexpr std::string_view kPriorityForm = "[user=alice group=ops max_priority=3 default_priority=1]";
constexpr std::array<std::string_view, 4> kPriorityFields{"user", "group", "max_priority",
                                                          "default_priority"};

template <class Names>
void add_names(std::vector<std::string>& to, const Names& names) {
  to.insert(to.end(), names.begin(), names.end());
  std::erase(to, "");
  std::ranges::sort(to);
  to.erase(std::unique(to.begin(), to.end()), to.end());
}

std::string describe_names(std::string_view noun, const std::vector<std::string>& names) {
  return fmt::format("{}{} {}", noun, names.size() > 1 ? "s" : "", list_of(names, names.size()));
}

std::optional<PriorityAcl> parse_bracket(const KeyReader& keys, const Value& value, std::string_view text) {
  const auto refuse = [&](const std::string& complaint, std::string fix) {
    keys.reject(code::kBadPriorityAcl, value, complaint, std::move(fix));
    return std::nullopt;
  };
  const std::string like = fmt::format("write each bracket like {}", kPriorityForm);
  PriorityAcl made;
  std::optional<int> max;
  std::vector<std::string_view> lists;
  for (const std::string_view pair : split(text, ' ')) {
    const std::vector<std::string_view> sides = java::split(pair, '=');
    if (sides.size() < 2) continue;
    const std::string field = to_lower(trim(sides[0]));
    if (std::ranges::find(kPriorityFields, field) == kPriorityFields.end())
      return refuse(fmt::format("has the unknown field {}", quote(field)), suggest(field, kPriorityFields));
    if (field == "user" || field == "group") {
      made.group_first = made.group_first || (lists.empty() && field == "group");
      lists.push_back(trim(sides[1]));
      continue;
    }
    const std::optional<int> number = java::parse_int(sides[1]);
    if (!number) return refuse(fmt::format("has {}, which is not a whole number", quote(pair)), like);
    if (field == "max_priority") max = number;
    if (field == "default_priority") made.default_priority = std::max(0, *number);
  }
  if (!max) return refuse(fmt::format("gives no max_priority in {}", quote(text)), like);
  if (lists.empty()) return refuse(fmt::format("names no user or group in {}", quote(text)), like);
  made.max_priority = *max;
  made.who = parse_acl(trim(fmt::format("{} {}", lists[0], lists.size() > 1 ? lists[1] : "")));
  made.who.source = value.source;
  return made;
}

}  // namespace

bool Acl::allows(std::string_view user, std::span<const std::string> groups_of_user) const {
  return everyone || std::ranges::binary_search(users, user) ||
         std::ranges::any_of(groups_of_user, [this](const std::string& group) {
           return std::ranges::binary_search(groups, group);
         });
}

void Acl::merge(const Acl& other) {
  everyone = everyone || other.everyone;
  add_names(users, other.users);
  add_names(groups, other.groups);
  if (!everyone) return;
  users.clear();
  groups.clear();
}

std::string Acl::describe() const {
  if (everyone) return "everyone";
  if (users.empty()) return groups.empty() ? "nobody" : describe_names("group", groups);
  return describe_names("user", users) + (groups.empty() ? "" : "; " + describe_names("group", groups));
}

Acl parse_acl(std::string_view text) {
  const std::size_t space = text.find(' ');
  const std::string_view users = text.substr(0, space);
  const std::string_view groups = space == std::string_view::npos ? "" : text.substr(space + 1);
  Acl made{.everyone = trim(users) == "*" || trim(groups) == "*"};
  if (made.everyone) return made;
  add_names(made.users, java::trimmed_strings(users));
  add_names(made.groups, java::trimmed_strings(groups));
  return made;
}

std::vector<PriorityAcl> parse_priority_acls(const KeyReader& keys, const Value& value, int cluster_max) {
  std::vector<PriorityAcl> made;
  for (const std::string_view piece : split(value.text, ']')) {
    const std::size_t open = piece.find('[');
    const std::string_view text = open == std::string_view::npos ? "" : trim(piece.substr(open + 1));
    if (text.empty()) continue;
    std::optional<PriorityAcl> bracket = parse_bracket(keys, value, text);
    if (!bracket) return {};
    bracket->max_priority = std::min(bracket->max_priority, cluster_max);
    made.push_back(std::move(*bracket));
  }
  std::ranges::stable_sort(made, std::greater{}, &PriorityAcl::max_priority);
  return made;
}

}  // namespace capsched
