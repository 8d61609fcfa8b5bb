// The warnings and notes that an admin has asked not to see.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capsched/diagnostic.hpp"

namespace capsched::lint {

class IgnoreList {
 public:
  IgnoreList() = default;
  /// Each is CODE, or CODE:QUEUE for a queue and those below it. QUEUE is a full path or its last parts.
  /// Throws InputError for a code that does not exist.
  explicit IgnoreList(std::span<const std::string> requests);

  [[nodiscard]] bool covers(std::string_view code, std::string_view queue) const;
  /// Errors always stay.
  void remove_from(Diagnostics& diagnostics) const;

 private:
  struct Rule {
    std::string_view code;
    std::string queue;  ///< between dots; empty for everywhere
  };
  std::vector<Rule> rules_;
};

}  // namespace capsched::lint
