// What each node label's usable nodes add up to: all that the capacity arithmetic knows of a cluster.
#pragma once

#include <string>
#include <vector>

#include "capsched/resources.hpp"

namespace capsched {

struct LabelTotal {
  std::string name;
  Resources total;
};

/// Indexed by LabelId, so the first is always "".
using LabelTotals = std::vector<LabelTotal>;

/// Over all labels: what Hadoop calls the cluster's resource.
[[nodiscard]] inline Resources cluster_total(const LabelTotals& labels) {
  Resources sum;
  for (const LabelTotal& label : labels) sum += label.total;
  return sum;
}

}  // namespace capsched
