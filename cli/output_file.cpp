#include "cli/output_file.hpp"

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

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

[[noreturn]] void refuse_output(const std::string& path, std::string_view cause, std::string fix = {}) {
  throw InputError(code::kCannotOpen, {path}, fmt::format("this file was not written: {}", cause),
                   std::move(fix));
}

void require(bool succeeded, const std::string& path, std::string_view cause, std::string fix = {}) {
  if (!succeeded) refuse_output(path, fmt::format("{}: {}", cause, std::strerror(errno)), std::move(fix));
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

/// Makes a file in the target's folder, and returns its descriptor and its name.
std::pair<int, std::string> new_file_beside(const fs::path& target, const std::string& path) {
  std::string name = target.parent_path() / ".capsched-XXXXXX";
  const int number = mkostemp(name.data(), O_CLOEXEC);
  require(number >= 0, path, "no file can be made in its folder");
  return {number, std::move(name)};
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

  [[nodiscard]] int nameless_file() const {
    const auto [number, name] = new_file_beside(target_, path_);
    unlink(name.c_str());
    return number;
  }

  void run(std::FILE* content, std::optional<std::string_view> expected) {
    // Two of our runs take turns, so the later one sees what the earlier has written.
    const Descriptor folder(open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    require(folder.number() >= 0, "its folder cannot be opened");
    flock(folder.number(), LOCK_EX);
    write_draft(content);
    if (expected && local_files()->read(path_) != *expected)
      refuse_output(path_, "something else has changed it meanwhile", "run the command again");
    require(rename(draft_.c_str(), target_.c_str()) == 0, "it cannot be replaced");
    draft_.clear();
    fsync(folder.number());
  }

 private:
  void require(bool succeeded, std::string_view cause, std::string fix = {}) const {
    cli::require(succeeded, path_, cause, std::move(fix));
  }

  void write_draft(std::FILE* content) {
    auto [number, name] = new_file_beside(target_, path_);
    const Descriptor file(number);
    draft_ = std::move(name);
    const off_t size = ftello(content);
    for (off_t copied = 0; copied < size;)
      require(sendfile(file.number(), fileno(content), &copied, static_cast<std::size_t>(size - copied)) > 0,
              kNotTaken);
    if (exists_) {
      require(fchown(file.number(), old_.st_uid, old_.st_gid) == 0, "its owner and group cannot be kept",
              "run this as its owner, or as root");
      copy_attributes(file);
    }
    const mode_t mask = umask(0);
    umask(mask);
    require(fchmod(file.number(), exists_ ? old_.st_mode & 07777U : 0666U & ~mask) == 0,
            "its mode cannot be kept");
    require(fsync(file.number()) == 0, kNotTaken);
  }

  /// These hold access control lists and SELinux labels.
  void copy_attributes(const Descriptor& file) const {
    constexpr std::size_t kLargest = std::size_t{64} * 1024;  // Linux's limit, on the names and on each value
    fremovexattr(file.number(), "system.posix_acl_access");   // the folder's default one
    std::string names(kLargest, '\0');
    names.resize(
        static_cast<std::size_t>(std::max<ssize_t>(listxattr(path_.c_str(), names.data(), names.size()), 0)));
    std::string value(kLargest, '\0');
    for (const std::string_view name : split(names, '\0')) {
      const ssize_t size =
          name.empty() ? -1 : getxattr(path_.c_str(), name.data(), value.data(), value.size());
      if (size < 0) continue;
      require(fsetxattr(file.number(), name.data(), value.data(), static_cast<std::size_t>(size), 0) == 0,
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
int open_stream(const std::string& path) {
  const std::optional<int> named = descriptor_named(path);
  const int number = named ? fcntl(*named, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
  require(number >= 0, path, "it cannot be opened");
  return number;
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      is_stream_(is_stream(path_)),
      sink_(fdopen(is_stream_ ? open_stream(path_) : Replacement(path_).nameless_file(), "w"), &std::fclose) {
  require(sink_ != nullptr, path_, "it cannot be opened");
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
