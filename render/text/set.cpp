#include <fmt/format.h>

#include "config/key_reader.hpp"
#include "config/used_keys.hpp"
#include "core/text.hpp"
#include "render/text/text.hpp"

namespace capsched::render {
namespace {

void print_patch(Printer& out, const std::string& file, const std::vector<std::string>& hunks) {
  if (hunks.empty()) return;
  out.line("--- " + file);
  out.line("+++ " + file);
  for (const std::string& line : hunks) {
    const std::string_view bare = std::string_view(line).substr(0, line.find_last_not_of('\r') + 1);
    std::vector<std::string> pieces;
    for (const std::string_view piece : split(bare, '\t')) pieces.push_back(printable(piece));
    out.unescaped(fmt::format("{}\n", fmt::join(pieces, "\t")));
  }
  out.line();
}

void print_edits(Printer& out, const std::vector<edit::Edit>& edits, const Configuration& before) {
  Table table({"KEY", "BEFORE", "AFTER"});
  for (const edit::Edit& edit : edits) {
    const Property* old = before.properties.find(edit.key);
    table.add_row({std::string(short_key(edit.key)),
                   std::string(old != nullptr ? shown_value(edit.key, old->value) : "unset"),
                   std::string(edit.value ? shown_value(edit.key, *edit.value) : "unset")});
  }
  out.table(table);
}

}  // namespace

void print(Printer& out, const commands::SetResult& result) {
  if (!result.edit) return print(out, result.verdict);
  const commands::FileEdit& made = *result.edit;
  made.dry_run ? print_patch(out, made.file, made.edited.diff) : print_edits(out, made.edits, *made.before);
  print(out, result.verdict);
  if (made.written) return out.line("Wrote {}.", made.file);
  out.line("Nothing was written.{}", made.needs_rebalance ? " To scale the siblings, add --rebalance." : "");
}

}  // namespace capsched::render
