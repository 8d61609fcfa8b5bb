// One way in which one rule is broken.
#pragma once

#include <string>

#include "capsched/diagnostic.hpp"

namespace capsched::policy {

struct Breach {
  std::string queue;
  std::string message;
  std::string fix;
  SourceLocation cause;  ///< the key at fault
  /// Of a capacity: what the figure would have to be multiplied by. It is large for a figure of 0.
  double growth = 1;
};

}  // namespace capsched::policy
