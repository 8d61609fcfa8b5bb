// Keeps each part of a gang in one low domain.
//
// A cell is a widest domain that a part may span. Containers do not remember their part: a cell whose
// count of them is no multiple of the part size has one open part, which is completed before others start.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "allocator/domains.hpp"

namespace capsched::alloc {

class Subgroups {
 public:
  /// For the gang's next `count` containers. `tallies` covers the domains that will be asked about.
  Subgroups(const Books& books, const Ask& ask, std::int64_t count, const std::vector<Tally>& tallies);

  /// How many of them fit, part by part, in a domain that holds all the gang's containers.
  [[nodiscard]] std::int64_t fit(std::size_t domain) const;
  /// Their nodes, if all fit. It tries them on the nodes, and leaves those as they were.
  std::vector<Node*> plan(std::size_t domain) &&;

 private:
  struct Room {
    std::int64_t parts = 0;  // whole ones
    std::int64_t spare = 0;  // the most containers that one cell takes beyond those
  };

  [[nodiscard]] bool within_cell(std::size_t domain) const;
  [[nodiscard]] bool is_cell(std::size_t domain) const;
  void complete_open_parts();
  void count_room();
  void place(std::size_t domain, std::int64_t count);
  void place_parts(std::size_t top, std::int64_t size, std::int64_t parts);

  const Books& books_;
  const Topology& topology_;
  const Ask& ask_;
  const std::vector<Tally>& tallies_;
  std::int64_t size_;
  std::int64_t count_;
  OwnCounts own_;
  std::vector<std::int64_t> completing_;  // by cell: containers for its open part
  std::int64_t completed_ = 0;            // their sum
  std::int64_t fresh_ = 0;                // containers for new parts
  std::vector<Room> room_;                // by domain, for new parts
  std::vector<Node*> plan_;
};

}  // namespace capsched::alloc
