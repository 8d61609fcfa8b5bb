// capsched set: changes keys in capacity-scheduler.xml, if Hadoop would accept the result.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/diff/gates.hpp"
#include "analysis/edit/output_file.hpp"
#include "analysis/edit/rebalance.hpp"
#include "cli/commands.hpp"
#include "cli/diagnostic_text.hpp"
#include "cli/inputs.hpp"
#include "cli/json_output.hpp"
#include "cli/source_lines.hpp"
#include "cli/text_output.hpp"
#include "cli/verdict.hpp"
#include "config/formats/text_file.hpp"
#include "config/key_reader.hpp"
#include "config/references.hpp"
#include "config/used_keys.hpp"
#include "config/xml/folder.hpp"
#include "core/diagnostic_list.hpp"
#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"
#include "engine/refresh/refresh.hpp"
#include "engine/start_up/start_up.hpp"

namespace capsched::cli {
namespace {

using Files = std::shared_ptr<const Configuration>;

struct SetOptions {
  std::string conf;
  std::vector<std::string> assignments;
  std::vector<std::string> unset;
  bool dry_run = false;
  bool rebalance = false;
};

[[noreturn]] void refuse_setting(const std::string& message, std::string fix, SourceLocation where = {}) {
  throw InputError(code::kBadInput, std::move(where), message, std::move(fix));
}

/// The file to edit, and the configuration that any bytes in its place would make.
class Target {
 public:
  Target(const std::string& conf, const Options& options)
      : conf_(conf),
        environment_(read_environment(options)),
        file_(local_files()->is_folder(conf) ? scheduler_file_in(conf) : conf) {
    if (rest::is_url(conf))
      refuse_setting("set edits a file, and capsched never writes to a ResourceManager",
                     "run capsched export URL -o FILE, edit that, then capsched diff URL FILE");
    if (conf == "-")
      refuse_setting("set edits a file, not standard input", "name capacity-scheduler.xml or its folder");
    bytes_ = local_files()->read(file_);
    if (!local_files()->is_regular(file_) || formats::first_element(formats::decode_text(bytes_)).empty())
      refuse_setting("set edits an XML file, and this is not one",
                     "convert it first: capsched export FILE -o capacity-scheduler.xml", {file_});
  }

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] Files with(std::string_view bytes) const {
    return local_files()->is_folder(conf_) ? parse_in_folder(bytes, conf_, environment_)
                                           : parse_configuration(bytes, file_, environment_);
  }

 private:
  const std::string& conf_;
  Environment environment_;
  std::string file_;
  std::string bytes_;
};

std::string full_key(std::string_view typed, const Configuration& files) {
  std::string key(trim(typed));
  if (key.empty()) refuse_setting("a key is empty", "write, for example, root.a.capacity=30");
  if (key.starts_with("yarn.") || key.starts_with("capsched.") || files.properties.find(key) != nullptr)
    return key;
  return fmt::format("{}.{}", kSchedulerPrefix, key);
}

std::vector<edit::Edit> read_edits(const SetOptions& set, const Configuration& files) {
  std::vector<edit::Edit> edits;
  const auto add = [&](edit::Edit edit) {
    if (std::ranges::count(edits, edit.key, &edit::Edit::key) > 0)
      refuse_setting(quote(short_key(edit.key)) + " is given twice", "keep one");
    edits.push_back(std::move(edit));
  };
  for (const std::string& assignment : set.assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      refuse_setting(quote(assignment) + " is not KEY=VALUE", "write, for example, root.a.capacity=30");
    if (equals + 1 == assignment.size())
      refuse_setting(quote(assignment) + " has no value, and Hadoop ignores an empty one",
                     "remove the key with --unset; for an ACL of nobody, give one space: 'KEY= '");
    add({full_key(assignment.substr(0, equals), files), assignment.substr(equals + 1)});
  }
  for (const std::string& key : set.unset) add({full_key(key, files), std::nullopt});
  return edits;
}

/// A restart takes what a refresh does not, so this is no reason to refuse.
void warn_of_refresh(const Context& before, Context& after) {
  if (!before.accepted() || !after.accepted()) return;
  const StartUp refreshed = refresh(before.tree, *after.tree.configuration,
                                    after.cluster ? label_totals(*after.cluster) : LabelTotals{});
  for (Diagnostic found : refreshed.diagnostics) {
    if (found.severity != Severity::kError) continue;
    found.severity = Severity::kWarning;
    found.message = "a running ResourceManager refuses this refresh: " + found.message;
    after.diagnostics.push_back(std::move(found));
  }
}

void print_patch(const std::string& file, const std::vector<std::string>& hunks) {
  if (hunks.empty()) return;
  print_line("--- " + file);
  print_line("+++ " + file);
  for (const std::string& line : hunks) {
    std::vector<std::string> pieces;
    for (const std::string_view piece :
         split(std::string_view(line).substr(0, line.find_last_not_of('\r') + 1), '\t'))
      pieces.push_back(printable(piece));
    std::puts(fmt::format("{}", fmt::join(pieces, "\t")).c_str());
  }
  print_line();
}

void print_edits(const std::vector<edit::Edit>& edits, const Configuration& before) {
  Table table;
  for (const char* heading : {"KEY", "BEFORE", "AFTER"}) table.add_column(heading, Table::Align::kLeft);
  for (const edit::Edit& edit : edits) {
    const Property* old = before.properties.find(edit.key);
    table.add_row({std::string(short_key(edit.key)),
                   std::string(old != nullptr ? shown_value(edit.key, old->value) : "unset"),
                   std::string(edit.value ? shown_value(edit.key, *edit.value) : "unset")});
  }
  table.print();
  print_line();
}

void write_edits(const Context& after, const std::vector<edit::Edit>& edits, bool written,
                 const Options& options) {
  JsonWriter json(stdout);
  begin_result(json, options.version(), after.diagnostics);
  json.field("written", written).key("edits").begin_object();
  for (const edit::Edit& edit : edits)
    edit.value ? json.field(edit.key, shown_value(edit.key, *edit.value)) : json.key(edit.key).null();
  json.end_object().end_object();
}

int run_set(const Options& options, const SetOptions& set) {
  if (set.assignments.empty() && set.unset.empty())
    refuse_setting("there is nothing to set", "add KEY=VALUE or --unset KEY");
  const Target target(set.conf, options);
  const auto judge = [&](const Files& files) {
    return make_context(start_up(files, options.version()), options);
  };
  const Files old_files = target.with(target.bytes());
  const Context before = judge(old_files);
  if (has_errors(old_files->diagnostics)) return report_verdict(before, options);

  std::vector<edit::Edit> edits = read_edits(set, *old_files);
  edit::Edited edited = edit::edit_xml(target.bytes(), target.file(), edits);
  if (set.rebalance) {
    std::ranges::move(edit::rebalance(start_up(target.with(edited.bytes), options.version()).tree, edits),
                      std::back_inserter(edits));
    edited = edit::edit_xml(target.bytes(), target.file(), edits);
  }
  keep_source(target.file(), edited.bytes);
  const Files new_files = target.with(edited.bytes);
  edit::check_effect(*old_files, *new_files, edits);
  Context after = judge(new_files);
  diff::demote_known_warnings(after.diagnostics, before.diagnostics);
  warn_of_refresh(before, after);
  settle(after.diagnostics, options);

  const int status = exit_status(after.diagnostics, options);
  const bool writes = status == kExitAccepted && !set.dry_run && edited.bytes != target.bytes();
  if (writes) {
    edit::OutputFile file(target.file());
    file.write(edited.bytes);
    file.commit(target.bytes());
  }
  if (options.json()) {
    write_edits(after, edits, writes, options);
    return status;
  }
  set.dry_run ? print_patch(target.file(), edited.diff) : print_edits(edits, *old_files);
  print_diagnostics(after.diagnostics, options);
  print_line(verdict_line(after.diagnostics, options));
  const bool is_sum =
      !set.rebalance && std::ranges::count(after.diagnostics, code::kCapacitySum, &Diagnostic::code) > 0;
  print_line(writes ? "Wrote " + target.file() + "."
                    : fmt::format("Nothing was written.{}",
                                  is_sum ? " To scale the siblings, add --rebalance." : ""));
  return status;
}

}  // namespace

void define_set(CommandLine& line) {
  const auto set = std::make_shared<SetOptions>();
  line.add_without_configuration(
          {"set",
           "Change keys in capacity-scheduler.xml, if Hadoop would accept the result.",
           {"conf root.etl.user-limit-factor=2",
            "conf root.queues=default,prod,ml root.ml.capacity=20 --rebalance --dry-run",
            "conf --unset root.etl.maximum-capacity"}},
          [set](const Options& options) { return run_set(options, *set); })
      .required("CONF", "", set->conf, "capacity-scheduler.xml, or its folder")
      .rest("SETTING", set->assignments, "KEY=VALUE; the key may leave out yarn.scheduler.capacity.")
      .repeated("--unset", "KEY", set->unset, "Remove a key")
      .flag("--rebalance", set->rebalance,
            "Scale the siblings' percentages, so that each label still totals 100")
      .flag("--dry-run", set->dry_run, "Show the change as a diff, and write nothing");
}

}  // namespace capsched::cli
