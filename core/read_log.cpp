#include "core/read_log.hpp"

namespace capsched {
namespace {

ReadLog*& innermost_log() {
  thread_local ReadLog* log = nullptr;
  return log;
}

}  // namespace

ReadLog::ReadLog() : outer_(std::exchange(innermost_log(), this)) {}

ReadLog::~ReadLog() { innermost_log() = outer_; }

void ReadLog::add(const struct stat& file) {
  for (ReadLog* log = innermost_log(); log != nullptr; log = log->outer_)
    log->files_.emplace(file.st_dev, file.st_ino);
}

bool ReadLog::has(const struct stat& file) const { return files_.contains({file.st_dev, file.st_ino}); }

}  // namespace capsched
