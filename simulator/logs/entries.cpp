#include "simulator/logs/entries.hpp"

#include <array>

#include "core/text.hpp"
#include "simulator/logs/scanner.hpp"

namespace capsched::sim::logs {
namespace {

/// The placement rules log an application's name as it is, line breaks too, between these words.
struct QuotedName {
  std::string_view before;
  std::string_view after;
};
constexpr std::array kQuotedNames{
    QuotedName{"Have no jurisdiction over application submission '",
               "', moving to next PlacementRule engine"},
    QuotedName{"No matching rule found for application '", "', moving to next PlacementRule engine"},
    QuotedName{"Rejecting application '", " fallback action is set to REJECT."}};

}  // namespace

LineCounts& LineCounts::operator+=(const LineCounts& more) {
  for (const auto count : {&LineCounts::all, &LineCounts::of_manager, &LineCounts::without_date,
                           &LineCounts::damaged, &LineCounts::too_long, &LineCounts::inside_names})
    this->*count += more.*count;
  return *this;
}

void EntryPicker::add(const Line& line, Entries& into) {
  if (line.text.empty() && line.end != Line::End::kNewline) return;
  ++line_;
  ++into.lines.all;
  if (line.end == Line::End::kLimit) ++into.lines.too_long;
  if (!is_docker_json(line.text)) return add_text(line.text, line.end == Line::End::kNewline, into);
  const std::optional<std::string> inner = unwrap_docker_json(line.text);
  inner ? add_text(*inner, true, into) : void(++into.lines.damaged);
}

void EntryPicker::add_text(std::string_view text, bool is_whole, Entries& into) {
  if (name_lines_left_ > 0) {
    ++into.lines.inside_names;
    name_lines_left_ = trim(text).ends_with(name_end_) ? 0 : name_lines_left_ - 1;
    return;
  }
  const std::optional<SplitLine> line = splitter_.split(text);
  if (!line) return;
  watch_for_name(line->message);
  into.list.push_back({line_, times_.read(*line), static_cast<std::uint32_t>(line->message.size()),
                       line->names_logger, is_whole});
  into.messages += line->message;
}

void EntryPicker::watch_for_name(std::string_view message) {
  constexpr int kMostNameLines = 1'000;
  for (const auto& [before, after] : kQuotedNames) {
    if (!message.starts_with(before.front()) || !has_prefix(message, before) ||
        message.find(after) != std::string_view::npos)
      continue;
    name_end_ = after;
    name_lines_left_ = kMostNameLines;
  }
}

bool lack_dates(std::string_view lines) {
  LineSplitter splitter;
  TimeReader times;
  int undated = 0;
  for (const std::string_view text : split(lines, '\n')) {
    const std::optional<SplitLine> line = splitter.split(text);
    if (line && times.read(*line)) return false;
    undated += line ? 1 : 0;
  }
  return undated > 1;  // the first may be cut off
}

}  // namespace capsched::sim::logs
