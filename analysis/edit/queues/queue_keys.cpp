#include "analysis/edit/queues/queue_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "analysis/edit/apportion.hpp"
#include "analysis/edit/lists.hpp"
#include "config/key_table.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

struct OwnedKey {
  std::string key;
  std::string prefix;   ///< what stands before the queue's path
  std::string setting;  ///< what follows it
};

std::vector<OwnedKey> keys_of(const EditPlan& plan, const QueueTree& tree, const Queue& queue) {
  for (const Queue& other : tree.queues) {
    if (other.name.find('.') != std::string::npos && other.path.starts_with(queue.path + ".") &&
        !(tree[other.parent].path + ".").starts_with(queue.path + "."))
      refuse_change(fmt::format("the keys of {} cannot be told from those of the queue {}", queue.path,
                                quote(other.name)),
                    "give that one a name without a dot", other.declaration->where());
  }
  std::vector<OwnedKey> owned;
  for (const std::string& prefix : {fmt::format("{}.", kSchedulerPrefix), std::string("capsched.")}) {
    const std::string start = prefix + queue.path + ".";
    for (const std::string& key : plan.keys_starting(start))
      owned.push_back({key, prefix, key.substr(start.size())});
  }
  return owned;
}

/// The keys whose values have a ${variable} in them.
std::vector<std::string> keys_with_variables(const EditPlan& plan) {
  std::vector<std::string> keys = plan.keys_starting("");
  std::erase_if(keys, [&](const std::string& key) {
    return plan.value(key).value_or("").find("${") == std::string::npos;
  });
  return keys;
}

void follow_variables(EditPlan& plan, std::string_view start, std::string_view new_start) {
  for (const std::string& key : keys_with_variables(plan)) {
    const std::string value = plan.value(key).value_or("");
    const std::string changed =
        replace_all(value, fmt::format("${{{}", start), fmt::format("${{{}", new_start));
    if (changed != value) plan.set(key, changed);
  }
}

std::string_view listed_name(std::string_view list, const Queue& queue) {
  for (const std::string_view item : items_of(list)) {
    if (item == queue.name) return item;
  }
  refuse_change(fmt::format("the name of {} comes from a variable", queue.path),
                "write it into the list first", queue.declaration->where());
}

bool is_not_inherited(const KeySpec& spec, const SchedulerSettings& settings) {
  const Key id = spec.id;
  const bool is_lifetime = id == Key::kMaxLifetime || id == Key::kDefaultLifetime;
  const bool is_allocation = id == Key::kQueueMaxAllocationMb || id == Key::kQueueMaxAllocationVcores;
  return spec.scope == KeyScope::kLeaf || id == Key::kAmShare || id == Key::kOrderingPolicy ||
         id == Key::kMultiNodePolicy || (is_lifetime && !settings.has(Trait::kInheritedLifetimes)) ||
         (is_allocation && !settings.has(Trait::kInheritedAllocation));
}

}  // namespace

void check_new_name(const QueueTree& tree, const Queue& parent, std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c >= 0x80;
  };
  if (name.empty() || name == "root" || !std::ranges::all_of(name, is_plain) || printable(name) != name)
    refuse_change(quote(name) + " is no name for a queue", "use letters, digits, - and _");
  if (const Queue* taken = tree.at_path(fmt::format("{}.{}", parent.path, name)))
    refuse_change(taken->path + " exists already", "choose another name", taken->declaration->where());
}

void list_child(EditPlan& plan, const Queue& parent, std::string_view name) {
  add_to_list(plan, parent.key(name_of(Key::kQueues)), name);
}

void unlist_child(EditPlan& plan, const QueueTree& tree, const Queue& queue) {
  const Queue& parent = tree[queue.parent];
  const std::string key = parent.key(name_of(Key::kQueues));
  const std::string list = plan.value(key).value_or("");
  if (const std::string rest = without_item(list, listed_name(list, queue)); !rest.empty())
    return plan.set(key, rest);
  plan.unset(key);
  if (parent.creates_queues) return;
  for (const Key of_parent : {Key::kOrderingPolicy, Key::kAllowZeroSum}) {
    if (parent.typed(of_parent) != nullptr) plan.unset(parent.key(name_of(of_parent)));
  }
}

void rename_in_list(EditPlan& plan, const QueueTree& tree, const Queue& queue, std::string_view name) {
  const std::string key = tree[queue.parent].key(name_of(Key::kQueues));
  const std::string list = plan.value(key).value_or("");
  plan.set(key, with_part_replaced(list, listed_name(list, queue), name));
}

void remove_keys(EditPlan& plan, const QueueTree& tree, const Queue& queue) {
  for (const OwnedKey& owned : keys_of(plan, tree, queue)) {
    if (plan.is_in_file(owned.key)) plan.unset(owned.key);
  }
  for (const std::string& key : keys_with_variables(plan)) {
    if (plan.value(key).value_or("").find("${" + queue.key("")) == std::string::npos) continue;
    const Property* property = plan.files().properties.find(key);
    refuse_change(fmt::format("{} takes its value from a key of {}", short_key(key), queue.path),
                  "write the value there first", property != nullptr ? property->where() : SourceLocation());
  }
}

void move_keys(EditPlan& plan, const QueueTree& tree, const Queue& queue, const std::string& new_path) {
  for (const OwnedKey& owned : keys_of(plan, tree, queue))
    plan.rename(owned.key, fmt::format("{}{}.{}", owned.prefix, new_path, owned.setting));
  follow_variables(plan, queue.key(""), fmt::format("{}.{}.", kSchedulerPrefix, new_path));
}

void hand_down_keys(EditPlan& plan, const QueueTree& tree, const Queue& leaf,
                    const std::vector<std::string>& names, const std::vector<double>& shares) {
  const KeyTable of_queue(KeyScope::kQueue);
  for (const OwnedKey& owned : keys_of(plan, tree, leaf)) {
    const KeyTable::Setting setting = of_queue.find(owned.setting);
    const std::optional<std::string> value = plan.value(owned.key);
    if (!value || !setting || setting.in_template != nullptr ||
        !is_not_inherited(*setting.spec, tree.settings))
      continue;
    const auto key_of = [&](std::size_t child) {
      return leaf.key(fmt::format("{}.{}", names[child], owned.setting));
    };
    plan.rename(owned.key, key_of(0));
    follow_variables(plan, owned.key + "}", key_of(0) + "}");
    const bool is_shared = setting.spec->id == Key::kMaxApplications && leaf.max_applications > 0;
    const std::vector<double> counts = apportion(shares, leaf.max_applications, 0);
    for (std::size_t child = is_shared ? 0 : 1; child < names.size(); ++child)
      plan.set(key_of(child), is_shared ? decimal(std::max(counts[child], 1.0)) : *value);
  }
}

}  // namespace capsched::edit
