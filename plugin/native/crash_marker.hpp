// Leaves the word that keeps the plugin off after a crash. CrashMarker.java reads it.
#pragma once

#include <string>

namespace capsched::yarn {

/// If the process aborts on this thread while this lives, "crashed" is written to the file. The JVM ends a
/// segmentation fault or its like with such an abort, so its own signal handlers are left alone. Nothing is
/// written beforehand, so a process that is killed leaves no marker.
class CrashWatch {
 public:
  /// `marker` must outlive this.
  explicit CrashWatch(const std::string& marker);
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;
  ~CrashWatch();
};

}  // namespace capsched::yarn
