#include "simulator/logs/file_reader.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/line_reader.hpp"
#include "simulator/logs/messages.hpp"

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

class LineSorter {
 public:
  explicit LineSorter(LogFacts& facts, bool has_dates = true) : facts_(facts), times_(has_dates) {}

  void read(const Line& line) {
    if (line.text.empty() && line.end != Line::End::kNewline) return;
    ++facts_.lines.all;
    if (line.end == Line::End::kLimit) ++facts_.lines.too_long;
    if (!is_docker_json(line.text)) return read_text(line.text, line.end == Line::End::kNewline);
    const std::optional<std::string> inner = unwrap_docker_json(line.text);
    inner ? read_text(*inner, true) : void(++facts_.lines.damaged);
  }

 private:
  void read_text(std::string_view text, bool is_whole) {
    if (name_lines_left_ > 0) {
      ++facts_.lines.inside_names;
      name_lines_left_ = text.ends_with(name_end_) ? 0 : name_lines_left_ - 1;
      return;
    }
    const std::optional<SplitLine> line = splitter_.split(text);
    if (!line) return;
    Message message(*line, is_whole, times_, facts_);
    const bool is_known = read_container_message(message, facts_) || read_audit_message(message, facts_) ||
                          read_application_message(message, facts_) ||
                          read_cluster_message(message, total_, facts_);
    if (!is_known) watch_for_name(line->message);
    const Message::Outcome outcome = message.outcome();
    if (outcome == Message::Outcome::kNoDate) ++facts_.lines.without_date;
    if (outcome == Message::Outcome::kUnused && !message.ok()) ++facts_.lines.damaged;
    // NodeManagers and AMs use the rack resolver too.
    if (outcome != Message::Outcome::kUnused ||
        (line->names_logger && !has_prefix(line->message, "Resolved ")))
      ++facts_.lines.of_manager;
  }

  void watch_for_name(std::string_view message) {
    constexpr int kMostNameLines = 1'000;
    for (const auto& [before, after] : kQuotedNames) {
      if (!has_prefix(message, before) || message.ends_with(after)) continue;
      name_end_ = after;
      name_lines_left_ = kMostNameLines;
    }
  }

  LogFacts& facts_;
  LineSplitter splitter_;
  TimeReader times_;
  ClusterTotal total_;
  std::string_view name_end_;
  int name_lines_left_ = 0;
};

/// Whether these lines have times, and none has a date that can be read.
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

}  // namespace

bool read_log_file(TextStream& text, const std::string& path, LogFacts& facts) {
  const LineCounts before = facts.lines;
  const auto is_managers = [&] { return facts.lines.of_manager > before.of_manager; };
  const std::size_t stretches_before = facts.stretches.all().size();
  facts.stretches.start_file();
  constexpr std::size_t kHead = std::size_t{64} * 1024;
  const bool has_dates = !lack_dates(text.peek(kHead).substr(0, kHead));
  LineReader lines(text);
  LineSorter sorter(facts, has_dates);
  try {
    for (Line line; lines.next(line);) {
      sorter.read(line);
      if (lines.bytes_read() > limits::kLogLeadBytes && !is_managers()) break;
    }
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostic();
    const auto line = std::min<std::int64_t>(facts.lines.all - before.all, std::numeric_limits<int>::max());
    throw InputError(cause.code, {display_name(path), static_cast<int>(line)}, cause.message, cause.fix);
  }
  if (!is_managers()) {
    facts.lines = before;
    return false;
  }
  if (facts.stretches.all().size() > stretches_before)
    ++(has_dates ? facts.dated_files : facts.undated_files);
  if (facts.undated_files > 0 && facts.undated_files + facts.dated_files > 1) {
    throw InputError(code::kBadInput, {display_name(path)},
                     "the lines have no date that can be read, so the files cannot be put in order",
                     "join them with cat, the oldest first, and give -");
  }
  return true;
}

bool has_manager_line(std::string_view lines) {
  LogFacts facts;
  LineSorter sorter(facts);
  while (!lines.empty() && facts.lines.of_manager == 0) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    sorter.read({line.substr(line.rfind('\0') + 1)});
  }
  return facts.lines.of_manager > 0;
}

}  // namespace capsched::sim::logs
