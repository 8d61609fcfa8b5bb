#include "edit/splices.hpp"

#include <fmt/core.h>

#include <algorithm>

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

/// Old lines from `first` up to `last`, and those that take their place.
struct Replaced {
  std::ptrdiff_t first;
  std::ptrdiff_t last;
  std::vector<std::string> lines;
};

/// Widens each splice to whole lines, joining those that then touch, and drops the lines that stay the same.
std::vector<Replaced> by_lines(std::string_view text, const std::vector<Splice>& splices) {
  const auto line_end = [text](std::size_t at) { return std::min(text.find('\n', at), text.size() - 1) + 1; };
  std::vector<Replaced> found;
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
    const std::ptrdiff_t line = std::ranges::count(text.substr(0, begin), '\n');
    found.push_back({line + (old_first - before.begin()),
                     line + (old_last.base() - before.begin()),
                     {new_first, new_last.base()}});
  }
  return found;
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
  const Lines old = whole_lines(text);
  const std::vector<Replaced> changes = by_lines(text, splices);
  std::vector<std::string> out;
  std::ptrdiff_t grown = 0;
  for (auto change = changes.begin(); change != changes.end();) {
    const std::ptrdiff_t first = std::max<std::ptrdiff_t>(change->first - kContextLines, 0);
    const std::ptrdiff_t grown_before = grown;
    const std::size_t header = out.size();
    out.emplace_back();
    std::ptrdiff_t at = first;
    const auto copy_up_to = [&](std::ptrdiff_t last, char sign) {
      for (; at < std::min(last, std::ssize(old)); ++at) out.push_back(sign + std::string(old[at]));
    };
    for (; change != changes.end() && change->first <= at + 2 * kContextLines; ++change) {
      copy_up_to(change->first, ' ');
      copy_up_to(change->last, '-');
      for (const std::string& line : change->lines) out.push_back('+' + line);
      grown += std::ssize(change->lines) - (change->last - change->first);
    }
    copy_up_to(at + kContextLines, ' ');
    out[header] = fmt::format("@@ -{},{} +{},{} @@", first + 1, at - first, first + grown_before + 1,
                              at - first + grown - grown_before);
  }
  return out;
}

}  // namespace capsched::edit
