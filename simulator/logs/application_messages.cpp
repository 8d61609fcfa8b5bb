#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/messages.hpp"

namespace capsched::sim::logs {
namespace {

FinalState final_state(std::string_view state) {
  if (state == "FINISHED") return FinalState::kFinished;
  if (state == "FAILED") return FinalState::kFailed;
  return state == "KILLED" ? FinalState::kKilled : FinalState::kNotLogged;
}

struct StateChange {
  std::string_view from;
  std::string_view to;
  Stamp at;
};

/// ID State change from NEW to NEW_SAVING, and from 2.7 on: on event = START
StateChange read_state_change(Message& message) {
  if (message.ok() && !message.accept(" State change from ")) return {};
  const std::string_view from = message.state();
  message.expect(" to ");
  const std::string_view to = message.state();
  return {from, to, message.finish()};
}

void read_app_change(Message& message, LogFacts& facts) {
  const AppKey key = message.app();
  const auto [from, to, at] = read_state_change(message);
  if (!at) return;
  AppFacts& app = facts.app(key);
  if (to == "NEW_SAVING" || from == "NEW_SAVING") app.submitted.keep_earliest(at);
  if (from == "NEW" && to != "NEW_SAVING" && to != "FINAL_SAVING") {
    app.recovered.keep_earliest(at);
    return;
  }
  if (to == "ACCEPTED") app.accepted.keep_earliest(at);
  if (to == "FINAL_SAVING") app.stopped.keep_earliest(at);
  if (const FinalState state = final_state(to); state != FinalState::kNotLogged) {
    app.finished.keep_earliest(at);
    app.state = state;
  }
}

void read_attempt_change(Message& message, LogFacts& facts) {
  const AttemptKey key = message.attempt();
  const auto [from, to, at] = read_state_change(message);
  if (!at || (from == "NEW" && to != "SUBMITTED")) return;  // a recovery
  AttemptFacts& attempt = facts.attempt(key);
  if (to == "SUBMITTED") attempt.started.keep_earliest(at);
  if (to == "RUNNING") attempt.registered.keep_earliest(at);
  if (to == "FINAL_SAVING") attempt.unregistered.keep_earliest(at);
  if (final_state(to) != FinalState::kNotLogged) attempt.ended.keep_earliest(at);
  if (to == "LAUNCHED_UNMANAGED_SAVING") facts.app(key.app).is_unmanaged = true;
}

/// ID from user: USER, then `before_queue` and the queue
void read_placement(Message& message, std::string_view before_queue, Stamp AppFacts::*step, LogFacts& facts) {
  const AppKey key = message.app();
  if (message.ok() && !message.accept(" from user: ")) return;
  const std::string_view user = message.until(before_queue);
  const std::string_view queue = trim(message.until_or_end(", currently num of"));
  if (!is_fit_name(user, limits::kNameBytes)) message.fail();
  const Stamp at = message.finish();
  if (!at) return;
  AppFacts& app = facts.app(key);
  (app.*step).keep_earliest(at);
  app.user = user;
  app.offer_queue(kPlacedQueue, at, queue);
}

/// Priority '5' is acceptable in queue : QUEUE for application: ID
void read_priority(Message& message, LogFacts& facts) {
  const auto priority = message.number<std::int32_t>();
  if (message.ok() && !message.accept("' is acceptable in queue : ")) return;
  // The queue is as the user typed it, so only the last id is the ResourceManager's.
  constexpr std::string_view kBeforeId = " for application: ";
  message.accept(message.rest().substr(0, message.rest().rfind(kBeforeId)));
  message.expect(kBeforeId);
  const AppKey key = message.app();
  if (!trim(message.rest()).empty()) message.fail();
  if (const Stamp at = message.finish()) facts.app(key).priority.offer(1, at, priority);
}

/// update the launch time for applicationId: ID, attemptId: ATTEMPTlaunchTime: 1700000000000
void read_launch(Message& message, LogFacts& facts) {
  const AppKey key = message.app();
  message.until("launchTime: ");
  const auto utc = message.number<Millis>();
  const Stamp at = message.finish();
  if (!at || utc <= 0) return;
  AppFacts& app = facts.app(key);
  if (at >= app.launched) return;
  app.launched = at;
  app.launched_utc = utc;
}

/// A summary's next value. A backslash escapes a comma, an equals sign or itself. Nothing if it may be cut
/// off.
std::optional<std::string_view> take_value(Message& message) {
  const std::string_view rest = message.rest();
  std::size_t end = std::min(rest.find(','), rest.size());
  end = std::min(rest.substr(0, end).find('\\'), end);
  while (end < rest.size() && rest[end] != ',') end += rest[end] == '\\' ? 2 : 1;
  const std::string_view value = rest.substr(0, end);
  message.accept(value);
  return message.accept(",") || message.is_whole() ? std::optional(value) : std::nullopt;
}

std::string unescaped(std::string_view value, std::size_t most_bytes) {
  std::string text;
  for (std::size_t at = 0; at < value.size() && text.size() < most_bytes; ++at) {
    const bool is_escape = value[at] == '\\' && at + 1 < value.size();
    const char c = is_escape ? value[++at] : value[at];
    text += is_escape && c == 'n' ? '\n' : is_escape && c == 'r' ? '\r' : c;
  }
  return text;
}

/// appId=ID,name=NAME,user=USER,queue=QUEUE,state=FINISHED,...
void read_summary(Message& message, LogFacts& facts) {
  const AppKey key = message.app();
  message.expect(",name=");
  const std::optional<std::string_view> name = take_value(message);
  if (!name) message.fail();
  const Stamp at = message.finish();
  if (!at) return;
  AppFacts& app = facts.app(key);
  Summary& summary = app.summary;
  summary.at.keep_earliest(at);
  summary.name = unescaped(*name, limits::kNameBytes);
  while (!message.rest().empty()) {
    const std::optional<std::string_view> field = take_value(message);
    const std::size_t equals = field ? field->find('=') : std::string_view::npos;
    if (equals == std::string_view::npos) return;
    const std::string_view what = field->substr(0, equals);
    const std::string_view value = field->substr(equals + 1);
    if (what == "user" && app.user.empty()) app.user = unescaped(value, limits::kNameBytes);
    if (what == "queue") app.offer_queue(kLastQueue, at, value);
    if (what == "state" && app.state == FinalState::kNotLogged) app.state = final_state(value);
    if (what == "startTime") summary.started = std::max<Millis>(parse_all<Millis>(value).value_or(0), 0);
    if (what == "finishTime") summary.finished = std::max<Millis>(parse_all<Millis>(value).value_or(0), 0);
    if (what == "applicationType") {
      summary.type = unescaped(trim(value), limits::kNameBytes);
      return;
    }
  }
}

/// ID, then `words`, which make it the application's `step`.
void read_step(Message& message, std::string_view words, Stamp AppFacts::*step, LogFacts& facts) {
  const AppKey key = message.app();
  words.empty() && !trim(message.rest()).empty() ? message.fail() : message.expect(words);
  if (const Stamp at = message.finish()) (facts.app(key).*step).keep_earliest(at);
}

void read_move(Message& message, LogFacts& facts) {
  const AppKey key = message.app();
  message.expect(" successfully moved from ");
  if (message.finish()) facts.app(key).was_moved = true;
}

}  // namespace

bool read_application_message(Message& message, LogFacts& facts) {
  if (message.is_at("application_")) {
    read_app_change(message, facts);
  } else if (message.is_at("appattempt_")) {
    read_attempt_change(message, facts);
  } else if (message.accept("Storing application with id ")) {
    read_step(message, "", &AppFacts::submitted, facts);
  } else if (message.accept("Recovering app: ")) {
    read_step(message, " with ", &AppFacts::recovered, facts);
  } else if (message.accept("Accepted application ")) {
    read_placement(message, ", in queue: ", &AppFacts::accepted, facts);
  } else if (message.is_at("Application application_") && message.accept("Application ")) {
    read_placement(message, " activated in queue: ", &AppFacts::activated, facts);
  } else if (message.accept("Priority '")) {
    read_priority(message, facts);
  } else if (message.accept("update the launch time for applicationId: ")) {
    read_launch(message, facts);
  } else if (message.accept("appId=")) {
    read_summary(message, facts);
  } else if (message.accept("App: ")) {
    read_move(message, facts);
  } else {
    return false;
  }
  return true;
}

}  // namespace capsched::sim::logs
