// Access control lists, as Hadoop reads them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace capsched {

class KeyReader;
struct Property;
struct Value;

struct Acl {
  bool everyone = false;
  std::vector<std::string> users;  ///< sorted, as are the groups
  std::vector<std::string> groups;
  const Property* source = nullptr;  ///< null for a default

  [[nodiscard]] bool is_empty() const { return !everyone && users.empty() && groups.empty(); }
  [[nodiscard]] bool allows(std::string_view user, std::span<const std::string> groups_of_user) const;
  /// Adds those whom `other` allows.
  void merge(const Acl& other);
  /// "everyone", "nobody", or "users alice and bob; group ops".
  [[nodiscard]] std::string describe() const;
};

/// Users, one space, then groups. Any text is legal.
[[nodiscard]] Acl parse_acl(std::string_view text);

/// One bracket of acl_application_max_priority.
struct PriorityAcl {
  Acl who;
  int max_priority = 0;
  std::optional<int> default_priority;
  bool group_first = false;  ///< Hadoop takes the first list for users, whatever it is called
};

/// The highest maximum first, each cut to `cluster_max`. Faults are reported through `keys`.
[[nodiscard]] std::vector<PriorityAcl> parse_priority_acls(const KeyReader& keys, const Value& value,
                                                           int cluster_max);

/// A queue's own lists. Its ancestors' add to the first two: see access.hpp.
struct QueueAcls {
  Acl submit;
  Acl administer;
  std::vector<PriorityAcl> priorities;
};

}  // namespace capsched
