// capsched explain: what does this code mean, and what is to be done?
#pragma once

#include <optional>
#include <string>

#include "analysis/lint/code_pages.hpp"

namespace capsched::commands {

struct ExplainRequest {
  std::string code;  ///< "" to list them all
};

struct ExplainResult {
  std::optional<lint::CodePage> page;
  std::vector<lint::CodePage> all;  ///< if no code was asked for
};

[[nodiscard]] inline ExplainResult run_explain(const ExplainRequest& request) {
  if (request.code.empty()) return {.all = lint::code_pages()};
  return {.page = lint::page_of(request.code)};
}

}  // namespace capsched::commands
