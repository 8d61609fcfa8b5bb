// The program's own streams and environment, and its exit statuses.
#pragma once

#include <spdlog/logger.h>

#include <cstdio>
#include <span>
#include <string>

#include "render/json/json.hpp"
#include "render/text/text.hpp"

namespace capsched::cli {

inline constexpr int kExitAccepted = 0;
inline constexpr int kExitRejected = 1;
inline constexpr int kExitBadCall = 2;

[[nodiscard]] inline int exit_status(const commands::Verdict& verdict) {
  return verdict.passed ? kExitAccepted : kExitRejected;
}

/// "" if it is not set.
[[nodiscard]] std::string environment_variable(const char* name);

class Process {
 public:
  /// Takes note of the secrets in the command line and in $HADOOP_CONF_DIR.
  Process(std::span<char* const> words, commands::Io io);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // The options set these.
  std::string format = "text";
  render::Style style;
  bool verbose = false;
  std::string output_path;  ///< of -o or --timeline

  std::FILE* out = stdout;  ///< where the result goes
  commands::Session session;

  void write(std::string_view text) const { std::fwrite(text.data(), 1, text.size(), out); }

  template <class... Parts>
  void print(std::FILE* to, const Parts&... parts) const {
    render::Printer printer = printer_for(to);
    render::print(printer, parts...);
    std::fwrite(printer.text().data(), 1, printer.text().size(), to);
  }

  /// As text or as JSON. Returns the exit status.
  template <class Result, class... Parts>
  int report(const Result& result, const Parts&... parts) const {
    format == "json" ? write(render::to_json(result, style, parts...)) : print(out, result, parts...);
    return exit_status(result.verdict);
  }

 private:
  [[nodiscard]] render::Printer printer_for(std::FILE* to) const;
  void log(std::string_view text);

  spdlog::logger logger_;
};

}  // namespace capsched::cli
