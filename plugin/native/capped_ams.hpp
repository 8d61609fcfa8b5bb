// Hadoop's AM limit knows no capability, so AMs alone could fill a capped queue, and none would advance.
#pragma once

#include <map>

#include "plugin/native/application.hpp"

namespace capsched::yarn {

/// Holds back the AMs that would take a leaf's past maximum-am-resource-percent of a capability on its
/// path. As in Hadoop, one always runs, and the others go by priority and then by age.
void hold_capped_ams(std::map<AppId, Application>& apps, const Queues& queues);

}  // namespace capsched::yarn
