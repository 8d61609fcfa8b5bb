#include "simulator/logs/workload_source.hpp"

#include <fmt/core.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/file_reader.hpp"
#include "simulator/logs/log_set.hpp"
#include "simulator/replay.hpp"

namespace capsched::sim {
namespace {

/// A log that is cut off may start with a brace too, but not with a field's name after it.
bool starts_as_object(std::string_view head) {
  head = after_comments(head);
  if (!head.starts_with('{') || logs::is_docker_json(head)) return false;
  head = after_comments(head.substr(1));
  return head.starts_with('"') || head == "}";
}

/// Whether a line has a time and a level, as any program's log has.
bool looks_logged(std::string_view head) {
  for (const std::string_view line : split(head.substr(0, 4'096), '\n')) {
    for (const std::string_view level : {" INFO ", " WARN ", " ERROR "}) {
      if (!line.empty() && logs::is_digit(line.front()) && line.find(level) != std::string_view::npos)
        return true;
    }
  }
  return false;
}

std::shared_ptr<const JsonDocument> read_large_reply(logs::TextStream& text, const std::string& path) {
  const auto keeps = [&path](std::span<const std::string_view> keys) {
    if (keys[0] != "apps" || (keys.size() > 1 && keys[1] != "app"))
      refuse_large_file(path, limits::kFileBytes);
    return is_replayed_field(keys);
  };
  return std::make_shared<JsonDocument>(text, limits::kSavedAppsBytes, display_name(path), keeps);
}

}  // namespace

WorkloadSource read_workload_source(std::span<const std::string> paths, const FileSource& files) {
  const std::string& first = paths.front();
  logs::LogSet log(files);
  if (paths.size() > 1 || files.is_folder(first)) {
    for (const std::string& path : paths) log.add(path);
    return log.finish(display_name(first));
  }

  logs::TextStream text(first, files);
  const std::string_view head = text.peek(limits::kMiB);
  if (const std::string_view program = logs::other_compression(head); !program.empty())
    throw InputError(code::kBadInput, {display_name(first)},
                     fmt::format("this is compressed by {}, and only gzip can be read", program),
                     "unpack it, or pipe it in and give -");
  const bool is_object = starts_as_object(head);
  const bool is_short = head.size() < limits::kMiB;
  // Whoever gets a short file of another kind can say best what it is.
  if (is_object ||
      (is_short && !text.is_damaged() && !logs::has_manager_line(head, first) && !looks_logged(head))) {
    const std::string_view all = text.peek(limits::kFileBytes + 1);
    if (all.size() > limits::kFileBytes) return read_large_reply(text, first);
    if (text.is_damaged())
      throw InputError(code::kBadInput, {display_name(first)}, "the gzip data are cut off or corrupt",
                       "copy the file again");
    return std::string(all);
  }
  log.add(text, first);
  return log.finish(display_name(first));
}

}  // namespace capsched::sim
