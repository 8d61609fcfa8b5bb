#include "plugin/native/crash_marker.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <string_view>
#include <system_error>

namespace capsched::yarn {
namespace {

/// Is in place from its first use until the library is unloaded.
class AbortHandler {
 public:
  static const AbortHandler& get() {
    static const AbortHandler the_handler;
    return the_handler;
  }
  AbortHandler(const AbortHandler&) = delete;
  AbortHandler& operator=(const AbortHandler&) = delete;
  ~AbortHandler() { step_back(); }

  void watch(const char* marker) const { pthread_setspecific(marker_, marker); }

 private:
  AbortHandler() {
    if (const int failure = pthread_key_create(&marker_, nullptr))
      throw std::system_error(failure, std::generic_category(), "no crash marker can be kept");
    struct sigaction action {};
    action.sa_sigaction = &on_abort;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGABRT, &action, &before_);
  }

  void step_back() const { sigaction(SIGABRT, &before_, nullptr); }

  /// The file is opened only now, so it may have been emptied, moved or deleted meanwhile.
  static void on_abort(int signal, siginfo_t* from, void* /*context*/) {
    const auto* marker = static_cast<const char*>(pthread_getspecific(get().marker_));
    if (marker != nullptr && from->si_pid == getpid()) {
      constexpr std::string_view kWord = "crashed\n";
      const int file = open(marker, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644);
      if (file >= 0 && write(file, kWord.data(), kWord.size()) > 0) fsync(file);
    }
    get().step_back();
    std::raise(signal);
  }

  /// Of each thread. Unlike a thread_local in a loaded library, it is read without allocating.
  pthread_key_t marker_{};
  struct sigaction before_ {};
};

}  // namespace

CrashWatch::CrashWatch(const std::string& marker) { AbortHandler::get().watch(marker.c_str()); }

// NOLINTNEXTLINE(bugprone-exception-escape): only the first get() can throw, and the constructor made it.
CrashWatch::~CrashWatch() { AbortHandler::get().watch(nullptr); }

}  // namespace capsched::yarn
