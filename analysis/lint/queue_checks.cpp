// Slips in the lists of queues, in a queue's largest container and in its limit on running applications.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/lint/checks.hpp"
#include "config/key_reader.hpp"
#include "core/text.hpp"

namespace capsched::lint {
namespace {

/// What is odd about a name, and the fix; empty if nothing is.
std::pair<std::string_view, std::string_view> oddity_of(std::string_view name) {
  if (name.empty()) return {"has no name", "remove the stray comma, or the blank after it"};
  if (name == "root") return {"is named like the root, so its short name cannot be used", "rename it"};
  const auto is_plain = [](char c) { return c > ';' || c == '-' || (c >= '0' && c <= '9'); };
  if (std::ranges::all_of(name, is_plain)) return {};
  if (name.find('.') != std::string_view::npos) {
    return {"has a dot in its name, which Hadoop elsewhere takes for a step in a path",
            "list only the last part of each child's path; a grandchild goes in its own parent's list"};
  }
  if (name.find_first_of(" \t\r\n;") != std::string_view::npos)
    return {"is one queue: only commas separate names", "put a comma between the names"};
  if (name.find_first_of("\"'*$:%") != std::string_view::npos || to_plain_ascii(name) != name)
    return {"has a character that is probably not meant as part of its name", "use letters, digits, - and _"};
  return {};
}

void report_lost_name(const QueueTree& tree, const Queue& queue, Findings& findings) {
  const Queue& holder = tree[tree.look_up(queue.name).value()];
  if (queue.is_leaf() && holder.is_leaf()) return;  // an error already
  findings.add({code::kDuplicateQueue, queue.path + " name", queue.path}, [&] {
    return Advice{fmt::format("in Hadoop {} the name {} means {}, so {} {}", name_of(tree.settings.version),
                              quote(queue.name), holder.path,
                              queue.is_leaf() ? "nothing can be submitted to"
                                              : "no mapping finds, and no ACL holds on,",
                              queue.path),
                  "rename one of the two", queue.declaration->where()};
  });
}

/// The scheduler's value is not only a default for leaves: the root and every parent have it too.
void check_parallel_apps(const QueueTree& tree, const Queue& queue, Findings& findings) {
  const Property* usual = tree.typed(Key::kDefaultMaxParallelApps);
  if (usual == nullptr || queue.typed(Key::kMaxParallelApps) == nullptr) return;
  std::vector<std::string> keys;
  int cap = 0;
  for (const Queue* above = &queue; !above->is_root();) {
    above = &tree[above->parent];
    if (above->typed(Key::kMaxParallelApps) != nullptr || above->max_parallel_apps >= queue.max_parallel_apps)
      continue;
    keys.insert(keys.begin(), above->key(name_of(Key::kMaxParallelApps)));
    cap = above->max_parallel_apps;
  }
  if (keys.empty()) return;
  findings.add({code::kParallelAppsCapped, keys.front(), queue.path}, [&] {
    const std::string_view highest = short_key(keys.front());
    return Advice{
        fmt::format(
            "{} allows {} at once, but {} and all below it run only {}: the scheduler's {} is also the "
            "limit of each parent that sets none",
            queue.path, count_of(queue.max_parallel_apps, "application"),
            highest.substr(0, highest.rfind('.')), cap, name_of(Key::kMaxParallelApps)),
        fmt::format("set {} to at least {}", list_of(keys), queue.max_parallel_apps), usual->where()}
        .with_figures();
  });
}

void check_name(const QueueTree& tree, const Queue& queue, Findings& findings) {
  const Queue& parent = tree[queue.parent];
  if (parent.shadowed || queue.kind == QueueKind::kReservation) return;
  if (queue.shadowed) {
    return findings.add({code::kDuplicateQueue, parent.path, queue.path}, [&] {
      return Advice{
          fmt::format("{} is listed twice: both copies take its capacity, but only one gets applications",
                      queue.path),
          fmt::format("list {} once", queue.name), queue.declaration->where()};
    });
  }
  if (tree.has_lost_name(queue) && queue.name != "root") report_lost_name(tree, queue, findings);
  const auto oddity = oddity_of(queue.name);
  if (oddity.first.empty()) return;
  findings.add({code::kOddQueueName, fmt::format("{} {}", parent.path, oddity.first), queue.path}, [&] {
    return Advice{fmt::format("the child {} of {} {}", quote(queue.name), parent.path, oddity.first),
                  std::string(oddity.second), queue.declaration->where()};
  });
}

/// The digits of an entry memory=DIGITS, which Hadoop reads as bytes.
std::string_view memory_without_unit(std::string_view allocation) {
  constexpr std::string_view kName = "memory=";
  for (const std::string_view entry : split_list(allocation)) {
    if (entry.starts_with(kName) &&
        entry.find_first_not_of("0123456789", kName.size()) == std::string_view::npos)
      return entry.substr(kName.size());
  }
  return {};
}

void check_allocation(const QueueTree& tree, const Queue& queue, std::size_t type, Findings& findings) {
  const Amount most = queue.max_allocation[type];
  const Amount least = tree.settings.min_allocation[type];
  if (most >= least) return;
  const Property* typed = queue.typed_allocation(type, tree.settings.version);
  if (typed == nullptr) return;
  const Property* whole = typed == queue.typed(Key::kQueueMaxAllocation) ? typed : nullptr;
  const ResourceTypes& types = tree.settings.types;
  const std::string_view bytes = whole != nullptr && type == kMemory ? memory_without_unit(whole->value) : "";
  const bool omitted = whole != nullptr && whole->value.find(types.short_name(type)) == std::string::npos;
  const std::string_view cause = !bytes.empty() ? ", because memory= counts bytes"
                                 : omitted      ? ", because a resource that it does not name gets 0"
                                                : "";
  findings.add({code::kAllocationTooSmall, fmt::format("{}{}", type, cause), queue.path, typed}, [&] {
    return Advice{fmt::format("{} = {} allows containers of {}{}; the smallest has {}", short_key(typed->key),
                              quote(typed->value), types.describe_exactly(type, most), cause,
                              types.describe_exactly(type, least)),
                  !bytes.empty() ? fmt::format("write memory-mb={}", bytes)
                  : omitted ? fmt::format("add {}={}", types[type].name, tree.settings.max_allocation[type])
                            : fmt::format("write at least {}, or remove the key to inherit the limit", least)}
        .with_figures();
  });
}

}  // namespace

void check_queues(const QueueTree& tree, Findings& findings) {
  for (const Queue& queue : tree.queues) {
    if (!queue.is_root()) check_name(tree, queue, findings);
    check_parallel_apps(tree, queue, findings);
    for (const std::size_t type : {kMemory, kVcores}) check_allocation(tree, queue, type, findings);
  }
}

}  // namespace capsched::lint
