// A test host that also runs rounds of preemption, and asks again for what is killed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/allocator/host.hpp"

namespace capsched::test {

class PreemptingHost : public Host {
 public:
  static constexpr Millis kInterval = 3000;

  using Host::Host;

  /// Adds an application whose ask stays at that many containers in all.
  AppId run(const std::string& queue, const AskSpec& ask, const std::string& user = "user",
            std::int32_t priority = 0);
  void ask_again(AppId app);
  /// Moves time on by one interval, and runs a round. It decides nothing.
  PreemptionRound round();
  /// Runs rounds and decisions until nothing is under way, and returns the kills. Throws if that never ends.
  std::vector<Victim> converge();

  PreemptionSettings settings;
  Millis now = 0;
  std::map<AppId, AskSpec> wanted;
};

}  // namespace capsched::test
