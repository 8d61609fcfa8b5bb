#include "cli/edit_commands.hpp"

#include "commands/convert.hpp"
#include "commands/queue.hpp"
#include "commands/set.hpp"

namespace capsched::cli {
namespace {

using edit::QueueAction;

/// With the file, which is the first argument, and the options that every edit has.
template <class Request>
std::pair<CLI::App&, Request&> add_edit(CommandLine& line, const About& about,
                                        commands::EditResult (*run)(const Request&, commands::Session&)) {
  const auto made = line.add<Request>(about, reporting(run));
  option(made.first, "CONF", "", made.second.options.conf, "capacity-scheduler.xml, or its folder")
      ->required();
  take_policy(made.first, made.second.options);
  made.first.add_flag("--dry-run", made.second.dry_run, "Show the change as a diff, and write nothing");
  return made;
}

std::pair<CLI::App&, edit::QueueChange&> add_queue_edit(CommandLine& line, const About& about,
                                                        QueueAction action) {
  auto [command, request] = add_edit(line, about, commands::run_queue);
  request.change.action = action;
  option(command, "QUEUE", "", request.change.queue,
         action == QueueAction::kAdd ? "Its path; a name alone goes under root"
                                     : "Its path, or a name that only it has")
      ->required();
  option(command, "--set", "KEY=VALUE", request.settings,
         "Set a key too; one that does not start with root is the queue's own");
  return {command, request.change};
}

CLI::Option* take_share(CLI::App& command, edit::QueueChange& change, const char* help) {
  option(command, "--label", "LABEL=CAPACITY", change.labels, "Its capacity on a label");
  option(command, "--from", "A,B", change.from, "The siblings that give the share; all of them unless given");
  return option(command, "--capacity", "CAPACITY", change.capacity, help);
}

void take_heirs(CLI::App& command, edit::QueueChange& change) {
  option(command, "--to", "A,B", change.to, "The siblings that get its share; all of them unless given");
}

void define_queue_add(CommandLine& line) {
  const About about{"queue add",
                    "Add a leaf, with its share, ACLs and mappings.",
                    {"conf root.ml --capacity 10% --submit g:ml --map g:ml",
                     "conf root.prod.bi --capacity 2w --set maximum-capacity=50",
                     "conf root.ml --capacity 10% --label gpu=80% --from default"}};
  auto [command, change] = add_queue_edit(line, about, QueueAction::kAdd);
  take_share(command, change,
             "A percentage of the parent, whatever the siblings have; or a weight or amounts")
      ->required();
  option(command, "--submit", "u:USER,g:GROUP", change.submit, "Who may submit to it");
  option(command, "--administer", "u:USER,g:GROUP", change.administer, "Who may administer it");
  option(command, "--map", "u:USER,g:GROUP", change.map, "Whose submissions go there");
}

void define_queue_remove(CommandLine& line) {
  const About about{"queue remove",
                    "Remove a queue and those below it, with their keys and mappings.",
                    {"conf root.prod.reports", "conf reports --to etl --remap etl"}};
  auto [command, change] = add_queue_edit(line, about, QueueAction::kRemove);
  take_heirs(command, change);
  option(command, "--remap", "LEAF", change.remap,
         "Where its mappings lead from now on; they go unless given");
}

void define_queue_rename(CommandLine& line) {
  const About about{"queue rename",
                    "Give a queue another name, in all its keys and mappings.",
                    {"conf root.prod.etl pipelines"}};
  auto [command, change] = add_queue_edit(line, about, QueueAction::kRename);
  option(command, "NAME", "", change.target, "The new name")->required();
}

void define_queue_move(CommandLine& line) {
  const About about{"queue move",
                    "Put a queue under another parent.",
                    {"conf root.prod.reports root", "conf reports root --capacity 10% --from default"}};
  auto [command, change] = add_queue_edit(line, about, QueueAction::kMove);
  option(command, "PARENT", "", change.target, "The new parent")->required();
  take_share(command, change, "Its share of the new parent; unless given, every leaf keeps its guarantee");
  take_heirs(command, change);
}

void define_queue_split(CommandLine& line) {
  const About about{"queue split",
                    "Turn a leaf into a parent whose children share its guarantee.",
                    {"conf root.prod.etl nightly=70 hourly=30", "conf etl a b c"}};
  auto [command, change] = add_queue_edit(line, about, QueueAction::kSplit);
  option(command, "CHILD", "", change.children,
         "NAME=PERCENT, or NAME for an even part of the rest; the leaf's mappings lead to the first")
      ->required()
      ->allow_extra_args();
}

}  // namespace

void define_set(CommandLine& line) {
  const About about{"set",
                    "Change keys in capacity-scheduler.xml, if Hadoop would accept the result.",
                    {"conf root.etl.user-limit-factor=2", "conf root.etl.capacity=20 --rebalance --dry-run",
                     "conf --add queue-mappings=u:ana:root.etl --add root.etl.acl_submit_applications=u:ana",
                     "conf --unset 'root.*.maximum-capacity'"}};
  auto [command, request] = add_edit(line, about, commands::run_set);
  option(command, "SETTING", "", request.assignments,
         "KEY=VALUE; the key may leave out yarn.scheduler.capacity.")
      ->allow_extra_args();
  option(command, "--unset", "KEY", request.unset, "Remove a key, or all that match a pattern with *");
  option(command, "--add", "KEY=ENTRY", request.add,
         "Add a mapping, u:USER or g:GROUP of an ACL, or an item of another list");
  option(command, "--remove", "KEY=ENTRY", request.remove, "Remove one");
  command.add_flag("--rebalance", request.rebalance,
                   "Scale the siblings' percentages, so that each label still totals 100");
}

void define_queue(CommandLine& line) {
  line.add_group("queue", "Add, remove, rename, move or split a queue in capacity-scheduler.xml.");
  for (const auto define :
       {define_queue_add, define_queue_remove, define_queue_rename, define_queue_move, define_queue_split})
    define(line);
}

void define_convert(CommandLine& line) {
  const About about{"convert",
                    "Write the capacities as weights, percentages or amounts, and move no guarantee.",
                    {"conf --to weights", "conf --to absolute --nodes 40x256Gi/64 --dry-run"}};
  auto [command, request] = add_edit(line, about, commands::run_convert);
  one_of(command.add_option("--to", request.to, "The kind of capacity")->required(),
         {"weights", "percentages", "absolute"});
}

}  // namespace capsched::cli
