// capsched why: why does this application on a real cluster wait?
#pragma once

#include "commands/session.hpp"
#include "commands/verdict.hpp"
#include "rest/why.hpp"

namespace capsched::commands {

struct WhyRequest {
  Options options;  ///< `conf` is the ResourceManager's URL
  std::string application_id;
};

struct WhyResult {
  Verdict verdict;  ///< without diagnostics: what is wrong with the settings as a whole is for check to say
  std::string application_id;
  rest::Verdict answer;
  ResourceTypes types;
};

[[nodiscard]] WhyResult run_why(const WhyRequest& request, Session& session);

}  // namespace capsched::commands
