// Text for a terminal. Everything printed through here is escaped.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "cli/context.hpp"

namespace capsched::cli {

[[nodiscard]] std::string_view name_of(Severity severity);

void print_line(std::string_view text = "", std::FILE* to = stdout);

void print_diagnostic(const Diagnostic& diagnostic, std::FILE* to = stdout);

/// Notes are left out unless the options ask for them; those that qualify the figures always show.
/// Long runs of one capacity warning are folded, unless notes are asked for.
void print_diagnostics(const Diagnostics& diagnostics, const Options& options);

/// "1 error, 2 warnings, 3 notes (see --notes)", or "no problems".
[[nodiscard]] std::string count_diagnostics(const Diagnostics& diagnostics, const Options& options);

/// The last line of a run: whether Hadoop starts, and the counts.
void print_verdict(const Diagnostics& diagnostics, const Options& options);

class Table {
 public:
  enum class Align : std::uint8_t { kLeft, kRight };

  void add_column(std::string_view heading, Align align);
  void add_row(std::vector<std::string> cells);
  void print() const;

 private:
  std::vector<Align> aligns_;
  std::vector<std::vector<std::string>> rows_ =
      std::vector<std::vector<std::string>>(1);  ///< the headings first
};

}  // namespace capsched::cli
