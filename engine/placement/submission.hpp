// What a submitter says, and the record of what became of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace capsched {

inline constexpr const char* kDefaultQueue = "default";

struct Submission {
  std::string user;
  std::vector<std::string> groups;  ///< the primary group first
  std::string queue = kDefaultQueue;
  std::string name = "N/A";  ///< YARN's name for an application that has none
  std::optional<int> priority;
  /// A ResourceManager has already let it in, and `queue` is where it landed: ACLs do not count, nor do rules
  /// if `queue` exists or is a full path.
  bool placed = false;
};

struct Step {
  enum class Stage : std::uint8_t { kRules, kQueue, kAccess };

  Stage stage;
  std::optional<std::size_t> rule;  ///< a position in PlacementSettings::rules
  std::string outcome;
};

/// Records steps if it was given somewhere to put them. Their words are made only then.
class Trace {
 public:
  Trace() = default;
  explicit Trace(std::vector<Step>& steps) : steps_(&steps) {}

  template <class Words>
  void add(Step::Stage stage, const Words& words) const {
    if (steps_ != nullptr) steps_->push_back({stage, std::nullopt, words()});
  }
  template <class Words>
  void add_rule(std::size_t rule, const Words& words) const {
    if (steps_ != nullptr) steps_->push_back({Step::Stage::kRules, rule, words()});
  }

 private:
  std::vector<Step>* steps_ = nullptr;
};

}  // namespace capsched
