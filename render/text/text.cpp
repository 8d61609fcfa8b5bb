#include "render/text/text.hpp"

#include <utility>

#include "core/text.hpp"
#include "render/words.hpp"

namespace capsched::render {

void print(Printer& out, const commands::WhyResult& result) {
  const rest::Verdict& answer = result.answer;
  out.line("{} of user {} is {} in {}.", result.application_id, answer.user, answer.state, answer.queue);
  bool is_explained = !answer.waiting.empty();
  for (const rest::PendingRequest& request : answer.waiting) {
    out.line();
    out.line("It waits for {} of {}{}:", request.is_am ? "its AM" : count_of(request.containers, "container"),
             result.types.describe(request.size), on_label(request.label));
    out.line("  {} [{}]", request.reason.message, request.reason.code);
    if (!request.reason.key.empty()) out.line("  key: " + request.reason.key);
    is_explained &= request.reason.code != reason::kNotYet;
  }
  if (answer.waiting.empty())
    out.line(answer.unseen.empty() ? "It asks the scheduler for nothing, so no limit holds it back."
                                   : answer.unseen);
  if (is_explained || answer.hadoop_says.empty()) return;
  out.line();
  out.line("Hadoop says: " + answer.hadoop_says.substr(0, answer.hadoop_says.find('\n')));
}

void print(Printer& out, const commands::ExplainResult& result) {
  if (result.page) {
    out.paragraph(result.page->code);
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

void print(Printer& out, const commands::ReportResult& result, const std::string& file) {
  out.line(verdict_line(result, out.style));
  print_policy(out, result.verdict);
  out.line("Wrote {}.", file);
}

}  // namespace capsched::render
