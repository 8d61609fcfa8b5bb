#include "cli/typed_urls.hpp"

#include <filesystem>
#include <functional>
#include <set>

#include "core/text.hpp"

namespace capsched::cli {
namespace {

/// A URL comes before one that is its start.
std::set<std::string, std::greater<>>& typed_urls() {
  static std::set<std::string, std::greater<>> the_urls;
  return the_urls;
}

bool may_be_url(std::string_view word) {
  const auto has = [word](std::string_view part) { return word.find(part) != std::string_view::npos; };
  if (has("://")) return true;
  const bool is_assignment = word.find('=') < word.find_first_of(":/?");
  return !is_assignment && ((has("@") && has(":")) || (has("?") && has("=")));
}

}  // namespace

void note_if_url(std::string_view word) {
  if (word.starts_with("--")) word.remove_prefix(word.find('=') + 1);
  std::error_code ignored;
  if (may_be_url(word) && masked_url(word) != word && !std::filesystem::exists(word, ignored))
    typed_urls().emplace(word);
}

std::string without_typed_secrets(std::string_view text) {
  std::string masked(text);
  // quote() cuts a long text short.
  for (const std::string& url : typed_urls())
    masked = replace_all(replace_all(masked, quote(url), quote(masked_url(url))), url, masked_url(url));
  return masked;
}

Diagnostic without_typed_secrets(Diagnostic diagnostic) {
  for (std::string* text :
       {&diagnostic.message, &diagnostic.fix, &diagnostic.where.file, &diagnostic.where.key})
    *text = without_typed_secrets(*text);
  return diagnostic;
}

}  // namespace capsched::cli
