// What a run says of single applications.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "render/story.hpp"
#include "render/text/simulate_parts.hpp"
#include "render/waiting_words.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

constexpr std::size_t kMostNodesListed = 4;
constexpr std::size_t kLongestWaitsListed = 3;
constexpr std::size_t kMostAppsWithReasons = 8;
constexpr std::size_t kKindsOfReasonListed = 3;

std::string describe_nodes(const sim::AppOutcome& app, const Cluster& cluster) {
  std::vector<std::string> nodes;
  for (const auto& [node, count] : app.nodes)
    nodes.push_back(fmt::format("{} on {}", count, cluster.nodes[index_of(node)].name));
  if (nodes.size() <= kMostNodesListed) return fmt::to_string(fmt::join(nodes, ", "));
  return fmt::format("{} on {}", with_commas(app.containers), count_of(std::ssize(nodes), "node"));
}

void print_waited(Printer& out, const commands::Run& run, std::size_t app, std::size_t most) {
  out.line("{} waited {}.", run.workload.apps[app].name,
           describe_waited(run.outcome.apps[app].waited, run.outcome, most));
}

void print_reasons_of(Printer& out, const commands::Run& run, std::size_t at, std::size_t most,
                      std::size_t alike) {
  const sim::AppOutcome& app = run.outcome.apps[at];
  out.line("{} {} {}{}:", run.workload.apps[at].name, app.state == sim::AppState::kFailed ? "has" : "is",
           state_of(app),
           alike > 0 ? fmt::format(", like {} more", with_commas(static_cast<std::int64_t>(alike))) : "");
  for (const Reason& reason : std::span(app.waiting).first(std::min(most, app.waiting.size()))) {
    out.line("  {} [{}]", reason.message, reason.code);
    if (!reason.key.empty()) out.line("    key: " + reason.key);
  }
  if (app.waiting.size() > most) out.line("  and {} more; --app lists them", app.waiting.size() - most);
  out.line();
}

}  // namespace

void print_longest_waits(Printer& out, const commands::Run& run) {
  std::vector<std::pair<Millis, std::size_t>> waits;  // negated, so that the longest is first
  for (std::size_t at = 0; at < run.outcome.apps.size(); ++at) {
    if (const Millis total = total_of(run.outcome.apps[at].waited); total > 0) waits.emplace_back(-total, at);
  }
  std::ranges::sort(waits);
  if (!out.style.lists_all) waits.resize(std::min(waits.size(), kLongestWaitsListed));
  for (const auto& [total, at] : waits) print_waited(out, run, at, out.style.lists_all ? SIZE_MAX : 2);
  if (!waits.empty()) out.line();
}

void print_apps(Printer& out, const commands::Run& run) {
  const std::vector<sim::AppOutcome>& apps = run.outcome.apps;
  if (apps.empty() || (apps.size() > kMostAppsListed && !out.style.lists_all)) return;
  const bool any_runs =
      std::ranges::any_of(apps, [](const sim::AppOutcome& app) { return app.containers > 0; });
  Table table({"NAME", "USER", "QUEUE", "STATE"}, {"SUBMITTED", "WAIT", "FINISHED", "TURNAROUND"},
              {any_runs ? "CONTAINERS AT THE END" : ""});
  const RunClock clock(run);
  for (std::size_t at = 0; at < apps.size(); ++at) {
    const sim::Application& given = run.workload.apps[at];
    const sim::AppOutcome& app = apps[at];
    table.add_row({given.name, given.user, app.queue.empty() ? given.queue : app.queue,
                   std::string(state_of(app)), clock(given.submit), describe_span(app.wait()),
                   clock(app.finished), describe_span(app.turnaround()),
                   describe_nodes(app, *run.checked.cluster)});
  }
  out.line("Applications");
  out.table(table);
}

void print_reasons(Printer& out, const commands::Run& run) {
  const std::vector<sim::AppOutcome>& apps = run.outcome.apps;
  std::vector<std::size_t> lacking;
  for (std::size_t at = 0; at < apps.size(); ++at) {
    if (!apps[at].waiting.empty() && apps[at].state != sim::AppState::kUnsubmitted) lacking.push_back(at);
  }
  if (out.style.lists_all || (lacking.size() <= kMostAppsWithReasons && apps.size() <= kMostAppsListed)) {
    for (const std::size_t at : lacking)
      print_reasons_of(out, run, at, out.style.lists_all ? SIZE_MAX : kFewListed, 0);
    return;
  }
  std::map<std::pair<std::string_view, std::string_view>, std::vector<std::size_t>> by_code;
  for (const std::size_t at : lacking)
    by_code[{state_of(apps[at]), apps[at].waiting.front().code}].push_back(at);
  std::vector<std::vector<std::size_t>> kinds;
  kinds.reserve(by_code.size());
  for (auto& [code, alike] : by_code) kinds.push_back(std::move(alike));
  std::ranges::stable_sort(kinds, std::greater(), [](const auto& alike) { return alike.size(); });
  std::size_t untold = lacking.size();
  for (const std::vector<std::size_t>& alike :
       std::span(kinds).first(std::min(kinds.size(), kKindsOfReasonListed))) {
    print_reasons_of(out, run, alike.front(), 1, alike.size() - 1);
    untold -= alike.size();
  }
  if (untold > 0) out.paragraph(fmt::format("{} more have other reasons; {}.", untold, kSeeAll));
}

void print_story(Printer& out, const commands::Run& run, std::size_t app) {
  const sim::Application& given = run.workload.apps[app];
  const sim::AppOutcome& outcome = run.outcome.apps[app];
  if (outcome.waited.empty()) {
    out.line("{} did not wait.", given.name);
  } else {
    print_waited(out, run, app, out.style.lists_all ? SIZE_MAX : kFewListed);
  }
  std::size_t told = 0;
  for (const auto& [id, time] : outcome.waited) {
    const sim::WaitingCause& cause = run.outcome[id];
    if (cause.key.empty() && cause.remark.empty()) continue;
    if (++told > kFewListed && !out.style.lists_all) {
      out.line("  There are shorter ones; {}.", kSeeAll);
      break;
    }
    out.line("  {} [{}]: {}{}", describe_span(time), cause.code, cause.what,
             cause.remark.empty() ? "" : "; " + cause.remark);
    if (!cause.key.empty()) out.line("    key: " + cause.key);
    if (!cause.besides.empty()) out.line("    besides, " + cause.besides);
  }
  out.line();
  out.line("{}{} of user {}, type {}", given.name,
           given.id.empty() || given.id == given.name ? "" : " (" + given.id + ")", given.user, given.type);
  const RunClock clock(run);
  std::vector<StoryLine> story = story_of(run, app, out.style.lists_all);
  Table table({}, {"TIME"}, {"EVENT"});
  for (StoryLine& line : story) table.add_row({clock(line.at), std::move(line.text)});
  out.table(table);
  if (!outcome.waiting.empty()) print_reasons_of(out, run, app, SIZE_MAX, 0);
}

}  // namespace capsched::render
