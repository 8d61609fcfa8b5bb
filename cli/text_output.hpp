// Text for a terminal. Everything printed through here is escaped.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace capsched::cli {

/// In cells, of which an East Asian character takes two.
[[nodiscard]] std::size_t width_of(std::string_view text);

void print_line(std::string_view text = "", std::FILE* to = stdout);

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
