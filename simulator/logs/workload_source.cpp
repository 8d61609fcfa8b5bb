#include "simulator/logs/workload_source.hpp"

namespace capsched::sim {

WorkloadSource read_workload_source(std::span<const std::string> paths, const FileSource& files) {
  return files.read(paths.front());
}

}  // namespace capsched::sim
