// Commands share no state: on several threads at once, each gives what it gives alone.
#include <gmock/gmock.h>

#include <future>
#include <latch>

#include "commands/export.hpp"
#include "commands/set.hpp"
#include "render/html/page.hpp"
#include "render/json/json.hpp"
#include "render/text/text.hpp"
#include "tests/commands/estate.hpp"

namespace capsched::test {
namespace {

using namespace commands;

template <class Request, class Run>
std::string as_text_and_json(const Io& io, const Run& run, const Request& request) {
  Session session(io);
  const auto result = run(request, session);
  render::Printer out({.notes = true}, session.sources());
  print(out, result);
  return out.text() + render::to_json(result, {});
}

/// Each `variant` edits the same file in another way, so a mix-up between threads would show.
std::vector<std::string> run_every_command(const Io& io, int variant) {
  Session exporting(io);
  Session reporting(io);
  const ReportResult report =
      run_report({on_two_nodes("even.xml"), "conf", {.workload = {"work.json"}}}, reporting);
  return {
      as_text_and_json(io, run_check, CheckRequest{{.conf = "rejected.xml"}}),
      as_text_and_json(io, run_show, ShowRequest{{.conf = kManagerUrl}, "root.a"}),
      as_text_and_json(io, run_diff, DiffRequest{on_two_nodes("conf"), {"even.xml"}}),
      as_text_and_json(io, run_place, PlaceRequest{on_two_nodes("conf"), "ann"}),
      as_text_and_json(io, run_simulate, SimulateRequest{on_two_nodes("conf"), {{"work.json"}}}),
      as_text_and_json(io, run_simulate, SimulateRequest{.options = on_two_nodes("conf"), .saturate = true}),
      as_text_and_json(io, run_why, WhyRequest{{.conf = kManagerUrl}, "application_1_0001"}),
      as_text_and_json(io, run_set,
                       SetRequest{{.conf = "conf"}, {"root.a.capacity=x" + std::to_string(variant)}}),
      run_export({{.conf = "pasted.txt"}}, exporting).xml.value(),
      render::to_html(report, {}, reporting.sources())};
}

TEST(Threads, GiveTheResultsOfOneThread) {
  constexpr int kThreads = 6;
  const Io io{.files = estate(), .connect = SavedManager::connect};
  // The threads go first, so that they also race for the tables that are built on first use.
  std::latch ready(kThreads);
  std::vector<std::future<std::vector<std::string>>> threads(kThreads);
  for (int variant = 0; variant < kThreads; ++variant) {
    threads[variant] = std::async(std::launch::async, [&, variant] {
      ready.arrive_and_wait();
      return run_every_command(io, variant);
    });
  }
  for (const auto& thread : threads) thread.wait();
  for (int variant = 0; variant < kThreads; ++variant)
    EXPECT_EQ(threads[variant].get(), run_every_command(io, variant));
}

}  // namespace
}  // namespace capsched::test
