#include "simulator/logs/line_prefix.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/json_reader.hpp"
#include "simulator/logs/scanner.hpp"

namespace capsched::sim::logs {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kLongestPrefix = 1'024;
constexpr std::size_t kNowhere = std::string_view::npos;

/// The classes whose messages are read, the most frequent first.
constexpr std::array kLoggers{"RMContainerImpl"sv,
                              "RMAuditLogger"sv,
                              "FiCaSchedulerNode"sv,
                              "AbstractParentQueue"sv,
                              "ParentQueue"sv,
                              "RMAppAttemptImpl"sv,
                              "RMAppImpl"sv,
                              "RMNodeImpl"sv,
                              "AbstractLeafQueue"sv,
                              "LeafQueue"sv,
                              "CapacityScheduler"sv,
                              "AbstractYarnScheduler"sv,
                              "SchedulerNode"sv,
                              "RMAppAttemptMetrics"sv,
                              "RMAppManager$ApplicationSummary"sv,
                              "ApplicationSummary"sv,
                              "RMAppManager"sv,
                              "ResourceManager"sv,
                              "ResourceTrackerService"sv,
                              "RackResolver"sv,
                              "CommonNodeLabelsManager"sv,
                              "CSMappingPlacementRule"sv,
                              "FairScheduler"sv,
                              "FSSchedulerNode"sv};

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

bool is_separator(char c) { return c == ' ' || c == '-' || c == ':' || c == '|' || c == '\t'; }
bool is_bracket(char c) { return c == '[' || c == '(' || c == '{'; }

bool is_level(std::string_view word) {
  return word == "INFO" || word == "WARN" || word == "ERROR" || word == "DEBUG" || word == "FATAL" ||
         word == "TRACE";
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
      const bool is_group = is_bracket(head_[at_]);
      const std::string_view word = is_group ? take_group() : take_word();
      if (!has_level_ && is_level(word.substr(0, word.find_last_not_of(": ") + 1))) {
        has_level_ = true;
        has_time_then_level_ = time_at_ != kNowhere;
        continue;
      }
      // A collector's time comes before log4j's.
      const bool may_be_time = !has_level_ || time_at_ == kNowhere;
      if (const std::size_t time = may_be_time ? find_time(word) : kNowhere; time != kNowhere) {
        time_at_ = static_cast<std::size_t>(word.data() - line_.data()) + time;
        time_end_ = at_;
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

  // After split().
  [[nodiscard]] bool has_time_then_level() const { return has_time_then_level_; }
  [[nodiscard]] std::size_t time_at() const { return time_at_; }
  [[nodiscard]] std::size_t time_end() const { return time_end_; }
  /// Nothing past the character here has had a say.
  [[nodiscard]] std::size_t position() const { return at_; }

 private:
  bool skip_separators() {
    while (at_ < head_.size() && is_separator(head_[at_])) ++at_;
    return at_ < head_.size();
  }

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
      if (is_bracket(head_[at_])) {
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
  std::size_t time_end_ = 0;
  std::size_t first_word_at_ = kNowhere;  ///< after the time and the level
  bool has_level_ = false;
  bool has_time_then_level_ = false;
};

/// Some layouts name the source last: "%m (%c)", and "%t | %m | %F:%L". Nothing for a line of another.
std::optional<SplitLine> split_before_source(std::string_view line) {
  const std::size_t space = line.rfind(' ');
  const std::string_view source = line.substr(space + 1);
  line = line.substr(0, space);
  if (source.starts_with("(org.apache.hadoop.") && source.ends_with(')')) return PrefixWalk(line).split();
  if (!line.ends_with(" |") || source.find(".java:") == kNowhere) return std::nullopt;
  line.remove_suffix(2);
  std::optional<SplitLine> found = PrefixWalk(line).split();
  if (const std::size_t bar = found ? found->message.find(" | ") : kNowhere; bar != kNowhere)
    found->message.remove_prefix(bar + 3);
  return found;
}

}  // namespace

std::optional<SplitLine> LineSplitter::split(std::string_view line) {
  if (line.starts_with('\t')) return std::nullopt;  // a stack trace
  if (const std::string_view tail = tail_of(line); !tail.empty()) {
    if (const Known& known = slot_for(tail); known.tail == tail) {
      if (known.message_at == 0) return std::nullopt;
      const std::size_t size = stamp_.size() + known.message_at;
      return SplitLine{
          {line.data(), size}, time_at_, {line.data() + size, line.size() - size}, known.names_logger};
    }
  }
  if (const std::optional<SplitLine> found = split_before_source(line)) return found;
  PrefixWalk walk(line);
  const std::optional<SplitLine> found = walk.split();
  if (!walk.has_time_then_level()) return found;
  stamp_ = line.substr(0, walk.time_end());
  time_at_ = walk.time_at();
  if (found && found->names_logger && found->prefix.ends_with(' '))
    delimiter_ = found->prefix[found->prefix.size() - 2];
  const std::string_view tail = tail_of(line);
  if (!tail.empty() && walk.position() <= stamp_.size() + tail.size())
    slot_for(tail) = {std::string(tail), found ? found->prefix.size() - stamp_.size() : 0,
                      found && found->names_logger};
  return found;
}

std::string_view LineSplitter::tail_of(std::string_view line) const {
  const std::size_t seconds_at = time_at_ + 6;
  if (stamp_.empty() || line.size() <= stamp_.size() ||
      std::memcmp(line.data(), stamp_.data(), seconds_at) != 0)
    return {};
  for (std::size_t at = seconds_at; at < stamp_.size(); ++at) {
    if (is_digit(stamp_[at]) ? !is_digit(line[at]) : line[at] != stamp_[at]) return {};
  }
  const std::string_view rest(line.data() + stamp_.size(),
                              std::min(line.size(), kLongestPrefix) - stamp_.size());
  std::size_t end = rest.find(delimiter_);
  while (end != kNowhere && end + 2 < rest.size() && rest[end + 1] != ' ')
    end = rest.find(delimiter_, end + 1);
  if (end == kNowhere || end + 2 >= rest.size() || is_separator(rest[end + 2]) || is_bracket(rest[end + 2]))
    return {};
  return {rest.data(), end + 2};
}

LineSplitter::Known& LineSplitter::slot_for(std::string_view tail) {
  // The middle of a long one is a package, which is nearly always the same.
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  std::uint64_t hash = tail.size();
  for (std::size_t at = 0; at < 3 * kWord && at + kWord <= tail.size(); at += kWord) {
    std::uint64_t front = 0;
    std::uint64_t back = 0;
    std::memcpy(&front, tail.data() + at, kWord);
    std::memcpy(&back, tail.data() + tail.size() - kWord - at, kWord);
    hash = (std::rotl(hash, 29) + front + std::rotl(back, 13)) * 0x9E3779B97F4A7C15U;
  }
  return known_[(hash >> 48U) % kKnownPrefixes];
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

}  // namespace capsched::sim::logs
