#include "render/timeline/timeline.hpp"

#include "core/text.hpp"
#include "render/json/parts.hpp"

namespace capsched::render {
namespace {

/// A spreadsheet takes a cell that starts like a formula for one, even in quotes, unless an apostrophe leads.
std::string text_cell(std::string_view text) {
  const bool like_formula = trim(text).find_first_of("=+-@") == 0;
  return (like_formula ? "\"'" : "\"") + replace_all(printable(text), "\"", "\"\"") + "\"";
}

std::string csv_heading(const ResourceTypes& types) {
  std::string line = "time_ms,queue,label";
  for (const std::string& name : types.names()) line += ',' + text_cell(name);
  return line + '\n';
}

std::string csv_line(const sim::UsageChange& change, const ResourceTypes& types) {
  std::string line =
      std::to_string(change.at) + ',' + text_cell(change.queue) + ',' + text_cell(change.label);
  for (std::size_t type = 0; type < types.size(); ++type) line += ',' + std::to_string(change.used[type]);
  return line + '\n';
}

std::string json_line(const sim::UsageChange& change, const ResourceTypes& types) {
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("time_ms", change.at).field("queue", change.queue).field("label", change.label);
  write_resources(json.key("used"), types, change.used);
  json.end_object();
  return line;
}

}  // namespace

commands::StartTimeline timeline(bool as_json, const std::function<void(std::string_view)>& write) {
  return [=](const ResourceTypes& types) {
    write(as_json ? "" : csv_heading(types));
    return [=](const sim::UsageChange& change) { write((as_json ? json_line : csv_line)(change, types)); };
  };
}

}  // namespace capsched::render
