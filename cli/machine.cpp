#include "cli/machine.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>

#include "cli/output_file.hpp"
#include "rest/curl_client.hpp"

namespace capsched::cli {
namespace {

/// One line on standard error that rewrites itself, if that is a terminal and the run is long.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(const std::string& text) {
    if (!is_terminal_ || Clock::now() < due_) return;
    due_ = Clock::now() + std::chrono::milliseconds(200);
    clear();
    std::fputs(text.c_str(), stderr);
    is_shown_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void clear() const {
    if (is_shown_) std::fputs("\r\x1b[K", stderr);
  }

  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_shown_ = false;
  Clock::time_point due_ = Clock::now() + std::chrono::seconds(1);
};

commands::Progress start_progress_line() {
  return std::bind_front(&ProgressLine::show, std::make_shared<ProgressLine>());
}

/// A second Ctrl-C ends the program as usual.
std::function<bool()> catch_interrupt() {
  static std::atomic<bool> is_interrupted = false;
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { is_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  return [] { return is_interrupted.load(); };
}

void replace_file(const std::string& path, std::string_view before, std::string_view after) {
  OutputFile file(path);
  file.write(after);
  file.commit(before);
}

}  // namespace

commands::Io machine_io() {
  return {.files = local_files(),
          .replace_file = replace_file,
          .connect = rest::connect_with_curl,
          .start_progress = start_progress_line,
          .catch_interrupt = catch_interrupt};
}

}  // namespace capsched::cli
