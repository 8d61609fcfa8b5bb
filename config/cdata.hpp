// The same files, as a release reads them that skips CDATA sections.
#pragma once

#include <memory>

#include "config/configuration.hpp"
#include "config/hadoop_version.hpp"

namespace capsched {

/// Returns `files` itself unless that release reads something else in them.
[[nodiscard]] std::shared_ptr<const Configuration> as_read_by(HadoopVersion version,
                                                              std::shared_ptr<const Configuration> files);

}  // namespace capsched
