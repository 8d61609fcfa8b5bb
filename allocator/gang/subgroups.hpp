// Keeps each part of a gang in one low domain.
//
// A cell is a widest domain that a part may span. Containers do not remember their part: a cell whose
// count of them is no multiple of the part size has one open part, which is completed before others start.
#pragma once

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "allocator/base/saturating.hpp"
#include "allocator/gang/domains.hpp"
#include "allocator/state/trial.hpp"

namespace capsched::alloc {

/// What some cells have room for.
struct PartRoom {
  static PartRoom of_cell(std::int64_t fits, std::int64_t size) { return {fits / size, fits % size}; }
  void add(const PartRoom& other) { *this = {parts + other.parts, std::max(spare, other.spare)}; }

  /// How many of `count` containers fit, in parts of that size.
  [[nodiscard]] std::int64_t containers(std::int64_t count, std::int64_t size) const {
    const std::int64_t whole = count / size;
    const std::int64_t rest = count % size;
    return std::min(parts, whole) * size + (parts > whole || spare >= rest ? rest : 0);
  }

  std::int64_t parts = 0;  ///< whole ones
  std::int64_t spare = 0;  ///< the most containers that one cell takes beyond those
};

class Subgroups {
 public:
  /// For the gang's next proposal. `tallies` covers the domains that will be asked about.
  Subgroups(const GangView& view, const std::vector<Tally>& tallies)
      : view_(view), tallies_(tallies), room_(topology_.size()) {
    complete_open_parts();
    for (std::size_t domain = topology_.size() - 1; domain > 0; --domain)
      room_[topology_[domain].parent].add(room_[domain]);
  }

  /// How many of them fit, part by part, in a domain that holds all the gang's containers.
  [[nodiscard]] std::int64_t fit(std::size_t domain) const {
    if (within_cell(domain)) return tallies_[domain].fits;
    return completed_ + room_[domain].containers(fresh_, size_);
  }

  /// Their nodes, if all fit. Each is placed in the trial, so that the next sees it.
  NodeList plan(std::size_t domain, Trial& trial) && {
    if (ask_.allocated() > 0 && within_cell(domain)) return nodes_in(view_, own_, domain, count_);
    for (const auto& [cell, count] : completing_) place(trial, cell, count);
    place_parts(trial, domain, size_, fresh_ / size_);
    if (fresh_ % size_ != 0) place_parts(trial, domain, fresh_ % size_, 1);
    return std::move(plan_);
  }

 private:
  bool within_cell(std::size_t domain) const { return topology_[domain].tier <= ask_.gang->subgroup_tier; }

  bool is_cell(std::size_t domain) const {
    return within_cell(domain) && (domain == 0 || !within_cell(topology_[domain].parent));
  }

  // The part that lacks least goes first. One without room stays open, and still counts as one of the gang's.
  void complete_open_parts() {
    std::int64_t unstarted =
        parts_of(ask_.allocated() + std::min(ask_.pending(), kUnlimited - ask_.allocated()), size_);
    std::vector<std::tuple<std::int64_t, std::string_view, std::size_t>> open;
    for (std::size_t cell = 0; cell < topology_.size(); ++cell) {
      if (!is_cell(cell)) continue;
      room_[cell] = PartRoom::of_cell(tallies_[cell].fits, size_);
      const std::int64_t own = own_.inside[cell];
      unstarted -= parts_of(own, size_);
      if (own % size_ != 0) open.emplace_back(size_ - own % size_, topology_[cell].path, cell);
    }
    std::sort(open.begin(), open.end());
    for (const auto& [lacking, path, cell] : open) {
      const std::int64_t wanted = std::min(lacking, count_ - completed_);
      if (wanted == 0 || tallies_[cell].fits < wanted) continue;
      completing_.emplace_back(cell, wanted);
      room_[cell] = PartRoom::of_cell(tallies_[cell].fits - wanted, size_);
      completed_ += wanted;
    }
    fresh_ = std::min(count_ - completed_, times(size_, std::max<std::int64_t>(0, unstarted)));
  }

  void place(Trial& trial, std::size_t domain, std::int64_t count) {
    for (const Node* node : nodes_in(view_, own_, domain, count)) {
      plan_.push_back(node);
      trial.place(ask_, *node);
      const std::size_t home = topology_.domain_of(*node);
      ++own_.direct[home];
      for (std::size_t above = home; above != 0; above = topology_[above].parent) ++own_.inside[above];
      ++own_.inside[0];
    }
  }

  // A part only makes its domain fuller, so that domain takes parts until it has no room for another. One
  // pass over each tier therefore places them all.
  void place_parts(Trial& trial, std::size_t top, std::int64_t size, std::int64_t parts) {
    const int highest = std::min(ask_.gang->subgroup_tier, topology_[top].tier);
    for (int tier = 1; tier <= highest && parts > 0; ++tier) {
      const std::vector<Tally> tallies = tally_domains(view_, top);
      std::vector<std::tuple<double, std::string_view, std::size_t>> ranked;
      for (std::size_t domain = top; domain < topology_.size(); ++domain) {
        if (topology_[domain].tier != tier || tallies[domain].fits < size) continue;
        ranked.emplace_back(-tallies[domain].fill(ask_.size, size), topology_[domain].path, domain);
      }
      std::sort(ranked.begin(), ranked.end());
      for (const auto& [fill, path, domain] : ranked) {
        const std::int64_t here = std::min(parts, tallies[domain].fits / size);
        if (here == 0) break;
        place(trial, domain, here * size);
        parts -= here;
      }
    }
  }

  static std::int64_t parts_of(std::int64_t containers, std::int64_t size) {
    return containers / size + (containers % size == 0 ? 0 : 1);
  }

  GangView view_;
  const Topology& topology_ = view_.topology;
  const Ask& ask_ = view_.ask;
  const std::vector<Tally>& tallies_;
  std::int64_t size_ = ask_.gang->subgroup_size;
  std::int64_t count_ = ask_.batch();
  OwnCounts own_ = count_own(view_);
  std::vector<std::pair<std::size_t, std::int64_t>>
      completing_;              // cells, with containers for their open parts
  std::int64_t completed_ = 0;  // their sum
  std::int64_t fresh_ = 0;      // containers for new parts
  std::vector<PartRoom> room_;  // by domain, for new parts
  NodeList plan_;
};

}  // namespace capsched::alloc
