#include "tests/allocator/preemption_host.hpp"

namespace capsched::test {

AppId PreemptingHost::run(const std::string& queue, const AskSpec& ask, const std::string& user,
                          std::int32_t priority) {
  const AppId app = submit(queue, user, ask);
  must(allocator.set_app(app, {.queue = this->queue(queue), .user = user, .priority = priority}));
  wanted[app] = ask;
  return app;
}

void PreemptingHost::ask_again(AppId app) {
  AskSpec ask = wanted.at(app);
  for (const RunningContainer& container : must(allocator.containers(app)))
    ask.count -= container.spec.ask == kMasterKey ? 0 : 1;
  must(allocator.set_ask(app, {}, ask));
}

PreemptionRound PreemptingHost::round() {
  now += kInterval;
  PreemptionRound result = must(allocator.preempt(now, settings));
  for (const Victim& victim : result.kills) ask_again(victim.container.spec.app);
  return result;
}

std::vector<Victim> PreemptingHost::converge() {
  std::vector<Victim> kills;
  settle(now);
  for (int rounds = 0; rounds < 1000; ++rounds) {
    const PreemptionRound result = round();
    kills.insert(kills.end(), result.kills.begin(), result.kills.end());
    settle(now);
    if (!result.next && result.kills.empty()) return kills;
  }
  throw std::logic_error("preemption does not converge");
}

}  // namespace capsched::test
