#include "commands/set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/edit/lists.hpp"
#include "analysis/edit/rebalance.hpp"
#include "config/used_keys.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"

namespace capsched::commands {
namespace {

std::string full_key(std::string_view typed, const edit::EditPlan& plan, const std::string& queue = "") {
  std::string key(trim(typed));
  if (key.empty()) refuse_request("a key is empty", "write, for example, root.a.capacity=30");
  if (key.starts_with("yarn.") || key.starts_with("capsched.") ||
      plan.files().properties.find(key) != nullptr)
    return key;
  return fmt::format("{}.{}{}", kSchedulerPrefix,
                     queue.empty() || key.starts_with("root.") ? "" : queue + ".", key);
}

std::size_t equals_in(const std::string& assignment, std::string_view form, std::string_view example) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos)
    refuse_request(fmt::format("{} is not {}", quote(assignment), form),
                   fmt::format("write, for example, {}", example));
  return equals;
}

/// A key of the file wins over a pattern, since those of templates may have a * in them.
std::vector<std::string> keys_matching(const std::string& typed, const edit::EditPlan& plan) {
  const std::string pattern(trim(typed));
  const std::string key = plan.is_in_file(pattern) ? pattern : full_key(pattern, plan);
  const Property* elsewhere = plan.files().properties.find(key);
  if (plan.is_in_file(key) || (elsewhere != nullptr && !is_from_site(plan.files(), *elsewhere))) return {key};
  std::vector<std::string> keys = plan.keys_starting("");
  std::erase_if(keys,
                [&](const std::string& one) { return !plan.is_in_file(one) || !concerns_scheduling(one); });
  const auto differs = [&](const std::string& one) { return !policy::matches_key(pattern, one); };
  if (!std::ranges::all_of(keys, differs)) {
    std::erase_if(keys, differs);
    return keys;
  }
  const std::vector<std::string_view> known(keys.begin(), keys.end());
  const std::string meant(short_key(likely_meant(key, known).value_or("")));
  refuse_request(fmt::format("--unset {} matches no key of {}", quote(pattern), plan.files().scheduler_file),
                 elsewhere != nullptr ? fmt::format("remove it from {}", elsewhere->file)
                 : meant.empty()      ? "check its spelling; a * stands for any text"
                                      : "write " + meant);
}

std::vector<edit::Edit> read_edits(const SetRequest& request, edit::EditPlan plan) {
  std::set<std::string> given;
  const auto once = [&given](const std::string& key) {
    if (!given.insert(key).second) refuse_request(quote(short_key(key)) + " is given twice", "keep one");
  };
  std::set<std::string> unset;
  for (const std::string& pattern : request.unset) {
    std::ranges::copy(keys_matching(pattern, plan), std::inserter(unset, unset.end()));
    if (pattern.find('*') == std::string::npos) once(full_key(pattern, plan));
  }
  for (const std::string& assignment : request.assignments) {
    const std::string key = assign(plan, assignment);
    once(key);
    unset.erase(key);
  }
  for (const std::string& key : unset) plan.unset(key);
  for (const std::vector<std::string>* requests : {&request.remove, &request.add}) {
    for (const std::string& typed : *requests) {
      const std::size_t equals = equals_in(typed, "KEY=ENTRY", "queue-mappings=g:ml:root.ml");
      const std::string key = full_key(typed.substr(0, equals), plan);
      for (const std::string_view entry : split(std::string_view(typed).substr(equals + 1), ','))
        requests == &request.add ? edit::add_to_list(plan, key, trim(entry))
                                 : edit::remove_from_list(plan, key, trim(entry));
    }
  }
  return plan.edits();
}

}  // namespace

std::string assign(edit::EditPlan& plan, const std::string& assignment, const std::string& queue) {
  const std::size_t equals = equals_in(assignment, "KEY=VALUE", "root.a.capacity=30");
  if (equals + 1 == assignment.size())
    refuse_request(quote(assignment) + " has no value, and Hadoop ignores an empty one",
                   "remove the key with --unset; for an ACL of nobody, give one space: 'KEY= '");
  std::string key = full_key(assignment.substr(0, equals), plan, queue);
  plan.set(key, assignment.substr(equals + 1));
  return key;
}

EditResult run_set(const SetRequest& request, Session& session) {
  if (request.assignments.empty() && request.unset.empty() && request.add.empty() && request.remove.empty())
    refuse_request("there is nothing to set",
                   "add KEY=VALUE, --unset KEY, --add KEY=ENTRY or --remove KEY=ENTRY");
  FileEditor editor(request.options, session, "set");
  if (!editor.is_readable()) return editor.unedited();
  std::vector<edit::Edit> edits = read_edits(request, editor.new_plan());
  if (request.rebalance)
    std::ranges::move(edit::rebalance(editor.inputs().start(editor.files_with(edits)).tree, edits),
                      std::back_inserter(edits));
  EditResult result = editor.finish(std::move(edits), request.dry_run);
  result.edit.value().needs_rebalance =
      !request.rebalance &&
      std::ranges::count(result.verdict.diagnostics, code::kCapacitySum, &Diagnostic::code) > 0;
  return result;
}

}  // namespace capsched::commands
