#include <utility>

#include "core/text.hpp"
#include "render/text/text.hpp"

namespace capsched::render {

void print(Printer& out, const commands::ExplainResult& result) {
  if (result.page) {
    out.line(result.page->code);
    out.line();
    for (const std::string_view line : split(result.page->text, '\n')) out.line(line);
    return;
  }
  std::string_view topic;
  for (const lint::CodePage& page : result.all) {
    if (std::exchange(topic, page.topic) != page.topic) out.line(topic);
    out.line("  {}", page.code);
  }
  out.line();
  out.line("Run capsched explain CODE for one of them.");
}

}  // namespace capsched::render
