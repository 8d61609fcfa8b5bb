// What was read from a ResourceManager's logs, and how near its replay comes.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "render/text/simulate_parts.hpp"
#include "render/text/text.hpp"
#include "render/waiting_words.hpp"

namespace capsched::render {

void print_log(Printer& out, const commands::LogSummary& log) {
  out.line("Read {}, from {} to {}: {}, {} and {}.",
           log.files.size() == 1 ? log.files.front() : count_of(std::ssize(log.files), "log file"),
           describe_clock_time(log.start), describe_clock_time(log.end),
           count_of(log.applications, "application"), count_of(log.containers, "container"),
           count_of(log.nodes, "node"));
  if (!log.set_aside.empty()) out.line("Parts of it were set aside, as the warnings say.");
}

void print_replay_check(Printer& out, const commands::SimulateResult& result) {
  if (!result.check || !result.run) return;
  const sim::ReplayCheck& check = *result.check;
  if (check.all.apps == 0) {
    return out.paragraph(
        "No application finished both in the log and in its replay, so the two cannot be compared.");
  }
  std::vector<sim::QueueCheck> queues = check.queues;
  std::erase_if(queues, [](const sim::QueueCheck& queue) { return queue.apps == 0; });
  std::string choice;
  if (queues.size() > kMostQueuesListed && !out.style.lists_all) {
    choice = fmt::format(": the {} of {} leaves with most applications", kFewListed,
                         with_commas(std::ssize(queues)));
    std::ranges::stable_sort(queues, std::greater(), &sim::QueueCheck::apps);
    queues.resize(kFewListed);
  }
  if (queues.size() != 1) queues.insert(queues.begin(), check.all);
  Table table({"QUEUE"}, {"APPS", "MEAN WAIT: LOG", "REPLAY", "MEAN TURNAROUND: LOG", "REPLAY", ""});
  for (const sim::QueueCheck& queue : queues) {
    table.add_row({queue.path, with_commas(queue.apps), describe_span(queue.logged_wait.mean),
                   describe_span(queue.replayed_wait.mean), describe_span(queue.logged_turnaround.mean),
                   describe_span(queue.replayed_turnaround.mean),
                   describe_change(queue.logged_turnaround.mean, queue.replayed_turnaround.mean)});
  }
  out.line("The log beside its replay under {}{}", result.run->checked.tree.configuration->scheduler_file,
           choice);
  out.lines(table.lines());
  if (check.logged_preemptions + check.replayed_preemptions > 0)
    out.line("Preemptions: {} in the log, {} in the replay.", with_commas(check.logged_preemptions),
             with_commas(check.replayed_preemptions));
  if (check.all.unfinished > 0)
    out.line("Left out: {} that finished in the log but not in the replay.",
             count_of(check.all.unfinished, "application"));
  out.line("If that configuration and these nodes wrote the log, the difference is the replay's own error.");
  if (!result.other || result.compares_schedulers)
    out.line(
        "If not, name the old configuration first and the new one after --compare, to tell error from "
        "effect.");
  out.line();
}

void print(Printer& out, const commands::WorkloadResult& result, const commands::WorkloadFiles& files) {
  print(out, result.verdict.diagnostics);
  print_log(out, result.log);
  out.line("Wrote {} with {} to {}{}.", count_of(result.apps, "application"),
           count_of(result.requests, "request"), files.workload,
           files.cluster.empty() ? "" : ", and the nodes to " + files.cluster);
}

}  // namespace capsched::render
