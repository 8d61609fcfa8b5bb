#include "simulator/logs/line_prefix.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <ctime>

#include "core/json_reader.hpp"
#include "simulator/logs/scanner.hpp"

namespace capsched::sim::logs {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kLongestPrefix = 1'024;
constexpr std::size_t kNowhere = std::string_view::npos;

/// The classes whose messages are read, the most frequent first.
constexpr std::array kLoggers{
    "RMContainerImpl"sv, "RMAuditLogger"sv, "FiCaSchedulerNode"sv, "AbstractParentQueue"sv, "ParentQueue"sv,
    "RMAppAttemptImpl"sv, "RMAppImpl"sv, "RMNodeImpl"sv, "AbstractLeafQueue"sv, "LeafQueue"sv, "CapacityScheduler"sv,
    "AbstractYarnScheduler"sv, "SchedulerNode"sv, "RMAppAttemptMetrics"sv, "RMAppManager$ApplicationSummary"sv,
    "ApplicationSummary"sv, "RMAppManager"sv, "ResourceManager"sv, "ResourceTrackerService"sv, "RackResolver"sv,
    "CommonNodeLabelsManager"sv, "CSMappingPlacementRule"sv, "FairScheduler"sv, "FSSchedulerNode"sv};

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

bool is_level(std::string_view word) {
  return word == "INFO" || word == "WARN" || word == "ERROR" || word == "DEBUG" || word == "FATAL" || word == "TRACE";
}

/// Where "HH:mm:ss" starts in a word.
std::size_t find_time(std::string_view word) {
  for (std::size_t at = 0; at + 8 <= word.size(); ++at) {
    const char* c = &word[at];
    if (c[2] == ':' && c[5] == ':' && is_digit(c[0]) && is_digit(c[1]) && is_digit(c[3]) && is_digit(c[4]) &&
        is_digit(c[6]) && is_digit(c[7]))
      return at;
  }
  return kNowhere;
}

struct ClassName {
  std::string_view name;  ///< "Name" of "a.b.Name:", "Name:12" or "a.Name.method(File.java:12)"
  bool has_package = false;
};

ClassName class_in(std::string_view word) {
  word = word.substr(0, word.find('('));
  while (true) {
    const std::size_t dot = word.rfind('.');
    const std::string_view last = word.substr(dot + 1);
    if (!last.empty() && is_upper(last.front())) return {last.substr(0, last.find(':')), dot != kNowhere};
    if (dot == kNowhere) return {};
    word = word.substr(0, dot);
  }
}

bool is_read(const ClassName& logger) { return std::ranges::find(kLoggers, logger.name) != kLoggers.end(); }

/// Walks a prefix word by word. What is in brackets is one word.
class PrefixWalk {
 public:
  explicit PrefixWalk(std::string_view line) : line_(line), head_(line.substr(0, kLongestPrefix)) {}

  std::optional<SplitLine> split() {
    while (skip_separators()) {
      const std::size_t start = at_;
      const bool is_group = opens_group();
      const std::string_view word = is_group ? take_group() : take_word();
      if (!has_level_ && is_level(word.substr(0, word.find_last_not_of(": ") + 1))) {
        has_level_ = true;
        continue;
      }
      // A collector's time comes before log4j's.
      const bool may_be_time = !has_level_ || time_at_ == kNowhere;
      if (const std::size_t time = may_be_time ? find_time(word) : kNowhere; time != kNowhere) {
        time_at_ = static_cast<std::size_t>(word.data() - line_.data()) + time;
        continue;
      }
      if (word.empty() || (may_be_time && is_digit(word.front()))) continue;
      const ClassName logger = class_in(word);
      if (time_at_ != kNowhere && is_read(logger) && (has_level_ || logger.has_package || !time_follows()))
        return message_after_logger();
      if (is_group) continue;
      if (logger.has_package) return std::nullopt;
      if (may_be_time) continue;
      if (first_word_at_ == kNowhere) first_word_at_ = start;
      if (word.ends_with(':') || head_.substr(at_).starts_with(" - ")) break;
    }
    // A layout may have no logger. Where it has one that is not read, that starts no message that is.
    return first_word_at_ == kNowhere ? std::nullopt : std::optional(split_at(first_word_at_, false));
  }

 private:
  bool skip_separators() {
    while (at_ < head_.size() && (head_[at_] == ' ' || head_[at_] == '-' || head_[at_] == ':' || head_[at_] == '|' ||
                                  head_[at_] == '\t'))
      ++at_;
    return at_ < head_.size();
  }

  [[nodiscard]] bool opens_group() const { return head_[at_] == '[' || head_[at_] == '(' || head_[at_] == '{'; }

  std::string_view take_group() {
    const char open = head_[at_];
    const char close = open == '[' ? ']' : open == '(' ? ')' : '}';
    const std::size_t start = ++at_;
    for (int depth = 1; at_ < head_.size(); ++at_) {
      depth += static_cast<int>(head_[at_] == open) - static_cast<int>(head_[at_] == close);
      if (depth == 0) return head_.substr(start, at_++ - start);
    }
    return {};
  }

  std::string_view take_word() {
    std::string_view word = head_.substr(at_);
    word = word.substr(0, word.find(' '));
    word = word.substr(0, word.find('\t'));
    word = word.substr(0, word.find('|'));
    at_ += word.size();
    return word;
  }

  /// So that a collector's tag "ResourceManager:" is not taken for the logger.
  [[nodiscard]] bool time_follows() const { return find_time(head_.substr(at_, 32)) != kNowhere; }

  SplitLine message_after_logger() {
    while (skip_separators()) {
      if (opens_group()) {
        take_group();
        continue;
      }
      if (has_level_) break;
      const std::size_t start = at_;
      const std::string_view word = take_word();
      has_level_ = true;
      if (!is_level(word.substr(0, word.find(':')))) at_ = start;
    }
    return split_at(at_, true);
  }

  [[nodiscard]] SplitLine split_at(std::size_t message_at, bool names_logger) const {
    return {line_.substr(0, message_at), time_at_, line_.substr(message_at), names_logger};
  }

  std::string_view line_;
  std::string_view head_;
  std::size_t at_ = 0;
  std::size_t time_at_ = kNowhere;
  std::size_t first_word_at_ = kNowhere;  ///< after the time and the level
  bool has_level_ = false;
};

/// `text` ends in a date and "HH:mm".
std::optional<Millis> read_minute(std::string_view text) {
  struct Layout {
    const char* format;
    std::size_t size;
  };
  constexpr std::array kLayouts{Layout{"%Y-%m-%d %H:%M", 16}, Layout{"%Y-%m-%dT%H:%M", 16}, Layout{"%Y/%m/%d %H:%M", 16},
                                Layout{"%d %b %Y %H:%M", 17}, Layout{"%y/%m/%d %H:%M", 14}, Layout{"%y-%m-%d %H:%M", 14}};
  for (const auto& [format, size] : kLayouts) {
    if (text.size() < size || (text.size() > size && is_digit(text[text.size() - size - 1]))) continue;
    const std::string tail(text.substr(text.size() - size));
    std::tm time{};
    if (!is_digit(tail.front()) || strptime(tail.c_str(), format, &time) != tail.c_str() + size) continue;
    const std::chrono::year_month_day day = std::chrono::year(time.tm_year + 1900) / (time.tm_mon + 1) / time.tm_mday;
    if (!day.ok() || time.tm_year < 70 || time.tm_year >= 200) continue;
    const std::chrono::milliseconds since = std::chrono::sys_days(day).time_since_epoch() +
                                            std::chrono::hours(time.tm_hour) + std::chrono::minutes(time.tm_min);
    return since.count();
  }
  return std::nullopt;
}

int two_digits(std::string_view text) { return (text[0] - '0') * 10 + (text[1] - '0'); }

bool starts_with_two_digits(std::string_view text) { return text.size() >= 2 && is_digit(text[0]) && is_digit(text[1]); }

/// "Z", "+01", "+0100" or "+01:00", perhaps after a space.
std::optional<Millis> read_zone(std::string_view text) {
  if (text.starts_with('Z')) return 0;
  if (text.starts_with(' ')) text.remove_prefix(1);
  if (!(text.starts_with('+') || text.starts_with('-')) || !starts_with_two_digits(text.substr(1))) return std::nullopt;
  const std::string_view rest = text.substr(text.substr(3).starts_with(':') ? 4 : 3);
  const Millis minutes = two_digits(text.substr(1)) * 60 + (starts_with_two_digits(rest) ? two_digits(rest) : 0);
  return (text.front() == '+' ? minutes : -minutes) * 60'000;
}

}  // namespace

std::optional<SplitLine> split_line(std::string_view line) {
  if (line.starts_with('\t')) return std::nullopt;  // a stack trace
  return PrefixWalk(line).split();
}

std::optional<std::string> unwrap_docker_json(std::string_view line) {
  try {
    const JsonDocument document(line, "");
    const std::string_view inner = document.root().required("log").string();
    if (inner.ends_with('\n')) return std::string(inner.substr(0, inner.find_last_not_of("\r\n") + 1));
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::optional<LineTime> TimeReader::read(const SplitLine& line) {
  constexpr std::size_t kMinuteText = 18;  // the longest layout, and the character before it
  const std::size_t minute_end = line.time_at + 5;
  const std::string_view minute = line.prefix.substr(0, minute_end).substr(minute_end - std::min(minute_end, kMinuteText));
  if (minute != minute_text_) {
    minute_text_ = minute;
    minute_ = read_minute(minute);
  }
  std::string_view rest = line.prefix.substr(minute_end + 1);
  const Millis seconds = two_digits(rest);
  if (!minute_ || seconds > 60) return std::nullopt;
  Millis local = *minute_ + seconds * 1000;
  rest.remove_prefix(2);
  if (rest.starts_with(',') || rest.starts_with('.') || rest.starts_with(':')) {
    rest.remove_prefix(1);
    for (Millis unit = 100; !rest.empty() && is_digit(rest.front()); unit /= 10, rest.remove_prefix(1))
      local += unit * (rest.front() - '0');
  }
  return LineTime{local, read_zone(rest)};
}

}  // namespace capsched::sim::logs
