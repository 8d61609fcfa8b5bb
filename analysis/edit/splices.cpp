#include "analysis/edit/splices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/xml/redaction.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

constexpr std::ptrdiff_t kContextLines = 3;

using Lines = std::vector<std::string_view>;

Lines whole_lines(std::string_view text) {
  Lines lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

/// Old lines from `first` up to `last`, and how many take their place.
struct Replaced {
  std::ptrdiff_t first;
  std::ptrdiff_t last;
  std::ptrdiff_t added;
};

/// Widens each splice to whole lines, joining those that then touch, and drops the lines that stay the same.
std::vector<Replaced> by_lines(std::string_view text, const std::vector<Splice>& splices) {
  const auto line_end = [text](std::size_t at) { return std::min(text.find('\n', at), text.size() - 1) + 1; };
  std::vector<Replaced> found;
  std::ptrdiff_t line = 0;
  std::size_t counted = 0;
  for (auto splice = splices.begin(); splice != splices.end();) {
    const std::size_t begin = text.substr(0, splice->old.begin).rfind('\n') + 1;
    std::size_t end = line_end(splice->old.end);
    std::vector<Splice> group;
    for (; splice != splices.end() && (group.empty() || splice->old.begin < end); ++splice) {
      group.push_back({{splice->old.begin - begin, splice->old.end - begin}, splice->text});
      end = line_end(splice->old.end);
    }
    const std::string changed = spliced(text.substr(begin, end - begin), group);
    const Lines before = whole_lines(text.substr(begin, end - begin));
    const Lines after = whole_lines(changed);
    const auto [old_first, new_first] = std::ranges::mismatch(before, after);
    const auto [old_last, new_last] = std::mismatch(before.rbegin(), std::reverse_iterator(old_first),
                                                    after.rbegin(), std::reverse_iterator(new_first));
    line += std::ranges::count(text.substr(counted, begin - counted), '\n');
    counted = begin;
    found.push_back({line + (old_first - before.begin()), line + (old_last.base() - before.begin()),
                     new_last.base() - new_first});
  }
  return found;
}

/// A masked line would not match the file, so the context stops short of one. patch wants as much on each
/// side.
std::ptrdiff_t context_around(const Lines& redacted, std::ptrdiff_t first, std::ptrdiff_t last) {
  const auto is_masked = [&](std::ptrdiff_t line) {
    return line >= 0 && line < std::ssize(redacted) && hides_something(redacted[line]);
  };
  std::ptrdiff_t context = 0;
  while (context < kContextLines && !is_masked(first - context - 1) && !is_masked(last + context)) ++context;
  return context;
}

/// An empty range is named by the line before it.
std::string line_range(std::ptrdiff_t first, std::ptrdiff_t count) {
  return fmt::format("{},{}", count == 0 ? first : first + 1, count);
}

}  // namespace

std::string spliced(std::string_view text, const std::vector<Splice>& splices) {
  std::string made;
  std::size_t done = 0;
  for (const Splice& splice : splices) {
    made.append(text.substr(done, splice.old.begin - done)).append(splice.text);
    done = splice.old.end;
  }
  return made.append(text.substr(done));
}

std::vector<std::string> hunks(std::string_view text, const std::vector<Splice>& splices) {
  const std::string old_text = redact_xml(text);
  const std::string new_text = redact_xml(spliced(text, splices));
  const Lines old = whole_lines(old_text);
  const Lines made = whole_lines(new_text);
  const std::vector<Replaced> changes = by_lines(text, splices);
  std::vector<std::string> out;
  std::ptrdiff_t grown = 0;
  std::ptrdiff_t at = 0;
  for (auto change = changes.begin(); change != changes.end();) {
    auto end = change + 1;
    while (end != changes.end() && end->first <= (end - 1)->last + 2 * kContextLines &&
           std::none_of(old.begin() + (end - 1)->last, old.begin() + end->first, hides_something))
      ++end;
    const std::ptrdiff_t context = context_around(old, change->first, (end - 1)->last);
    const std::ptrdiff_t first = at = std::max(change->first - context, at);
    const std::ptrdiff_t grown_before = grown;
    const std::size_t header = out.size();
    out.emplace_back();
    const auto copy_up_to = [&](std::ptrdiff_t last, char sign) {
      for (; at < std::min(last, std::ssize(old)); ++at) out.push_back(sign + with_masks(old[at]));
    };
    for (; change != end; ++change) {
      copy_up_to(change->first, ' ');
      copy_up_to(change->last, '-');
      for (std::ptrdiff_t line = 0; line < change->added; ++line)
        out.push_back('+' + with_masks(made[change->first + grown + line]));
      grown += change->added - (change->last - change->first);
    }
    copy_up_to(at + context, ' ');
    out[header] = fmt::format("@@ -{} +{} @@", line_range(first, at - first),
                              line_range(first + grown_before, at - first + grown - grown_before));
  }
  return out;
}

}  // namespace capsched::edit
