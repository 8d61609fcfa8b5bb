#include "render/story.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "render/waiting_words.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

using Story = std::vector<StoryLine>;

/// Only what the workload has typed.
std::string describe_size(const Resources& size, const ResourceTypes& types) {
  std::string words;
  for (std::size_t type = 0; type < size.size(); ++type) {
    if (size[type] > 0) words += (words.empty() ? "" : ", ") + types.describe(type, size[type]);
  }
  return words.empty() ? "the least size" : words;
}

std::string describe_request(const sim::Request& request, const ResourceTypes& types) {
  return fmt::format("{} of {}{}{}", count_of(request.count, request.tasks ? "executor" : "container"),
                     describe_size(request.size, types), on_label(request.label.value_or("")),
                     request.tasks ? ", for " + count_of(*request.tasks, "task") : "");
}

/// Within one instant, a request's steps come before those of later requests, which may follow it.
Story steps_of(const commands::Run& run, const sim::Application& given, const sim::AppOutcome& app) {
  if (app.state == sim::AppState::kUnsubmitted) return {};
  if (app.state == sim::AppState::kRejected)
    return {{app.submitted, "submitted to " + given.queue + ", and rejected"}};
  Story steps{{app.submitted, "submitted to " + app.queue}};
  if (app.activated && *app.activated > app.submitted) steps.push_back({*app.activated, "activated"});
  if (app.am_started) steps.push_back({*app.am_started, "its AM starts"});
  for (std::size_t at = 0; at < app.requests.size(); ++at) {
    const auto& [made, started, finished] = app.requests[at];
    if (made) {
      steps.push_back(
          {*made, fmt::format("request {} asks for {}", at + 1,
                              describe_request(given.requests[at], run.checked.tree.settings.types))});
    }
    if (started) steps.push_back({*started, fmt::format("request {} gets its first container", at + 1)});
    if (finished) steps.push_back({*finished, fmt::format("request {} is done", at + 1)});
  }
  if (app.finished) {
    steps.push_back({*app.finished, fmt::format("{}, {} after its submission", state_of(app),
                                                describe_span(*app.finished - app.submitted))});
  } else {
    steps.push_back({run.outcome.end, fmt::format("the run ends, and it is {}", state_of(app))});
  }
  std::ranges::stable_sort(steps, {}, &StoryLine::at);
  return steps;
}

/// The parts of the spells that lie from `from` to `to`. `spells` loses those that end by then.
void tell_waits(Story& story, std::span<const sim::WaitSpell>& spells, Millis from, Millis to,
                const sim::Outcome& outcome, bool all) {
  std::vector<sim::Waited> waited;
  Millis first = 0;
  const auto tell = [&] {
    if (!waited.empty()) story.push_back({first, "  waits " + describe_waited(waited, outcome, 3)});
    waited.clear();
  };
  for (; !spells.empty() && spells.front().from < to; spells = spells.subspan(1)) {
    const sim::WaitSpell& spell = spells.front();
    if (waited.empty()) first = std::max(spell.from, from);
    waited.push_back({spell.cause, std::min(spell.to, to) - std::max(spell.from, from)});
    if (all) tell();
    if (spell.to > to) break;
  }
  tell();
}

/// Those up to `to`, which `losses` loses.
void tell_losses(Story& story, std::span<const sim::Loss>& losses, Millis to, const RunClock& clock,
                 bool all) {
  while (!losses.empty() && losses.front().at <= to) {
    sim::Loss sum = losses.front();
    Millis last = sum.at;
    for (losses = losses.subspan(1);
         !all && !losses.empty() && losses.front().at <= to && losses.front().preempted == sum.preempted;
         losses = losses.subspan(1)) {
      last = losses.front().at;
      sum.has_am |= losses.front().has_am;
      sum.containers += losses.front().containers;
      sum.work += losses.front().work;
    }
    const Millis work = work_time(sum.work);
    story.push_back({sum.at, fmt::format("  loses {}{} {}{}{}", count_of(sum.containers, "container"),
                                         sum.has_am ? ", its AM included," : "",
                                         sum.preempted ? "to preemption" : "to node failures",
                                         last > sum.at ? ", the last at " + clock(last) : "",
                                         work > 0 ? ": " + describe_span(work) + " of work" : "")});
  }
}

}  // namespace

std::vector<StoryLine> story_of(const commands::Run& run, std::size_t app, bool all) {
  const sim::AppOutcome& outcome = run.outcome.apps[app];
  std::span<const sim::WaitSpell> spells = outcome.spells;
  std::span<const sim::Loss> losses = outcome.losses;
  Story story;
  Millis last_step = outcome.submitted;
  for (StoryLine& step : steps_of(run, run.workload.apps[app], outcome)) {
    if (step.at > last_step) {
      const std::ptrdiff_t told = std::ssize(story);
      tell_losses(story, losses, step.at, RunClock(run), all);
      tell_waits(story, spells, last_step, step.at, run.outcome, all);
      std::ranges::stable_sort(story.begin() + told, story.end(), {}, &StoryLine::at);
    }
    last_step = step.at;
    story.push_back(std::move(step));
  }
  return story;
}

}  // namespace capsched::render
