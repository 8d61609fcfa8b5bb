#include "cli/output_file.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "core/files.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNotTaken = "the disk or device did not take it";

[[noreturn]] void refuse_output(const std::string& path, std::string_view cause, std::string fix = {}) {
  throw InputError(code::kCannotOpen, {path}, fmt::format("this file was not written: {}", cause),
                   std::move(fix));
}

void require(bool succeeded, const std::string& path, std::string_view cause, std::string fix = {}) {
  if (!succeeded) refuse_output(path, fmt::format("{}: {}", cause, std::strerror(errno)), std::move(fix));
}

/// Takes over the descriptor that a call has just returned, unless that failed.
OpenFile open_file(int descriptor, const std::string& path) {
  OpenFile file(descriptor >= 0 ? fdopen(descriptor, "w") : nullptr, &std::fclose);
  require(file != nullptr, path, "it cannot be opened");
  return file;
}

bool is_descriptor(const fs::path& path) {
  std::error_code ignored;
  return fs::equivalent(path.parent_path(), "/proc/self/fd", ignored) && fs::is_symlink(path, ignored);
}

/// Follows symbolic links, also to a file that is yet to be made, but not past an open descriptor.
fs::path target_of(const std::string& path) {
  constexpr int kMostLinks = 40;  // Linux's limit
  std::error_code failure;
  fs::path target = fs::absolute(path, failure);
  for (int links = 0; !is_descriptor(target) && fs::is_symlink(target, failure); ++links) {
    if (links == kMostLinks) refuse_output(path, "its symbolic links form a loop");
    target = target.parent_path() / fs::read_symlink(target, failure);
  }
  return target;
}

class Replacement {
 public:
  explicit Replacement(const std::string& path)
      : path_(path), target_(target_of(path)), exists_(stat(path.c_str(), &old_) == 0) {
    if (!exists_) return;
    require(access(path_.c_str(), W_OK) == 0, "it is not writable");
    if (old_.st_nlink > 1)
      refuse_output(path_, fmt::format("it has {} hard links, which replacing it would part", old_.st_nlink),
                    "make the other names symbolic links");
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!draft_.empty()) unlink(draft_.c_str());
  }

  /// Makes a file in the target's folder. It loses its name when this is destroyed, unless run() renames it.
  [[nodiscard]] OpenFile new_draft() {
    std::string name = target_.parent_path() / ".capsched-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    require(descriptor >= 0, "no file can be made in its folder");
    draft_ = std::move(name);
    return open_file(descriptor, path_);
  }

  void run(std::FILE* content, std::optional<std::string_view> expected) {
    // Two of our runs take turns, so the later one sees what the earlier has written.
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(target_.parent_path().c_str()), &closedir);
    require(folder != nullptr, "its folder cannot be opened");
    flock(dirfd(folder.get()), LOCK_EX);
    write_draft(content, fileno(new_draft().get()));
    if (expected && local_files()->read(path_) != *expected)
      refuse_output(path_, "something else has changed it meanwhile", "run the command again");
    require(rename(draft_.c_str(), target_.c_str()) == 0, "it cannot be replaced");
    draft_.clear();
    fsync(dirfd(folder.get()));
  }

 private:
  void require(bool succeeded, std::string_view cause, std::string fix = {}) const {
    cli::require(succeeded, path_, cause, std::move(fix));
  }

  void write_draft(std::FILE* content, int file) const {
    const off_t size = ftello(content);
    for (off_t copied = 0; copied < size;)
      require(sendfile(file, fileno(content), &copied, static_cast<std::size_t>(size - copied)) > 0,
              kNotTaken);
    if (exists_) {
      require(fchown(file, old_.st_uid, old_.st_gid) == 0, "its owner and group cannot be kept",
              "run this as its owner, or as root");
      copy_attributes(file);
    }
    const mode_t mask = umask(0);
    umask(mask);
    require(fchmod(file, exists_ ? old_.st_mode & 07777U : 0666U & ~mask) == 0, "its mode cannot be kept");
    require(fsync(file) == 0, kNotTaken);
  }

  /// These hold access control lists and SELinux labels.
  void copy_attributes(int file) const {
    constexpr std::size_t kLargest = std::size_t{64} * 1024;  // Linux's limit, on the names and on each value
    fremovexattr(file, "system.posix_acl_access");            // the folder's default one
    std::string names(kLargest, '\0');
    names.resize(
        static_cast<std::size_t>(std::max<ssize_t>(listxattr(path_.c_str(), names.data(), names.size()), 0)));
    std::string value(kLargest, '\0');
    for (const std::string_view name : split(names, '\0')) {
      const ssize_t size =
          name.empty() ? -1 : getxattr(path_.c_str(), name.data(), value.data(), value.size());
      if (size < 0) continue;
      require(fsetxattr(file, name.data(), value.data(), static_cast<std::size_t>(size), 0) == 0,
              fmt::format("its attribute {} cannot be kept", name));
    }
  }

  const std::string& path_;
  fs::path target_;
  struct stat old_ {};
  bool exists_;
  std::string draft_;
};

bool is_stream(const std::string& path) {
  struct stat file {};
  return descriptor_named(path) || (stat(path.c_str(), &file) == 0 && !S_ISREG(file.st_mode));
}

/// A copy of a descriptor keeps its position, and its appending.
OpenFile open_stream(const std::string& path) {
  const std::optional<int> named = descriptor_named(path);
  return open_file(named ? fcntl(*named, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_WRONLY | O_CLOEXEC),
                   path);
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      is_stream_(is_stream(path_)),
      sink_(is_stream_ ? open_stream(path_) : Replacement(path_).new_draft()) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file sizes is then an error like a full disk
}

void OutputFile::write(std::string_view bytes) {
  require(std::fwrite(bytes.data(), 1, bytes.size(), sink_.get()) == bytes.size(), path_, kNotTaken);
}

void OutputFile::commit(std::optional<std::string_view> expected) {
  require(std::fflush(sink_.get()) == 0, path_, kNotTaken);
  if (!is_stream_) Replacement(path_).run(sink_.get(), expected);
}

std::optional<int> descriptor_named(const std::string& path) {
  if (path == "-") return STDOUT_FILENO;
  const fs::path target = target_of(path);
  return is_descriptor(target) ? std::optional(std::stoi(target.filename())) : std::nullopt;
}

}  // namespace capsched::cli
