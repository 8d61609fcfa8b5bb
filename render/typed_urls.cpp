#include "render/typed_urls.hpp"

#include "core/text.hpp"

namespace capsched::render {
namespace {

bool may_be_url(std::string_view word) {
  const auto has = [word](std::string_view part) { return word.find(part) != std::string_view::npos; };
  if (has("://")) return true;
  const bool is_assignment = word.find('=') < word.find_first_of(":/?");
  return !is_assignment && ((has("@") && has(":")) || (has("?") && has("=")));
}

}  // namespace

void TypedUrls::note(std::string_view word, const FileSource& files) {
  if (word.starts_with("--")) word.remove_prefix(word.find('=') + 1);
  if (may_be_url(word) && masked_url(word) != word && !files.exists(std::string(word))) urls_.emplace(word);
}

std::string TypedUrls::masked(std::string_view text) const {
  std::string safe(text);
  // quote() cuts a long text short.
  for (const std::string& url : urls_)
    safe = replace_all(replace_all(safe, quote(url), quote(masked_url(url))), url, masked_url(url));
  return safe;
}

Diagnostic TypedUrls::masked(Diagnostic diagnostic) const {
  for (std::string* text : {&diagnostic.message, &diagnostic.fix, &diagnostic.where.file,
                            &diagnostic.where.key, &diagnostic.cause.file})
    *text = masked(*text);
  return diagnostic;
}

}  // namespace capsched::render
