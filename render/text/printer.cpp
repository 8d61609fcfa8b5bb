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

Table::Table(Cells left, const Cells& right, const Cells& left_again)
    : first_right_(left.size()), end_of_right_(left.size() + right.size()) {
  for (const Cells* more : {&right, &left_again}) left.insert(left.end(), more->begin(), more->end());
  add_row(std::move(left));
}

void Table::add_row(Cells cells) {
  if (!rows_.empty()) cells.resize(rows_.front().size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::vector<std::string> Table::lines() const {
  // One very long cell overflows its own row rather than widening all.
  constexpr std::size_t kWidest = 80;
  std::vector<std::size_t> widths(rows_.front().size());
  for (const Cells& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], std::min(kWidest, width_of(row[column])));
  }
  std::vector<std::string> lines;
  for (const Cells& row : rows_) {
    std::string& line = lines.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - std::min(widths[column], width_of(row[column])), ' ');
      line +=
          column >= first_right_ && column < end_of_right_ ? padding + row[column] : row[column] + padding;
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
