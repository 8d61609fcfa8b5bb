#include "cli/output_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cli/output_file.hpp"
#include "commands/options.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_folder(const std::string& path, const std::string& cause, std::string fix = {}) {
  throw InputError(code::kCannotOpen, {path}, "cannot write this folder: " + cause, std::move(fix));
}

}  // namespace

OutputFolder::OutputFolder(const std::string& path, const std::string& source)
    : name_(path), source_(source) {
  if (path.empty() || path == "-") commands::refuse_request("-o must name a folder");
  try {
    path_ = fs::weakly_canonical(fs::absolute(path));
    if (!path_.has_filename()) path_ = path_.parent_path();
    if (fs::exists(path_) && !(fs::is_directory(path_) && fs::is_empty(path_)))
      refuse_folder(name_, "something is there already", "remove it, or name a new folder");
    if (access(path_.parent_path().c_str(), W_OK) != 0)
      refuse_folder(name_,
                    fmt::format("nothing can be made in the folder above it: {}", std::strerror(errno)));
    if (fs::is_directory(source_)) list_source();
  } catch (const fs::filesystem_error& error) {
    refuse_folder(name_, fmt::format("{}: {}", error.path1().string(), error.code().message()));
  }
}

/// Links are followed, so that no copy leads back into the source.
void OutputFolder::list_source() {
  constexpr auto kOptions =
      fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator entry(source_, kOptions); entry != end(entry); ++entry) {
    std::error_code ignored;
    if (entry->path().filename() == ".git" || fs::equivalent(entry->path(), path_, ignored)) {
      entry.disable_recursion_pending();
    } else if (entry->is_directory(ignored) || entry->is_regular_file(ignored)) {
      entries_.push_back(entry->path().lexically_relative(source_));
    }
    if (entries_.size() > limits::kFolderEntries) {
      throw InputError(code::kLimitExceeded, {source_},
                       fmt::format("tune copies this folder, and it holds more than the limit of {} files",
                                   with_commas(limits::kFolderEntries)),
                       "put Hadoop's files in a folder of their own");
    }
  }
}

std::vector<std::string> OutputFolder::fill(const fs::path& draft,
                                            const std::map<std::string, std::string>& files) const {
  std::vector<std::string> unread;
  // A copy is no more open than its source, which may hold keys and passwords.
  const auto copy_mode = [](const fs::path& from, const fs::path& to, fs::perms more) {
    fs::permissions(to, fs::status(from).permissions() | more);
  };
  fs::create_directory(draft);
  if (fs::is_directory(source_)) copy_mode(source_, draft, fs::perms::owner_all);
  for (const fs::path& entry : entries_) {
    const fs::path from = source_ / entry;
    if (access(from.c_str(), R_OK) != 0) {
      unread.push_back(from);
    } else if (fs::is_directory(from)) {
      fs::create_directory(draft / entry);
      copy_mode(from, draft / entry, fs::perms::owner_all);
    } else {
      fs::copy_file(from, draft / entry);
    }
  }
  const fs::path beside = fs::is_directory(source_) ? source_ : source_.parent_path();
  for (const auto& [name, bytes] : files) {
    fs::create_directories((draft / name).parent_path());
    fs::remove(draft / name);
    OutputFile file(draft / name);
    file.write(bytes);
    file.commit();
    const bool is_source = name == "capacity-scheduler.xml" && !fs::is_directory(source_);
    copy_mode(is_source ? source_ : beside / name, draft / name, fs::perms::none);
  }
  return unread;
}

std::vector<std::string> OutputFolder::commit(const std::map<std::string, std::string>& files) const {
  std::string shelter = path_.parent_path() / ".capsched-XXXXXX";
  if (mkdtemp(shelter.data()) == nullptr) refuse_folder(name_, std::strerror(errno));
  const auto remove_all = [](const std::string* path) {
    std::error_code ignored;
    fs::remove_all(*path, ignored);
  };
  const std::unique_ptr<const std::string, decltype(remove_all)> removed_at_the_end(&shelter);
  try {
    const fs::path draft = fs::path(shelter) / "draft";
    std::vector<std::string> unread = fill(draft, files);
    fs::rename(draft, path_);
    return unread;
  } catch (const fs::filesystem_error& error) {
    refuse_folder(name_, error.code().message());
  }
}

}  // namespace capsched::cli
