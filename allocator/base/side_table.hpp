// Where a feature keeps its own data about a record, out of everybody else's reach.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace capsched::alloc {

/// A record's position in the side tables of its kind.
using Row = std::size_t;

/// Keeps the rows dense: a new record takes over the row of one that has gone.
class RowPool {
 public:
  Row take() {
    if (free_.empty()) return next_++;
    const Row row = free_.back();
    free_.pop_back();
    return row;
  }
  void give_back(Row row) { free_.push_back(row); }

 private:
  Row next_ = 0;
  std::vector<Row> free_;
};

/// A part is made on first use and never moves. Since rows are reused, it must be erased, or as good as new,
/// by the time that its record goes.
template <class Record, class Part>
class SideTable {
 public:
  /// Whether no part has been made.
  [[nodiscard]] bool unused() const { return parts_.empty(); }

  /// Null if the record has none.
  [[nodiscard]] Part* find(const Record& record) { return at(record.row); }
  [[nodiscard]] const Part* find(const Record& record) const { return at(record.row); }
  /// Reads as a new part if the record has none.
  [[nodiscard]] const Part& of(const Record& record) const {
    const Part* part = find(record);
    return part != nullptr ? *part : blank_;
  }
  Part& operator[](const Record& record) {
    Part* part = find(record);
    return part != nullptr ? *part : make(record.row);
  }

  void erase(const Record& record) {
    if (record.row < size_) parts_[record.row].reset();
  }
  void clear() {
    parts_.clear();
    size_ = 0;
  }

 private:
  Part* at(Row row) const { return row < size_ ? parts_[row].get() : nullptr; }

  [[gnu::noinline]] Part& make(Row row) {
    if (row >= size_) parts_.resize(size_ = row + 1);
    return *(parts_[row] = std::make_unique<Part>());
  }

  std::vector<std::unique_ptr<Part>> parts_;
  std::size_t size_ = 0;  // of `parts_`, which would work it out at each look-up
  Part blank_{};
};

}  // namespace capsched::alloc
