#include "allocator/subgroups.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>

#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

std::int64_t parts_of(std::int64_t containers, std::int64_t size) {
  return containers / size + (containers % size == 0 ? 0 : 1);
}

}  // namespace

Subgroups::Subgroups(const Books& books, const Ask& ask, std::int64_t count,
                     const std::vector<Tally>& tallies)
    : books_(books),
      topology_(*books.topology),
      ask_(ask),
      tallies_(tallies),
      size_(ask.gang->subgroup_size),
      count_(count),
      own_(count_own(books, ask)),
      completing_(topology_.size()),
      room_(topology_.size()) {
  complete_open_parts();
  count_room();
}

bool Subgroups::within_cell(std::size_t domain) const {
  return topology_[domain].tier <= ask_.gang->subgroup_tier;
}

bool Subgroups::is_cell(std::size_t domain) const {
  return within_cell(domain) && (domain == 0 || !within_cell(topology_[domain].parent));
}

// The part that lacks least goes first. One without room stays open, and still counts as one of the gang's.
void Subgroups::complete_open_parts() {
  std::int64_t unstarted = parts_of(ask_.held + std::min(ask_.pending(), kUnlimited - ask_.held), size_);
  std::vector<std::tuple<std::int64_t, std::string_view, std::size_t>> open;
  for (std::size_t cell = 0; cell < topology_.size(); ++cell) {
    if (!is_cell(cell)) continue;
    const std::int64_t own = own_.inside[cell];
    unstarted -= parts_of(own, size_);
    if (own % size_ != 0) open.emplace_back(size_ - own % size_, topology_[cell].path, cell);
  }
  std::sort(open.begin(), open.end());
  for (const auto& [lacking, path, cell] : open) {
    const std::int64_t wanted = std::min(lacking, count_ - completed_);
    if (tallies_[cell].fits < wanted) continue;
    completing_[cell] = wanted;
    completed_ += wanted;
  }
  fresh_ = std::min(count_ - completed_, times(size_, std::max<std::int64_t>(0, unstarted)));
}

void Subgroups::count_room() {
  for (std::size_t domain = topology_.size(); domain-- > 0;) {
    if (is_cell(domain)) {
      const std::int64_t fits = tallies_[domain].fits - completing_[domain];
      room_[domain] = {fits / size_, fits % size_};
    }
    if (domain == 0) break;
    Room& above = room_[topology_[domain].parent];
    above = {above.parts + room_[domain].parts, std::max(above.spare, room_[domain].spare)};
  }
}

std::int64_t Subgroups::fit(std::size_t domain) const {
  if (within_cell(domain)) return tallies_[domain].fits;
  const Room& room = room_[domain];
  const std::int64_t whole = fresh_ / size_;
  const std::int64_t rest = fresh_ % size_;
  const bool rest_fits = room.parts > whole || room.spare >= rest;
  return completed_ + std::min(room.parts, whole) * size_ + (rest_fits ? rest : 0);
}

std::vector<Node*> Subgroups::plan(std::size_t domain) && {
  if (ask_.held > 0 && within_cell(domain)) return nodes_in(books_, ask_, own_, domain, count_);
  for (std::size_t cell = 0; cell < topology_.size(); ++cell) {
    if (completing_[cell] > 0) place(cell, completing_[cell]);
  }
  place_parts(domain, size_, fresh_ / size_);
  if (fresh_ % size_ != 0) place_parts(domain, fresh_ % size_, 1);
  for (Node* node : plan_) node->used.add(ask_.size, -1);
  return std::move(plan_);
}

void Subgroups::place(std::size_t domain, std::int64_t count) {
  for (Node* node : nodes_in(books_, ask_, own_, domain, count)) {
    plan_.push_back(node);
    node->used.add(ask_.size);
    ++own_.direct[node->domain];
    for (std::size_t above = node->domain; above != 0; above = topology_[above].parent) ++own_.inside[above];
    ++own_.inside[0];
  }
}

// A part only makes its domain fuller, so that domain takes parts until it has no room for another. One
// pass over each tier therefore places them all.
void Subgroups::place_parts(std::size_t top, std::int64_t size, std::int64_t parts) {
  const int highest = std::min(ask_.gang->subgroup_tier, topology_[top].tier);
  for (int tier = 1; tier <= highest && parts > 0; ++tier) {
    const std::vector<Tally> tallies = tally_domains(books_, ask_, top);
    std::vector<std::tuple<double, std::string_view, std::size_t>> ranked;
    for (std::size_t domain = top; domain < topology_.size(); ++domain) {
      if (topology_[domain].tier != tier || tallies[domain].fits < size) continue;
      ranked.emplace_back(-tallies[domain].fill(ask_.size, size), topology_[domain].path, domain);
    }
    std::sort(ranked.begin(), ranked.end());
    for (const auto& [fill, path, domain] : ranked) {
      const std::int64_t here = std::min(parts, tallies[domain].fits / size);
      if (here == 0) break;
      place(domain, here * size);
      parts -= here;
    }
  }
}

}  // namespace capsched::alloc
