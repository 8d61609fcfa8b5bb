#include "cli/simulate_timeline.hpp"

#include <unistd.h>

#include "cli/json_output.hpp"
#include "core/text.hpp"

namespace capsched::cli {
namespace {

/// A spreadsheet takes a cell that starts like a formula for one, even in quotes, unless an apostrophe leads.
std::string text_cell(std::string_view text) {
  const bool like_formula = trim(text).find_first_of("=+-@") == 0;
  return (like_formula ? "\"'" : "\"") + replace_all(printable(text), "\"", "\"\"") + "\"";
}

}  // namespace

Timeline::Timeline(const std::string& path, const Options& options)
    : output_(path, Output::Kind::kOther, options), json_(path.ends_with(".jsonl")) {}

void Timeline::begin(const ResourceTypes& types) {
  types_ = types;
  std::string heading = "time_ms,queue,label";
  for (const std::string& name : types.names()) heading += ',' + text_cell(name);
  output_.write(json_ ? "" : heading + '\n');
}

void Timeline::add(const sim::UsageChange& change) {
  std::string line;
  if (json_) {
    JsonWriter json(line);
    json.begin_object().field("time_ms", change.at).field("queue", change.queue).field("label", change.label);
    write_resources(json.key("used"), types_, change.used);
    json.end_object();
  } else {
    line = std::to_string(change.at) + ',' + text_cell(change.queue) + ',' + text_cell(change.label);
    for (std::size_t type = 0; type < types_.size(); ++type) line += ',' + std::to_string(change.used[type]);
    line += '\n';
  }
  output_.write(line);
}

void Timeline::end() {
  output_.commit();
  if (output_.is_standard_output()) dup2(STDERR_FILENO, STDOUT_FILENO);
}

}  // namespace capsched::cli
