// capsched explain: what does this code mean, and what is to be done?
#include <fmt/core.h>

#include <utility>

#include "analysis/lint/code_pages.hpp"
#include "cli/commands.hpp"
#include "cli/text_output.hpp"
#include "core/text.hpp"

namespace capsched::cli {
namespace {

void list_codes() {
  std::string_view topic;
  for (const lint::CodePage& page : lint::code_pages()) {
    if (std::exchange(topic, page.topic) != page.topic) print_line(topic);
    print_line(fmt::format("  {}", page.code));
  }
  print_line();
  print_line("Run capsched explain CODE for one of them.");
}

void print_page(const lint::CodePage& page) {
  print_line(page.code);
  print_line();
  for (const std::string_view line : split(page.text, '\n')) print_line(line);
}

}  // namespace

void define_explain(CommandLine& line) {
  const auto code = std::make_shared<std::string>();
  line.add_bare({"explain", "What does this diagnostic's code mean?", {"QUEUE_ZERO_RESOURCE"}},
                [code](const Options&) {
                  code->empty() ? list_codes() : print_page(lint::page_of(*code));
                  return kExitAccepted;
                })
      .option("CODE", "", *code, "Such as QUEUE_ZERO_RESOURCE; without one, the codes are listed");
}

}  // namespace capsched::cli
