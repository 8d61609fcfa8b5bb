// The files and folders that make up one log.
#pragma once

#include <string>
#include <vector>

#include "simulator/logs/facts.hpp"
#include "simulator/logs/text_stream.hpp"

namespace capsched::sim::logs {

/// Its functions throw InputError.
class LogSet {
 public:
  explicit LogSet(const FileSource& files) : files_(files) {}

  /// A file, or a folder with those in it and one level below. What is no ResourceManager's log is counted.
  void add(const std::string& path);
  /// A file that is open, and has not been read from.
  void add(TextStream& text, const std::string& path);

  /// `name` is where errors are said to be.
  [[nodiscard]] ClusterHistory finish(const std::string& name);

 private:
  void add_folder(const std::string& path, int levels_below);
  void count_file(const std::string& path);
  [[noreturn]] void refuse_without_lines(const std::string& name) const;
  [[noreturn]] void refuse_without_containers(const ClusterHistory& history, const std::string& name) const;

  const FileSource& files_;
  LogFacts facts_;
  std::vector<std::string> used_;
  std::size_t files_seen_ = 0;
  std::int64_t other_files_ = 0;
  std::int64_t unreadable_files_ = 0;
  std::int64_t packed_files_ = 0;  ///< compressed, but not by gzip
  std::int64_t damaged_files_ = 0;
};

/// "bzip2", "xz", "zstd" or "zip", if the bytes start as such a file does.
[[nodiscard]] std::string_view other_compression(std::string_view head);

}  // namespace capsched::sim::logs
