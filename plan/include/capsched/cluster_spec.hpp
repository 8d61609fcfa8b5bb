// A cluster, as a host describes it.
#pragma once

#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched {

struct LabelSpec {
  std::string name;
  bool exclusive = true;  ///< false: its idle nodes also serve requests without a label
};

struct ClusterSpec {
  std::vector<LabelSpec> labels{LabelSpec{}};  ///< by LabelId, so the first is "", the default partition
  std::vector<NodeSpec> nodes;                 ///< by NodeId
};

}  // namespace capsched
