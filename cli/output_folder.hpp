// A new configuration folder, which appears whole or not at all.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace capsched::cli {

/// Every call throws InputError.
class OutputFolder {
 public:
  /// Refuses a path where anything but an empty folder is, so that no file is ever replaced. If `source` is a
  /// folder, the new one starts as a copy of it.
  OutputFolder(const std::string& path, const std::string& source);

  /// `files` are by relative path, and take the place of the source's. Returns the source's files that could
  /// not be read, and so are left out.
  std::vector<std::string> commit(const std::map<std::string, std::string>& files) const;

 private:
  void list_source();
  std::vector<std::string> fill(const std::filesystem::path& draft,
                                const std::map<std::string, std::string>& files) const;

  std::string name_;  ///< as typed
  std::filesystem::path path_;
  std::filesystem::path source_;
  std::vector<std::filesystem::path> entries_;  ///< of the source, relative to it, each folder before its own
};

}  // namespace capsched::cli
