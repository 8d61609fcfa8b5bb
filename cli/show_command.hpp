// capsched show: what does each queue get, and why?
#pragma once

#include <string>

#include "cli/context.hpp"

namespace capsched::cli {

struct ShowOptions {
  std::string queue;
};

[[nodiscard]] int run_show(const Options& options, const ShowOptions& show);

}  // namespace capsched::cli
