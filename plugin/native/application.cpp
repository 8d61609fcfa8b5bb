#include "plugin/native/application.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace capsched::yarn {
namespace {

constexpr std::size_t kReasonsShown = 3;

std::optional<Preferences> preferences_of(const LiveAsk& ask) {
  if (ask.relax && ask.places.empty()) return std::nullopt;
  Preferences prefer{.relax = ask.relax};
  for (const auto& [name, count, relax] : ask.places) {
    if (name.starts_with('/')) {
      prefer.racks[name] = {count, relax};
    } else {
      prefer.nodes[name] = count;
    }
  }
  return prefer;
}

std::int64_t containers_asked(const LiveApp& app) {
  std::int64_t count = 0;
  for (const LiveAsk& ask : app.asks) count += ask.count;
  return count;
}

}  // namespace

void Application::follow(LiveApp live, Millis now, Report& report) {
  const bool is_new_attempt = live.attempt != live_.attempt;
  if (moves_am(live)) {
    am_held_.clear();
    am_let_through_ = false;
  }
  live_ = std::move(live);
  if (is_new_attempt) start_attempt(report);
  tell_terms();
  tell_asks(report);
  review_gang(now, report);
}

bool Application::moves_am(const LiveApp& live) const {
  return live.activated != live_.activated || live.awaits_am != live_.awaits_am || live.queue != live_.queue;
}

void Application::hold_am(std::string reason) {
  am_let_through_ = reason.empty();
  if (std::exchange(am_held_, std::move(reason)).empty() != am_let_through_) tell_terms();
}

void Application::start_attempt(Report& report) {
  if (gang_) {
    gang_->clear_requests();
    tell_gang();
  }
  gang_.reset();
  const Result<std::optional<GangTerms>> terms = read_gang(live_.declaration, queues_.plan());
  if (!terms)
    return report.warnings.push_back(fmt::format("{} has no gang: {}", name_, terms.error().message));
  if (!*terms) return;
  gang_.emplace(**terms);
  const Result<std::vector<RunningContainer>> kept = allocator_.containers(id_);
  if (!kept) return;
  for (const RunningContainer& container : *kept) {
    if (container.spec.ask != kMasterKey) gang_->claim(container.spec.ask.priority);
  }
}

void Application::tell_terms() {
  AppSpec spec{.queue = queues_.queue(live_.queue),
               .user = live_.user,
               .runnable = live_.activated && am_held_.empty(),
               .priority = live_.priority,
               .admitted = has_run_,
               .blacklist = live_.blacklist};
  if (!live_.am_size.is_zero()) spec.minimum.push_back({live_.am_size, queues_.label(live_.am_label)});
  // Admitted while Hadoop's AM limit holds it back, it could keep out the very applications that fill that
  // limit.
  if (gang_ && gang_->terms().size && live_.activated) {
    const GangTerms& terms = gang_->terms();
    const std::optional<LabelId> label = queues_.find_label(terms.label.value_or(live_.default_label));
    spec.minimum.push_back({*terms.size, label.value_or(kNoLabel), gang_->min(), true, terms.spec});
  }
  must(allocator_.set_app(id_, spec));
}

AskSpec Application::plain_ask(const LiveAsk& ask) const {
  return {
      .size = ask.size, .label = queues_.label(ask.label), .count = ask.count, .prefer = preferences_of(ask)};
}

bool Application::joins_gang(std::size_t position, Report& report) {
  const LiveAsk& ask = live_.asks[position];
  if (!gang_ || live_.awaits_am || !gang_->has_priority(ask.key.priority)) return false;
  if (gang_->offer(ask, position, queues_.label(ask.label))) return true;
  if (!std::exchange(has_strays_, true)) {
    report.warnings.push_back(fmt::format(
        "a request of {} is placed singly, outside its gang: {}", name_,
        ask.relax ? "it has another size or label than the first" : "it may not relax its locality"));
  }
  return false;
}

void Application::tell_asks(Report& report) {
  const auto before = std::exchange(positions_, {});
  if (gang_) gang_->clear_requests();
  for (std::size_t at = 0; at < live_.asks.size(); ++at) {
    const LiveAsk& ask = live_.asks[at];
    if (joins_gang(at, report)) continue;
    const AskKey key = live_.awaits_am ? kMasterKey : ask.key;
    if (positions_.try_emplace({key.priority, key.request}, at).second)
      must(allocator_.set_ask(id_, key, plain_ask(ask)));
  }
  for (const auto& [key, position] : before) {
    if (!positions_.contains(key)) must(allocator_.set_ask(id_, {key.first, key.second}, {.size = {1}}));
  }
}

void Application::tell_gang() {
  const std::optional<AskKey> key = gang_->key();
  const AskSpec ask = gang_->ask();
  if (key && !ask.size.is_zero()) must(allocator_.set_ask(id_, *key, ask));
}

void Application::review_gang(Millis now, Report& report) {
  if (!gang_) return;
  if (gang_->update(now)) {
    ++report.gang_timeouts;
    report.warnings.push_back(fmt::format(
        "the gang of {} has timed out: after {} s it asks for {} of its {} containers, so they are "
        "placed singly",
        name_, gang_->terms().timeout / 1'000, gang_->asked(), gang_->terms().spec.min));
    tell_terms();
  }
  tell_gang();
}

std::optional<std::string> Application::difference_from(const LiveApp& live) const {
  if (live.queue != live_.queue)
    return fmt::format("{} is in {} in Hadoop, and in {} in the engine", name_, live.queue, live_.queue);
  if (containers_asked(live) == containers_asked(live_)) return std::nullopt;
  return fmt::format("{} asks for {} containers in Hadoop, and for {} in the engine", name_,
                     containers_asked(live), containers_asked(live_));
}

std::size_t Application::take_slot(AskKey key) {
  return is_gang(key) ? gang_->take_slot() : positions_.at({key.priority, key.request});
}

void Application::settle_slot(AskKey key, std::size_t position, bool started) {
  if (started) --live_.asks.at(position).count;
  if (!is_gang(key)) return;
  if (started) {
    gang_->claim(key.priority);
  } else {
    gang_->give_back_slot(position);
  }
}

AskKey Application::welcome(const LiveContainer& container) {
  if (!std::exchange(has_run_, true)) tell_terms();
  if (container.am) return kMasterKey;
  if (!gang_ || !gang_->claim(container.key.priority)) return container.key;
  tell_gang();
  return *gang_->key();
}

void Application::retire(AskKey key) {
  if (!is_gang(key) || gang_->min() == 0) return;
  gang_->retire_one();
  tell_terms();
  tell_gang();
}

std::string Application::describe(const Wait& wait, const NameOf& name_of) const {
  if (wait.cause == WaitCause::kNotRunnable || wait.cause == WaitCause::kNextDecision) return "";
  const AskSpec ask = is_gang(wait.ask)
                          ? gang_->ask()
                          : plain_ask(live_.asks.at(positions_.at({wait.ask.priority, wait.ask.request})));
  std::vector<std::string> others(wait.apps.size());
  std::ranges::transform(wait.apps, others.begin(), name_of);
  const std::string reason = wait.cause == WaitCause::kBackingOff
                                 ? "Hadoop refused the last one proposed"
                                 : queues_.explain(wait, ask, live_.user, others);
  if (wait.ask == kMasterKey)
    return (must(allocator_.admitted(id_)) ? "its AM: " : "it is not admitted: ") + reason;
  return fmt::format("{} container{} of priority {}: {}", wait.containers, wait.containers == 1 ? "" : "s",
                     wait.ask.priority, reason);
}

std::string Application::why_waiting(const NameOf& name_of) const {
  if (containers_asked(live_) == 0) return "";
  if (!am_held_.empty()) return "its AM: " + am_held_;
  std::vector<std::string> reasons;
  if (gang_ && gang_->is_held()) {
    reasons.push_back(
        fmt::format("its gang has asked for {} of its {} containers, which are held for up to {} s",
                    gang_->asked(), gang_->min(), gang_->terms().timeout / 1'000));
  }
  for (const Wait& wait : must(allocator_.waiting(id_))) {
    if (reasons.size() == kReasonsShown) break;
    if (std::string reason = describe(wait, name_of); !reason.empty()) reasons.push_back(std::move(reason));
  }
  if (!reasons.empty() && gang_ && gang_->timed_out())
    reasons.emplace_back("its gang has timed out, and is placed singly");
  return fmt::format("{}", fmt::join(reasons, ". "));
}

}  // namespace capsched::yarn
