#include "render/text/printer.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace capsched::render {

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const char32_t c = take_character(text).value_or(0);
    width += (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) ? 2 : 1;
  }
  return width;
}

Table::Table(std::initializer_list<std::string_view> left, std::initializer_list<std::string_view> right)
    : rows_(1) {
  for (const std::string_view heading : left) add_column(heading, Align::kLeft);
  for (const std::string_view heading : right) add_column(heading, Align::kRight);
}

void Table::add_column(std::string_view heading, Align align) {
  rows_.front().push_back(printable(heading));
  aligns_.push_back(align);
}

void Table::add_row(std::vector<std::string> cells) {
  cells.resize(aligns_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::vector<std::string> Table::lines() const {
  // One very long cell overflows its own row rather than widening all.
  constexpr std::size_t kWidest = 80;
  std::vector<std::size_t> widths(aligns_.size());
  for (const std::vector<std::string>& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], std::min(kWidest, width_of(row[column])));
  }
  std::vector<std::string> lines;
  for (const std::vector<std::string>& row : rows_) {
    std::string& line = lines.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - std::min(widths[column], width_of(row[column])), ' ');
      line += aligns_[column] == Align::kLeft ? row[column] + padding : padding + row[column];
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

void Printer::line(std::string_view text) { text_ += printable(text) + '\n'; }

void Printer::lines(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) line(text);
}

void Printer::table(const Table& table) {
  lines(table.lines());
  line();
}

}  // namespace capsched::render
