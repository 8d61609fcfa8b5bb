#include <fmt/format.h>

#include <algorithm>

#include "config/key_reader.hpp"
#include "config/used_keys.hpp"
#include "core/text.hpp"
#include "render/text/text.hpp"
#include "render/words.hpp"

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
  const auto shown = [](const std::string& key, std::string_view value) {
    // Spaces at the ends count in an ACL.
    const std::string text(shown_value(key, value));
    return trim(text) == text ? text : '"' + text + '"';
  };
  for (const edit::Edit& edit : edits) {
    const Property* old = before.properties.find(edit.old_key.empty() ? edit.key : edit.old_key);
    table.add_row({edit.old_key.empty()
                       ? std::string(short_key(edit.key))
                       : fmt::format("{} -> {}", short_key(edit.old_key), short_key(edit.key)),
                   old != nullptr ? shown(old->key, old->value) : "unset",
                   edit.value ? shown(edit.key, *edit.value) : "unset"});
  }
  if (!edits.empty()) out.table(table);
}

void print_guarantees(Printer& out, std::vector<diff::Change> rows) {
  std::erase_if(rows, [](const diff::Change& row) { return row.kind != diff::ChangeKind::kGuarantee; });
  if (rows.empty()) return;
  for (diff::Change& row : rows) row.indirect = false;
  print_changes_of_a_kind(out, rows);
}

}  // namespace

void print(Printer& out, const commands::EditResult& result) {
  if (!result.edit) {
    print(out, result.verdict);
    return out.line("Nothing was written: mend the file first.");
  }
  const commands::FileEdit& made = *result.edit;
  made.shows_diff ? print_patch(out, made.file, made.edited.diff)
                  : print_edits(out, made.edits, *made.before);
  if (made.shows_guarantees) print_guarantees(out, made.changes);
  print(out, result.verdict.diagnostics);
  if (made.steps.size() > 1) print_steps(out, made.steps);
  out.line(verdict_line(result.verdict, out.style));
  print_policy(out, result.verdict);
  if (made.written) {
    out.line("Wrote {}.", made.file);
    if (made.steps.size() == 1) out.line(made.steps.front().text);
  } else if (!made.changes_file) {
    out.line("Nothing was written: there is nothing to change.");
  } else {
    out.line("Nothing was written.{}",
             made.needs_rebalance ? " To scale the siblings, add --rebalance." : "");
  }
}

}  // namespace capsched::render
