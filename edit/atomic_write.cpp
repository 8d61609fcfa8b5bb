#include "edit/atomic_write.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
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

namespace capsched::edit {
namespace {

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

class Replacement {
 public:
  explicit Replacement(const std::string& path) : path_(path), exists_(stat(path.c_str(), &old_) == 0) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!draft_.empty()) unlink(draft_.c_str());
  }

  void run(std::string_view bytes, std::optional<std::string_view> expected) {
    if (exists_ && !S_ISREG(old_.st_mode))
      return write_all(Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC)), bytes);
    if (exists_) check_replaceable();
    std::error_code failure;
    const std::filesystem::path target =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path_), failure);
    if (failure) refuse(failure.message(), "");
    // Two of our runs take turns, so the later one sees what the earlier has written.
    const Descriptor folder(open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    require(folder.number() >= 0, "its folder cannot be opened");
    flock(folder.number(), LOCK_EX);
    write_draft(target.parent_path() / ".capsched-XXXXXX", bytes);
    if (expected && read_file(path_) != *expected)
      refuse("something else has changed it meanwhile", "run the command again");
    require(rename(draft_.c_str(), target.c_str()) == 0, "it cannot be replaced");
    draft_.clear();
    fsync(folder.number());
  }

 private:
  [[noreturn]] void refuse(std::string_view cause, std::string fix) const {
    throw InputError(code::kCannotOpen, {path_}, fmt::format("this file was not written: {}", cause),
                     std::move(fix));
  }

  void require(bool succeeded, std::string_view cause, std::string fix = {}) const {
    if (!succeeded) refuse(fmt::format("{}: {}", cause, std::strerror(errno)), std::move(fix));
  }

  void check_replaceable() const {
    require(access(path_.c_str(), W_OK) == 0, "it is not writable");
    if (old_.st_nlink > 1)
      refuse(fmt::format("it has {} hard links, which replacing it would part", old_.st_nlink),
             "make the other names symbolic links");
  }

  void write_draft(std::string name, std::string_view bytes) {
    const Descriptor file(mkostemp(name.data(), O_CLOEXEC));
    require(file.number() >= 0, "no file can be made in its folder");
    draft_ = std::move(name);
    write_all(file, bytes);
    if (exists_) {
      require(fchown(file.number(), old_.st_uid, old_.st_gid) == 0, "its owner and group cannot be kept",
              "run this as its owner, or as root");
      copy_attributes(file);
    }
    const mode_t mask = umask(0);
    umask(mask);
    require(fchmod(file.number(), exists_ ? old_.st_mode & 07777U : 0666U & ~mask) == 0,
            "its mode cannot be kept");
    require(fsync(file.number()) == 0, "the disk did not take it");
  }

  void write_all(const Descriptor& file, std::string_view bytes) const {
    require(file.number() >= 0, "it cannot be opened");
    std::signal(SIGXFSZ, SIG_IGN);  // a limit on file sizes is then an error like a full disk
    while (!bytes.empty()) {
      const ssize_t written = write(file.number(), bytes.data(), bytes.size());
      require(written > 0, "the disk did not take it");
      bytes.remove_prefix(static_cast<std::size_t>(written));
    }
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
  struct stat old_ {};
  bool exists_;
  std::string draft_;
};

}  // namespace

void write_atomically(const std::string& path, std::string_view bytes,
                      std::optional<std::string_view> expected) {
  Replacement(path).run(bytes, expected);
}

}  // namespace capsched::edit
