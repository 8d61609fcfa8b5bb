// Gathers text for a terminal. Lines and tables are escaped here.
#pragma once

#include <fmt/core.h>

#include <cstdint>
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
  enum class Align : std::uint8_t { kLeft, kRight };

  /// The headings of the columns that are aligned left, and of those after them that are aligned right.
  explicit Table(std::initializer_list<std::string_view> left,
                 std::initializer_list<std::string_view> right = {});

  void add_column(std::string_view heading, Align align);
  void add_row(std::vector<std::string> cells);
  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  std::vector<Align> aligns_;
  std::vector<std::vector<std::string>> rows_;  ///< the headings first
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
