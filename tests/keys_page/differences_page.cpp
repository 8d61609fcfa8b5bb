// Prints docs/differences.md from the table of releases.
#include <fmt/core.h>

#include <array>

#include "config/keys.hpp"

namespace capsched {
namespace {

constexpr std::string_view kIntroduction = R"(# How the releases differ

What capsched knows to differ among [Apache Hadoop 3.1 to 3.5](releases.md). The other pages describe 3.5, and
[Keys](keys.md) says in which release each key came.

This page is made from `config/release_table.def` by `cmake --build --preset release --target differences_page`.
)";

struct Row {
  HadoopVersion first;
  HadoopVersion last;
  std::string_view topic;
  std::string_view does;
  std::string_view others;
};

constexpr std::array kRows{
#define CAPSCHED_OLD_DEFAULT(...)
#define CAPSCHED_TRAIT(id, first, last, ...) Row{HadoopVersion::first, HadoopVersion::last, __VA_ARGS__},
#include "config/release_table.def"
#undef CAPSCHED_TRAIT
#undef CAPSCHED_OLD_DEFAULT
};

void print_differences() {
  fmt::print("{}", kIntroduction);
  std::string_view topic;
  for (const Row& row : kRows) {
    if (row.topic != topic)
      fmt::print("\n## {}\n\n| In | What they do | What the others do |\n|---|---|---|\n", row.topic);
    topic = row.topic;
    fmt::print("| {}{} | {} | {} |\n", name_of(row.first),
               row.first == row.last ? "" : fmt::format(" to {}", name_of(row.last)), row.does, row.others);
  }
  fmt::print("\n## Defaults\n\n| Key | Up to | Default then | Default since |\n|---|---|---|---|\n");
  for (const OldDefault& old : kOldDefaults)
    fmt::print("| `{}` | {} | `{}` | `{}` |\n", name_of(old.key), name_of(old.until), old.value,
               default_of(old.key, kNewestHadoop));
}

}  // namespace
}  // namespace capsched

int main() {
  try {
    capsched::print_differences();
    return 0;
  } catch (const std::exception&) {
    return 1;
  }
}
