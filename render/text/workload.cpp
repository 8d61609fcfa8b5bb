#include "core/text.hpp"
#include "render/text/text.hpp"

namespace capsched::render {

void print(Printer& out, const commands::WorkloadResult& result, const commands::WorkloadFiles& files) {
  print(out, result.verdict.diagnostics);
  out.line("Wrote {} with {} to {}.", count_of(result.apps, "application"), count_of(result.requests, "request"), files.workload);
}

}  // namespace capsched::render
