// capsched check: will the ResourceManager start, and what is wrong or suspicious?
#include "cli/commands.hpp"
#include "cli/verdict.hpp"

namespace capsched::cli {

void define_check(CommandLine& line) {
  line.add({"check",
            "Will the ResourceManager start with this, and what is wrong or suspicious in it?",
            {"/etc/hadoop/conf", "emr.json --nodes 40x256Gi/64", "conf --strict --format github"},
            {"text", "json", "sarif", "github"}},
           [](const Options& options) { return report_verdict(load_context(options), options); });
}

}  // namespace capsched::cli
