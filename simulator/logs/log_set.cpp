#include "simulator/logs/log_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/assemble.hpp"
#include "simulator/logs/file_reader.hpp"

namespace capsched::sim::logs {
namespace {

constexpr std::string_view kTurnOn =
    "in the ResourceManager's log4j.properties, set "
    "log4j.logger.org.apache.hadoop.yarn.server.resourcemanager=INFO; "
    "RMAuditLogger, rmcontainer.RMContainerImpl and scheduler.common.fica.FiCaSchedulerNode (in 2.x, "
    "scheduler.SchedulerNode) log the containers. If they write to a file of their own, give that too";

std::string listed(const std::vector<LogNote>& notes) {
  std::string text;
  for (const LogNote& note : notes) text += (text.empty() ? "" : "; ") + note.text;
  return text;
}

}  // namespace

std::string_view other_compression(std::string_view head) {
  if (head.starts_with("BZh") && head.substr(std::min<std::size_t>(4, head.size())).starts_with("1AY&SY"))
    return "bzip2";
  if (head.starts_with("\3757zXZ")) return "xz";
  if (head.starts_with("\x28\xB5\x2F\xFD")) return "zstd";
  return head.starts_with("PK\3\4") ? "zip" : "";
}

void LogSet::add(const std::string& path) {
  if (files_.is_folder(path)) return add_folder(path, 1);
  count_file(path);
  TextStream text(path, files_);
  add(text, path);
}

void LogSet::add(TextStream& text, const std::string& path) {
  if (!other_compression(text.peek(16)).empty()) {
    ++packed_files_;
    return;
  }
  if (read_log_file(text, path, facts_)) {
    used_.push_back(display_name(path));
  } else if (!text.is_damaged()) {
    ++other_files_;
  }
  damaged_files_ += text.is_damaged() ? 1 : 0;
}

void LogSet::add_folder(const std::string& path, int levels_below) {
  for (const std::string& inside : files_.list(path)) {
    count_file(path);
    const FileKind kind = files_.kind(inside);
    try {
      if (kind == FileKind::kFolder && levels_below > 0) add_folder(inside, levels_below - 1);
      if (kind != FileKind::kRegular) continue;
      TextStream text(inside, files_);
      add(text, inside);
    } catch (const InputError& error) {
      if (error.diagnostic().code != code::kCannotOpen) throw;
      ++unreadable_files_;
    }
  }
}

void LogSet::count_file(const std::string& path) {
  if (++files_seen_ <= limits::kLogFiles) return;
  throw InputError(code::kLimitExceeded, {display_name(path)},
                   fmt::format("there are more than the limit of {} files", with_commas(limits::kLogFiles)),
                   "name the ResourceManager's files alone, such as logs/*resourcemanager*");
}

ClusterHistory LogSet::finish(const std::string& name) {
  if (used_.empty()) refuse_without_lines(name);
  ClusterHistory history = assemble(facts_);
  history.files = std::move(used_);
  std::vector<LogNote> of_files;
  add_note(of_files, "other_files", other_files_, "file", "with no line of a ResourceManager");
  add_note(of_files, "unreadable_files", unreadable_files_, "file", "that cannot be read");
  add_note(of_files, "compressed_files", packed_files_, "file", "compressed by another program than gzip");
  add_note(of_files, "damaged_files", damaged_files_, "file",
           "from where the gzip data are cut off or corrupt");
  history.set_aside.insert(history.set_aside.begin(), of_files.begin(), of_files.end());
  if (std::ranges::all_of(history.apps, [](const LoggedApplication& app) { return app.containers.empty(); }))
    refuse_without_containers(history, name);
  return history;
}

void LogSet::refuse_without_lines(const std::string& name) const {
  const auto refuse = [&](std::string_view cause, std::string_view fix) {
    throw InputError(code::kBadInput, {name}, std::string(cause), std::string(fix));
  };
  if (packed_files_ > 0)
    refuse("only gzip's compression can be read", "unpack the files, or pipe them in and give -");
  if (unreadable_files_ > 0)
    refuse(count_of(unreadable_files_, "file") + " cannot be read", "check their permissions");
  if (damaged_files_ > 0)
    refuse("the gzip data are cut off or corrupt before any line of a ResourceManager",
           "copy the file again");
  throw InputError(code::kBadInput, {name},
                   "this is neither a JSON workload nor a ResourceManager's log with container lines",
                   fmt::format("give files such as hadoop-yarn-resourcemanager-HOST.log, and no JSON beside "
                               "them. If these are such files, then {}",
                               kTurnOn));
}

void LogSet::refuse_without_containers(const ClusterHistory& history, const std::string& name) const {
  if (facts_.lines.without_date > 0 && facts_.stretches.all().empty())
    throw InputError(code::kBadInput, {name}, "the log's lines have no date that can be read",
                     "its log4j layout needs a date with its year before the time, as in %d{ISO8601}");
  const auto has_note = [&](std::string_view start) {
    return std::ranges::any_of(history.set_aside,
                               [start](const LogNote& note) { return note.kind.starts_with(start); });
  };
  if (has_note("containers_"))
    throw InputError(code::kBadInput, {name},
                     "the log has no application with its submission and a whole container. Set aside: " +
                         listed(history.set_aside),
                     fmt::format("give the earlier files too, or, {}", kTurnOn));
  throw InputError(
      code::kBadInput, {name},
      fmt::format("the log has {} and no container lines", count_of(std::ssize(history.apps), "application")),
      fmt::format("if containers ran in its time, then {}", kTurnOn));
}

}  // namespace capsched::sim::logs
