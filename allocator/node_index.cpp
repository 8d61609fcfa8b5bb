#include "allocator/node_index.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include "allocator/gang_watch.hpp"
#include "allocator/preferences.hpp"

namespace capsched::alloc {
namespace {

// The mean of used / capacity over the counted resources that the node has.
double load_of(const Books& books, const Node& node) {
  double sum = 0;
  int terms = 0;
  for_types(books.shares.counted(), [&](std::size_t type) {
    if (node.capacity[type] == 0) return;
    sum += static_cast<double>(node.used[type]) / static_cast<double>(node.capacity[type]);
    ++terms;
  });
  return terms == 0 ? 0 : sum / terms;
}

void rank_names(Books& books) {
  std::vector<Node*> sorted;
  for (const auto& node : books.nodes) {
    if (!node) continue;
    unseat_node(*node);
    node->partition->nodes_stale = true;
    sorted.push_back(node.get());
  }
  std::sort(sorted.begin(), sorted.end(),
            [](const Node* a, const Node* b) { return std::tie(a->name, a->id) < std::tie(b->name, b->id); });
  for (std::uint32_t rank = 0; rank < sorted.size(); ++rank) sorted[rank]->name_rank = rank;
  books.names_stale = false;
}

void measure_node_sizes(Books& books) {
  Amounts& largest = books.largest_node = Amounts(books.shares.types());
  for (const auto& node : books.nodes) {
    if (!node) continue;
    for (std::size_t type = 0; type < largest.size(); ++type)
      largest[type] = std::max(largest[type], node->capacity[type]);
  }
}

void seat_spare(const Books& books, Node& node) {
  Partition& lender = *node.partition;
  const SizeMask fitting = classes_that_fit(node, lender.lends_to->sizes);
  const std::uint64_t load = ordinal(load_of(books, node));
  lender.spare_emptiest.place(node, node.among_spare_emptiest, {{load, node.name_rank}, fitting});
  lender.spare_fullest.place(node, node.among_spare_fullest, {{~load, node.name_rank}, fitting});
}

}  // namespace

SizeMask classes_that_fit(const Node& node, const SizeClasses& sizes) {
  if (!takes_containers(node.state) || node.closed) return 0;
  if (!node.held) return sizes.fitting(node.capacity, node.used);
  Amounts unheld = node.capacity;
  unheld.add(*node.held, -1);
  return sizes.fitting(unheld, node.used);
}

void seat_node(const Books& books, Node& node) {
  note_for_watches(node);
  if (books.names_stale) return;
  Partition& partition = *node.partition;
  const SizeMask fitting = classes_that_fit(node, partition.sizes);
  const std::uint64_t load = fitting == 0 ? 0 : ordinal(load_of(books, node));
  partition.emptiest.place(node, node.among_emptiest, {{load, node.name_rank}, fitting});
  if (partition.packs) partition.fullest.place(node, node.among_fullest, {{~load, node.name_rank}, fitting});
  if (partition.lends_to != nullptr) seat_spare(books, node);
  if (!partition.delayed.empty() && fitting != 0) partition.freed.push_back(node.id);
}

void unseat_node(Node& node) {
  note_for_watches(node);
  node.partition->emptiest.place(node, node.among_emptiest, {});
  node.partition->fullest.place(node, node.among_fullest, {});
  node.partition->spare_emptiest.place(node, node.among_spare_emptiest, {});
  node.partition->spare_fullest.place(node, node.among_spare_fullest, {});
}

void refresh_nodes(Books& books) {
  if (books.names_stale) rank_names(books);
  if (books.settings.predicts_hadoop && books.largest_node.size() == 0) measure_node_sizes(books);
  for (Partition* lender : books.lenders) lender->nodes_stale |= lender->lends_to->nodes_stale;
  const auto is_stale = [](const auto& partition) { return partition->nodes_stale; };
  if (std::none_of(books.partitions.begin(), books.partitions.end(), is_stale)) return;
  for (const auto& node : books.nodes) {
    if (node && node->partition->nodes_stale) seat_node(books, *node);
  }
  for (const auto& partition : books.partitions) partition->nodes_stale = false;
}

bool has_room(const Books& books, const Node& node, const Amounts& size) {
  bool fits = true;
  for_types(books.shares.counted(), [&](std::size_t type) { fits &= size[type] <= free_on(node, type); });
  return fits;
}

bool is_large_enough(const Books& books, const Node& node, const Amounts& size) {
  bool fits = true;
  for_types(books.shares.counted(), [&](std::size_t type) { fits &= size[type] <= node.capacity[type]; });
  return fits;
}

Node* choose_node(const Books& books, const Ask& ask) {
  return choose_node(books, ask, *ask.lane->partition);
}

Node* choose_node(const Books& books, const Ask& ask, const Partition& partition) {
  return first_node(books, ask, partition, [](const Node&) { return true; });
}

const Seat& seat_for(const Node& node, const Ask& ask) {
  if (node.partition == ask.lane->partition) return ask.packs ? node.among_fullest : node.among_emptiest;
  return ask.packs ? node.among_spare_fullest : node.among_spare_emptiest;
}

std::int64_t containers_that_fit(const Books& books, const Node& node, const Ask& ask) {
  return is_usable(node, ask) && has_room(books, node, ask.size) ? copies_that_fit(books, node, ask.size) : 0;
}

std::int64_t copies_that_fit(const Books& books, const Node& node, const Amounts& size) {
  std::int64_t count = std::numeric_limits<std::uint32_t>::max();
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (size[type] > 0) count = std::min(count, free_on(node, type) / size[type]);
  }
  return count;
}

bool is_usable(const Node& node, const Ask& ask) {
  return node.partition == ask.lane->partition && takes_containers(node.state) && !node.closed &&
         !is_blacklisted(node, *ask.app) && (!ask.preferred || match_of(ask.preferred->left, node));
}

}  // namespace capsched::alloc
