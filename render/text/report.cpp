#include "render/text/text.hpp"
#include "render/words.hpp"

namespace capsched::render {

void print(Printer& out, const commands::ReportResult& result, const std::string& file) {
  out.line(verdict_line(result, out.style));
  out.line("Wrote {}.", file);
}

}  // namespace capsched::render
