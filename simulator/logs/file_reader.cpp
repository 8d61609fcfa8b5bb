#include "simulator/logs/file_reader.hpp"

#include <algorithm>
#include <future>
#include <limits>
#include <thread>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/entries.hpp"
#include "simulator/logs/messages.hpp"

namespace capsched::sim::logs {
namespace {

/// Enough of a file to tell its layout.
constexpr std::size_t kLayoutBytes = std::size_t{64} * 1024;

/// Gives a file's entries, those of a few MiB at a time.
class EntrySource {
 public:
  EntrySource(TextStream& text, bool has_dates) : lines_(text), picker_(has_dates) {}

  /// Replaces what `entries` holds. False if they are the last.
  bool refill(Entries& entries) {
    entries.list.clear();
    entries.messages.clear();
    entries.lines = {};
    const std::uint64_t until = lines_.bytes_read() + 2 * limits::kMiB;
    for (Line line; lines_.bytes_read() < until;) {
      if (!lines_.next(line)) return false;
      picker_.add(line, entries);
    }
    return true;
  }

  [[nodiscard]] std::uint64_t bytes_read() const { return lines_.bytes_read(); }

 private:
  LineReader lines_;
  EntryPicker picker_;
};

/// Reads one file's entries into the facts.
class EntryReader {
 public:
  EntryReader(const std::string& path, LogFacts& facts) : path_(path), facts_(facts) {}

  void read(const Entries& entries) {
    lines += entries.lines;
    const char* text = entries.messages.data();
    for (const Entry& entry : entries.list) {
      try {
        read(entry, {text, entry.size});
      } catch (const InputError& error) {
        const Diagnostic& cause = error.diagnostic();
        const auto line = std::min<std::int64_t>(entry.line, std::numeric_limits<int>::max());
        throw InputError(cause.code, {display_name(path_), static_cast<int>(line)}, cause.message, cause.fix);
      }
      text += entry.size;
    }
  }

  LineCounts lines;

 private:
  void read(const Entry& entry, std::string_view text) {
    Message message(text, entry.is_whole, entry.time, facts_);
    if (!read_container_message(message, facts_) && !read_audit_message(message, facts_) &&
        !read_application_message(message, facts_))
      read_cluster_message(message, total_, facts_);
    const Message::Outcome outcome = message.outcome();
    if (outcome == Message::Outcome::kNoDate) ++lines.without_date;
    if (outcome == Message::Outcome::kUnused && !message.ok()) ++lines.damaged;
    // NodeManagers and AMs use the rack resolver too.
    if (outcome != Message::Outcome::kUnused || (entry.names_logger && !has_prefix(text, "Resolved ")))
      ++lines.of_manager;
  }

  const std::string& path_;
  LogFacts& facts_;
  ClusterTotal total_;
};

/// Another thread picks the next entries while this one reads the last. The result does not depend on that.
void read_all(EntrySource& source, EntryReader& reader) {
  // A browser's worker has no threads, and there libc++ would wait for ever for one that failed to start.
  const std::launch how = std::thread::hardware_concurrency() > 1 ? std::launch::async | std::launch::deferred
                                                                  : std::launch::deferred;
  Entries current;
  Entries next;
  bool has_more = source.refill(current);
  while (has_more && (source.bytes_read() <= limits::kLogLeadBytes || reader.lines.of_manager > 0)) {
    std::future<bool> ahead = std::async(how, [&] { return source.refill(next); });
    reader.read(current);
    has_more = ahead.get();
    std::swap(current, next);
  }
  reader.read(current);
}

}  // namespace

bool read_log_file(TextStream& text, const std::string& path, LogFacts& facts) {
  const bool has_dates = !lack_dates(text.peek(kLayoutBytes).substr(0, kLayoutBytes));
  const std::size_t stretches_before = facts.stretches.all().size();
  facts.stretches.start_file();
  EntrySource source(text, has_dates);
  EntryReader reader(path, facts);
  read_all(source, reader);
  if (reader.lines.of_manager == 0) return false;
  facts.lines += reader.lines;
  if (facts.stretches.all().size() > stretches_before)
    ++(has_dates ? facts.dated_files : facts.undated_files);
  if (facts.undated_files > 0 && facts.undated_files + facts.dated_files > 1) {
    throw InputError(code::kBadInput, {display_name(path)},
                     "there are lines with no date that can be read, so the files cannot be put in order",
                     "join them with cat, the oldest first, and give -");
  }
  return true;
}

bool has_manager_line(std::string_view lines, const std::string& path) {
  EntryPicker picker(true);
  Entries entries;
  for (const std::string_view line : split(lines, '\n'))
    picker.add({line.substr(line.rfind('\0') + 1)}, entries);
  LogFacts facts;
  EntryReader reader(path, facts);
  reader.read(entries);
  return reader.lines.of_manager > 0;
}

}  // namespace capsched::sim::logs
