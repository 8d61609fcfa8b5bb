#include "cli/simulate_timeline.hpp"

#include "cli/json_output.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::cli {
namespace {

/// A spreadsheet takes a cell that starts like a formula for one, even in quotes, unless an apostrophe leads.
std::string text_cell(std::string_view text) {
  const bool like_formula = trim(text).find_first_of("=+-@") == 0;
  return (like_formula ? "\"'" : "\"") + replace_all(printable(text), "\"", "\"\"") + "\"";
}

}  // namespace

Timeline::Timeline(std::string path, const ResourceTypes& types)
    : path_(std::move(path)), types_(types), json_(path_.ends_with(".jsonl")), out_(path_, std::ios::binary) {
  if (!json_) {
    out_ << "time_ms,queue,label";
    for (const std::string& name : types.names()) out_ << ',' << text_cell(name);
    out_ << '\n';
  }
  flush();
}

void Timeline::add(const sim::UsageChange& change) {
  if (json_) {
    std::string line;
    JsonWriter json(line);
    json.begin_object().field("time_ms", change.at).field("queue", change.queue).field("label", change.label);
    write_resources(json.key("used"), types_, change.used);
    json.end_object();
    out_ << line;
    return;
  }
  out_ << change.at << ',' << text_cell(change.queue) << ',' << text_cell(change.label);
  for (std::size_t type = 0; type < types_.size(); ++type) out_ << ',' << change.used[type];
  out_ << '\n';
}

void Timeline::flush() {
  if (out_.flush()) return;
  throw InputError(code::kCannotOpen, {path_}, "the timeline cannot be written",
                   "name a file in a folder that exists and has room");
}

}  // namespace capsched::cli
