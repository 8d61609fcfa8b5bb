// capsched place: where does a submission land, by which rule, and is it let in?
#pragma once

#include "analysis/check.hpp"
#include "commands/session.hpp"
#include "commands/verdict.hpp"
#include "engine/placement/place.hpp"

namespace capsched::commands {

struct PlaceRequest {
  Options options;
  std::string user;
  std::string groups;  ///< separated by commas, the primary one first
  std::string queue = Submission().queue;
  std::string name = Submission().name;
  std::string priority;  ///< "" for none
};

struct PlaceAnswer {
  Placement placement;
  std::vector<Step> steps;
  std::vector<std::string> created;  ///< the paths of the queues that are auto-created for it
  bool knows_priority = true;
};

struct PlaceResult {
  Verdict verdict;                    ///< a refusal is its first diagnostic
  Checked checked;                    ///< as it stands after the submission
  std::optional<PlaceAnswer> answer;  ///< unless the configuration is rejected
  bool strict = false;                ///< the configuration's warnings count against it
};

[[nodiscard]] PlaceResult run_place(const PlaceRequest& request, Session& session);

}  // namespace capsched::commands
