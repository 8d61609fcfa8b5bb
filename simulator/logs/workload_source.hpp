// Tells a ResourceManager's log from a JSON workload, reading each file once.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>

#include "core/files.hpp"
#include "core/json_reader.hpp"
#include "simulator/logs/history.hpp"

namespace capsched::sim {

/// One of:
/// - what logs say. It has an application with a container.
/// - the bytes of a single file that is no log, uncompressed and within the limit on a file. It should be
/// JSON.
/// - a reply of /ws/v1/cluster/apps that is past that limit, without the fields that replay() does not read.
using WorkloadSource = std::variant<ClusterHistory, std::string, std::shared_ptr<const JsonDocument>>;

/// `paths` are files, which may be gzipped, folders of logs, or "-". Several must all be logs. Throws
/// InputError.
[[nodiscard]] WorkloadSource read_workload_source(std::span<const std::string> paths,
                                                  const FileSource& files);

}  // namespace capsched::sim
