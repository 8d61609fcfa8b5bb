// Ambari's form: one key=value on each line.
#include <algorithm>

#include "config/formats/settings.hpp"
#include "config/formats/text_file.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line).starts_with('#'); }

bool sets_scheduler_key(std::string_view line) {
  const std::size_t equals = line.find('=');
  const std::string_view key = trim(line.substr(0, equals));
  return equals != std::string_view::npos && key.starts_with(kKeyPrefix) &&
         key.find(':') == std::string_view::npos;
}

/// Spaces are part of a value: " ops" is a group in an ACL, and " " is nobody. So the only one that is
/// dropped is that of "key = value", where the key has one too.
PropertyEntry read_line(std::string_view line, const SourceLocation& where) {
  if (as_utf8(line) != line)
    throw InputError(code::kBadInput, where, "this line is not UTF-8", "save the file as UTF-8");
  const std::size_t equals = line.find('=');
  const std::string_view key = trim(line.substr(0, equals));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError(code::kBadInput, where, "this line is not KEY=VALUE, as the others are",
                     "join it to the line above, put # before it, or delete it");
  }
  std::string_view value = line.substr(equals + 1);
  const char before = line[equals - 1];
  if ((before == ' ' || before == '\t') && value.starts_with(before) && value.size() > 1)
    value.remove_prefix(1);
  return {.key = std::string(key),
          .value = value.empty() ? std::nullopt : std::optional<std::string>(value),
          .line = where.line};
}

}  // namespace

std::optional<Settings> read_key_values(std::string_view text, const std::string& file) {
  std::vector<std::pair<std::string_view, int>> lines;
  int number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    // Pasting can mix the kinds of line end.
    for (const std::string_view part : split(line, '\r')) {
      if (!is_blank_or_comment(part)) lines.emplace_back(part, number);
    }
  }
  if (std::ranges::none_of(lines, [](const auto& line) { return sets_scheduler_key(line.first); }))
    return std::nullopt;
  Settings settings{.form = "Ambari's key=value lines"};
  for (const auto& [line, at] : lines) add_entry(settings.scheduler, file, read_line(line, {file, at}));
  return settings;
}

}  // namespace capsched::formats
