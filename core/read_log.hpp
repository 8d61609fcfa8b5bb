// Which files a run has read, under whatever names.
#pragma once

#include <sys/stat.h>

#include <set>
#include <utility>

namespace capsched {

/// Collects the files that local_files() reads on this thread for as long as it lives.
class ReadLog {
 public:
  ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;
  ~ReadLog();

  /// Tells this thread's logs.
  static void add(const struct stat& file);
  [[nodiscard]] bool has(const struct stat& file) const;

 private:
  ReadLog* outer_;
  std::set<std::pair<dev_t, ino_t>> files_;
};

}  // namespace capsched
