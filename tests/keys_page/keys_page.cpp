// Prints docs/keys.md from the table of keys.
#include <fmt/core.h>

#include <array>

#include "config/keys.hpp"

namespace capsched {
namespace {

constexpr std::string_view kIntroduction = R"(# Keys

Every key that the Capacity Scheduler reads under `yarn.scheduler.capacity`, and the site keys that bear on it.
`capsched check` reports any other key under that prefix. `NAME` stands for a user, a policy or a resource, and `KEY`
for any key of a queue. "Since" is the first of the releases 3.1 to 3.5 that has the key. A key that is read "at
start" needs a restart; one that is read "on use" is not checked when the ResourceManager starts.

This page is made from `config/keys.def` by `cmake --build --preset release --target keys_page`.
)";

/// By KeyScope.
constexpr std::array kSections{
    "Site keys\n\nThese are whole keys, usually in `yarn-site.xml`.",
    "The scheduler\n\nAfter `yarn.scheduler.capacity.`",
    "Any queue\n\nAfter `yarn.scheduler.capacity.PATH.`, where the path starts with `root`, as in all that "
    "follow.",
    "Any queue, for each label\n\nAfter the path, or after `PATH.accessible-node-labels.LABEL.`",
    "Leaves",
    "Parents",
    "Reservable queues"};
/// By KeyType, and by KeyRead.
constexpr std::array kTypes{"text", "list", "boolean", "int", "long", "float", "class", "capacity"};
constexpr std::array kReads{"at start", "at refresh", "on use"};

void print_row(const KeySpec& spec) {
  const std::string_view fallback =
      spec.type == KeyType::kClass ? spec.fallback.substr(spec.fallback.rfind('.') + 1) : spec.fallback;
  std::string summary;
  for (const char c : spec.summary) summary += c == '*' || c == '|' ? std::string{'\\', c} : std::string{c};
  fmt::print("| `{}` | {} | {} | {} | {} | {} |\n", spec.name, kTypes.at(static_cast<std::size_t>(spec.type)),
             fallback.empty() ? "" : fmt::format("`{}`", fallback), name_of(spec.since),
             kReads.at(static_cast<std::size_t>(spec.read)), summary);
}

void print_page() {
  fmt::print("{}", kIntroduction);
  for (std::size_t scope = 0; scope < kSections.size(); ++scope) {
    fmt::print("\n## {}\n\n| Key | Type | Default | Since | Read | Meaning |\n|---|---|---|---|---|---|\n",
               kSections.at(scope));
    for (const KeySpec& spec : all_keys()) {
      if (static_cast<std::size_t>(spec.scope) == scope) print_row(spec);
    }
  }
}

}  // namespace
}  // namespace capsched

int main() {
  try {
    capsched::print_page();
    return 0;
  } catch (const std::exception&) {
    return 1;
  }
}
