// Gathers text for a terminal. Lines and tables are escaped here.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "render/excerpts.hpp"
#include "render/style.hpp"

namespace capsched::render {

/// In cells, of which an East Asian character takes two.
[[nodiscard]] std::size_t width_of(std::string_view text);

class Table {
 public:
  using Cells = std::vector<std::string>;

  /// The headings of the columns that are aligned left, of those after them that are aligned right, and of
  /// any that are then aligned left again.
  explicit Table(Cells left, const Cells& right = {}, const Cells& left_again = {});

  void add_row(Cells cells);
  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  std::size_t first_right_;
  std::size_t end_of_right_;
  std::vector<Cells> rows_;  ///< the headings first
};

class Printer {
 public:
  Printer(Style how, commands::Sources sources) : style(std::move(how)), excerpts(std::move(sources)) {}

  void line(std::string_view text = "");
  template <class First, class... Others>
  void line(fmt::format_string<const First&, const Others&...> format, const First& first,
            const Others&... others) {
    line(fmt::format(format, first, others...));
  }
  void lines(const std::vector<std::string>& texts);
  // A blank line follows each of these.
  void paragraph(std::string_view text) { lines({std::string(text), ""}); }
  void table(const Table& table);

  /// For text with tabs or colours, whose other parts are printable already.
  void unescaped(std::string_view text) { text_ += text; }

  [[nodiscard]] const std::string& text() const { return text_; }

  const Style style;
  Excerpts excerpts;

 private:
  std::string text_;
};

}  // namespace capsched::render
