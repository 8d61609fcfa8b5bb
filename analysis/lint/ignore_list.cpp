#include "analysis/lint/ignore_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/lint/code_pages.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::lint {

IgnoreList::IgnoreList(std::span<const std::string> requests) {
  for (const std::string_view request : requests) {
    const std::size_t colon = request.find(':');
    Rule& rule = rules_.emplace_back(Rule{page_of(request.substr(0, colon)).code});
    if (colon == std::string_view::npos) continue;
    if (colon + 1 == request.size()) {
      throw InputError(code::kBadInput, {}, fmt::format("{} has no queue after the colon", quote(request)),
                       fmt::format("write {0}, or {0}:root.QUEUE", rule.code));
    }
    rule.queue = fmt::format(".{}.", request.substr(colon + 1));
  }
}

bool IgnoreList::covers(std::string_view code, std::string_view queue) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    return rule.code == code && fmt::format(".{}.", queue).find(rule.queue) != std::string::npos;
  });
}

void IgnoreList::remove_from(Diagnostics& diagnostics) const {
  std::erase_if(diagnostics, [this](const Diagnostic& found) {
    return found.severity != Severity::kError && covers(found.code, found.queue);
  });
}

}  // namespace capsched::lint
