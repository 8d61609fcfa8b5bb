// Slips in the lists of queues, and in a queue's largest container.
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
  const Property* whole = queue.typed(Key::kQueueMaxAllocation);
  const Property* typed = queue.typed_allocation(type);
  if (typed == nullptr) return;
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
                  : omitted
                      ? fmt::format("add {}={}", types[type].name, tree.settings.max_allocation[type])
                      : fmt::format("write at least {}, or remove the key to inherit the limit", least)};
  });
}

}  // namespace

void check_queues(const QueueTree& tree, Findings& findings) {
  for (const Queue& queue : tree.queues) {
    if (!queue.is_root()) check_name(tree, queue, findings);
    for (const std::size_t type : {kMemory, kVcores}) check_allocation(tree, queue, type, findings);
  }
}

}  // namespace capsched::lint
