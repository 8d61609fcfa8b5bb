#include "allocator/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "allocator/admission.hpp"
#include "allocator/borrowing.hpp"
#include "allocator/gang_watch.hpp"
#include "allocator/node_index.hpp"
#include "allocator/nodes.hpp"
#include "allocator/rack_watch.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

class Auditor {
 public:
  explicit Auditor(const Books& books) : books_(books) {}

  std::vector<std::string> run() && {
    for (const auto& [id, app] : books_.apps) check_app(*app);
    subject_ = "admission";
    expect(books_.candidates.empty() && seated_[&books_.refused] == books_.refused.size(),
           "its waiting list");
    subject_ = "the container table";
    expect(containers_ == books_.containers.size(), "its size");
    for (const auto& node : books_.nodes) {
      if (node) check_node(*node);
    }
    for (const Node* node : nodes_wrongly_held(books_)) {
      subject_ = "node " + node->name;
      expect(false, "the room that it holds for preemption");
    }
    for (const Queue& queue : books_.queues) check_queue(queue);
    for (const auto& partition : books_.partitions) check_partition(*partition);
    check_timers();
    return std::move(faults_);
  }

 private:
  struct AppCounts {
    std::size_t all = 0;
    std::size_t runnable = 0;
    std::size_t asking = 0;
  };

  void expect(bool holds, std::string_view what) {
    if (!holds) faults_.push_back(fmt::format("{}: {} is wrong", subject_, what));
  }

  // What has been recounted for a node, a lane or a partition.
  Amounts& sum_for(const void* record) {
    return sums_.try_emplace(record, books_.shares.types()).first->second;
  }

  // The ranking must be in order, and hold exactly the seats that its items believe they have.
  template <class Item, std::size_t kInline>
  void check_ranking(const Ranking<Item, kInline>& ranking, Seat Item::*seat, std::string_view what) {
    const Rank* previous = nullptr;
    SizeMask mask = 0;
    std::size_t entries = 0;
    const bool broken = ranking.find(kAnySize, [&](const auto& entry) {
      const bool ordered = previous == nullptr || *previous < entry.rank;
      previous = &entry.rank;
      mask |= entry.mask;
      ++entries;
      return !ordered || entry.item->*seat != Seat{entry.rank, entry.mask};
    });
    expect(!broken && mask == ranking.mask() && entries == seated_[&ranking], what);
  }

  void check_seat(const void* ranking, const Seat& seat, SizeMask mask) {
    expect(seat.mask == mask, "its place in an index");
    if (seat.mask != 0) ++seated_[ranking];
  }

  void check_ask(const Ask& ask, std::uint64_t& memory) {
    std::int64_t held = 0;
    std::int64_t proposed = 0;
    for (const Slot slot : ask.containers.slots(books_.containers)) {
      const Container& container = books_.containers[slot];
      const UserLane& payer = *container.payer;
      expect(container.ask == &ask && payer.user == ask.app->user &&
                 payer.leaf->partition == container.node->partition,
             "a container's owner");
      ++held;
      proposed += container.proposal != kNoSlot ? 1 : 0;
      memory += size_of(container)[kMemory];
      sum_for(container.node).add(size_of(container));
      sum_for(&payer).add(size_of(container));
      for (const QueueLane* lane = payer.leaf; lane != nullptr; lane = lane->parent)
        sum_for(lane).add(size_of(container));
    }
    containers_ += held;
    expect(held == ask.held && proposed == ask.proposed && (held > 0 || ask.count > 0), "an ask's count");
    if (ask.parked_in != nullptr) ++seated_[ask.parked_in];
    const bool competes = ask.pending() > 0 && ask.parked_in == nullptr && ask.forming == kNoSlot;
    if (ask.lane != nullptr) check_seat(&ask.lane->asks, ask.seat, competes ? ask.size_class : 0);
    if (ask.lane != nullptr)
      check_seat(&ask.lane->borrowing_asks, ask.borrowing, wants_to_borrow(ask) ? ask.size_class : 0);
    if (ask.preferred) check_preferences(ask);
    if (ask.holding) check_holds(ask);
    if (ask.lane != nullptr) check_prediction(ask);
  }

  void check_prediction(const Ask& ask) {
    const Partition& partition = *ask.lane->partition;
    const bool counts =
        partition.predicts_hadoop && ask.pending() > 0 && !ask.gang && !ask.packs && !ask.is_master();
    if (counts) {
      Contest& contest = contests_[&partition];
      ++contest.asks;
      contest.choosy += ask.preferred || !ask.app->blacklist.empty() ? 1 : 0;
      contest.containers += ask.pending();
      ++contest.by_size[ask.size.first(books_.shares.counted())];
    }
    expect(ask.reserved == std::ranges::count(partition.reserved, &ask, &Node::reserver) &&
               ask.reserved <= (ask.gang ? 0 : ask.pending()),
           "an ask's count of reserved nodes");
    sum_for(ask.lane->user).add(ask.size, ask.reserved);
    for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent)
      sum_for(lane).add(ask.size, ask.reserved);
  }

  void check_preferences(const Ask& ask) {
    expect(std::ssize(ask.preferred->open) <= ask.proposed, "an ask's count of matches");
    if (ask.preferred->timer.mask != 0) ++seated_[&books_.delays];
    if (ask.pending() > 0) seated_[&books_.asks_by_rack] += racks_to_watch(ask.preferred->left).size();
  }

  void check_holds(const Ask& ask) {
    expect(std::ssize(ask.holding->nodes) <= ask.pending(), "an ask's count of held nodes");
    for (const Node* node : ask.holding->nodes) {
      expect(node->holder == &ask && node->partition == ask.lane->partition && takes_containers(node->state),
             "a held node");
      for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent) {
        sum_for(&lane->kept).add(ask.size);
        ++seated_[&lane->holds];
      }
    }
  }

  void check_timers() {
    subject_ = "the timers";
    check_ranking(books_.holds, &Node::among_held, "the list of held nodes");
    std::vector<Ask*> delayed;
    books_.delays.collect(kAnySize, ~std::uint64_t{0}, delayed);
    expect(delayed.size() == seated_[&books_.delays], "the list of delays");
    std::size_t watchers = 0;
    for (const auto& [rack, asks] : books_.asks_by_rack) watchers += asks.size();
    expect(watchers == seated_[&books_.asks_by_rack], "the list of asks by rack");
  }

  void check_admission(const App& app) {
    const bool refused = app.has_gang && !app.admitted;
    expect(app.runnable == (app.cleared && !refused) && app.refusal.has_value() == refused, "its admission");
    if (app.refusal) seated_[&books_.refused] += books_.refused.count(*app.refusal);
    if (!app.holds_promise()) return;
    for (const MinimumPart& part : app.minimum) {
      for (const QueueLane* lane : app.user->queue->lanes) {
        if (lane->partition->label != part.label || !counts_toward_minimum(books_, app, part)) continue;
        for (; lane != nullptr; lane = lane->parent) {
          for (std::size_t type = 0; type < books_.shares.types(); ++type)
            promised_[{lane, type}] += times(part.size[type], part.count);
        }
      }
    }
  }

  void check_promises(const QueueLane& lane) {
    for (std::size_t type = 0; type < books_.shares.types(); ++type) {
      const WideSum kept = lane.promised.empty() ? 0 : lane.promised[type];
      const WideSum recounted = promised_[{&lane, type}];
      // A minimum saturates, so sums that large need not agree.
      expect(std::min<WideSum>(kept, kUnlimited) == std::min<WideSum>(recounted, kUnlimited),
             "what it has promised");
    }
  }

  void check_app(const App& app) {
    subject_ = fmt::format("application {}", index_of(app.id));
    check_admission(app);
    std::uint64_t memory = 0;
    std::size_t asking = 0;
    for (const auto& [key, ask] : app.asks) {
      check_ask(ask, memory);
      asking += ask.pending() > 0 ? 1 : 0;
    }
    expect(memory == app.memory, "its memory");
    expect(asking == app.asking, "its count of asks");
    for (const auto& lane : app.lanes) {
      check_ranking(lane->asks, &Ask::seat, "its order of asks");
      check_seat(&lane->user->apps, lane->seat, app.runnable ? lane->asks.mask() : 0);
      expect(lane->seat.mask == 0 || lane->seat.rank == app.rank(), "its rank");
      expect(lane->seat.mask == 0 || std::ranges::includes(app.blacklist, lane->partition->shunned),
             "the nodes that its label shuns");
      check_ranking(lane->borrowing_asks, &Ask::borrowing, "its order of asks that borrow");
      check_seat(&lane->user->leaf->borrowing_apps, lane->borrowing,
                 app.runnable ? lane->borrowing_asks.mask() : 0);
    }
    AppCounts& counts = apps_[app.user];
    ++counts.all;
    counts.runnable += app.runnable ? 1 : 0;
    counts.asking += asking > 0 ? 1 : 0;
  }

  void check_node(const Node& node) {
    subject_ = "node " + node.name;
    const Partition& partition = *node.partition;
    Amounts listed(books_.shares.types());
    for (const Slot slot : node.containers.slots(books_.containers))
      listed.add(size_of(books_.containers[slot]));
    expect(node.used == sum_for(&node) && node.used == listed, "its usage");
    expect(keeps_containers(node.state) || node.containers.empty(), "its list of containers");
    const SizeMask fitting = classes_that_fit(node, partition.sizes);
    check_seat(&partition.emptiest, node.among_emptiest, fitting);
    check_seat(&partition.fullest, node.among_fullest, partition.packs ? fitting : 0);
    const SizeMask spare =
        partition.lends_to == nullptr ? 0 : classes_that_fit(node, partition.lends_to->sizes);
    check_seat(&partition.spare_emptiest, node.among_spare_emptiest, spare);
    check_seat(&partition.spare_fullest, node.among_spare_fullest, spare);
    check_seat(&books_.holds, node.among_held, node.holder != nullptr ? kAnySize : 0);
    expect(int{node.closed} == int{node.holder != nullptr} + int{node.reserver != nullptr}, "its hold");
    seated_[&partition.reserved] += node.reserver != nullptr ? 1 : 0;
    add_to_total(sum_for(&partition), node, 1);
    seated_[&partition.nodes] += keeps_containers(node.state) ? 1 : 0;
  }

  void check_user(const User& user) {
    const AppCounts counts = apps_[&user];
    expect(counts.all > 0 && counts.all == user.apps && counts.runnable == user.runnable_apps &&
               counts.asking == user.asking_apps && user.active == (counts.runnable > 0 && counts.asking > 0),
           "a user's count of applications");
    for (const auto& lane : user.lanes) {
      expect(lane->used == sum_for(lane.get()), "a user's usage");
      check_ranking(lane->apps, &AppLane::seat, "a user's order of applications");
      const bool blocked = lane->blocked.mask != 0;
      check_seat(&lane->leaf->users, lane->seat, blocked ? 0 : lane->apps.mask());
      const bool limited =
          blocked && books_.settings.predicts_hadoop && lane->leaf->partition->label != kNoLabel;
      check_seat(&lane->leaf->limited_users, lane->limited, limited ? lane->apps.mask() : 0);
      check_seat(&lane->leaf->blocked, lane->blocked,
                 blocked && over_user_limit(books_, *lane) ? kAnySize : 0);
    }
  }

  void check_queue(const Queue& queue) {
    subject_ = "queue " + queue.spec.path;
    std::size_t active = 0;
    for (const auto& [name, user] : queue.users) {
      check_user(user);
      active += user.active ? 1 : 0;
    }
    expect(active == queue.active_users, "its count of active users");
    for (const QueueLane* lane : queue.lanes) {
      expect(lane->used == sum_for(lane), "its usage");
      UserLoad load{0, Amounts(books_.shares.types())};
      for (const UserLane* user : lane->members) {
        load.ratio_sum += usage_ratio(books_.shares, user->used, lane->partition->total);
        if (user->user->active) load.active_used.add(user->used);
      }
      expect(load.ratio_sum == lane->load.ratio_sum && load.active_used == lane->load.active_used,
             "its users' load");
      check_promises(*lane);
      expect(static_cast<std::size_t>(lane->holds) == seated_[&lane->holds] &&
                 (lane->holds == 0 || lane->kept == sum_for(&lane->kept)),
             "the room that it keeps");
      SizeMask allowed = lane->accessible ? lane->partition->sizes.fitting(lane->max, lane->used) : 0;
      if (lane->capability.size() != 0)
        allowed &= lane->partition->sizes.within(lane->capability, lane->used);
      check_seat(lane->parent == nullptr ? nullptr : &lane->parent->children, lane->seat,
                 allowed & (lane->children.mask() | lane->users.mask()));
      if (lane->parent == nullptr) continue;
      check_seat(&lane->parent->borrowing_children, lane->borrowing, lane->borrowers());
      check_seat(&lane->parent->limited_children, lane->among_limited, lane->limited());
      const bool capped = books_.settings.predicts_hadoop && lane->is_capped();
      check_seat(&lane->parent->capped, lane->among_capped, capped ? kAnySize : 0);
    }
  }

  void check_lot(const Ranking<Ask>& lot, std::int64_t room) {
    check_ranking(lot, &Ask::parking, "its list of watched gangs");
    expect(lot.empty() || lot.front().rank.value > ordinal(room), "a gang's wait for room");
  }

  void check_watch(const Partition& partition, const GangWatch& watch) {
    const Topology& topology = *books_.topology;
    const GangShape& shape = watch.shape;
    std::vector<std::int64_t> sums(topology.size());
    for (std::size_t domain = topology.size(); domain-- > 0;) {
      const int tier = topology[domain].tier;
      for (const Node* node : topology[domain].nodes)
        sums[domain] += fits_for_watch(books_, partition, shape, *node);
      for (const std::size_t child : topology[domain].children)
        sums[domain] += tier > shape.part_tier ? shape.in_whole_parts(sums[child]) : sums[child];
      expect(partition.watches.changed.empty() ? sums[domain] == watch.in_domain[domain]
                                               : sums[domain] <= watch.in_domain[domain],
             "its count of room for gangs");
      for (const auto& [ceiling, lot] : watch.by_ceiling) {
        if (tier <= ceiling) check_lot(lot, sums[domain]);
      }
    }
    for (const auto& [domain, lot] : watch.by_domain) check_lot(lot, sums[domain]);
  }

  void check_partition(const Partition& partition) {
    subject_ = fmt::format("label {}", index_of(partition.label));
    expect(partition.total == sum_for(&partition), "its total");
    expect(static_cast<std::size_t>(partition.nodes) == seated_[&partition.nodes], "its count of nodes");
    check_ranking(partition.emptiest, &Node::among_emptiest, "its order of empty nodes");
    check_ranking(partition.fullest, &Node::among_fullest, "its order of full nodes");
    check_ranking(partition.parked, &Ask::parking, "its list of waiting gangs");
    check_ranking(partition.spare_emptiest, &Node::among_spare_emptiest, "its order of empty nodes to lend");
    check_ranking(partition.spare_fullest, &Node::among_spare_fullest, "its order of full nodes to lend");
    expect(partition.contest == contests_[&partition], "its tally of asks");
    expect(partition.reserved.size() == seated_[&partition.reserved], "its list of reserved nodes");
    check_ranking(partition.delayed, &Ask::parking, "its list of delayed asks");
    for (const GangWatch& watch : partition.watches.by_shape) check_watch(partition, watch);
    for (const auto& lane : partition.lanes) {
      if (!lane) continue;
      subject_ = "queue " + lane->queue->spec.path;
      check_ranking(lane->children, &QueueLane::seat, "its order of children");
      check_ranking(lane->capped, &QueueLane::among_capped, "its list of capped children");
      check_ranking(lane->users, &UserLane::seat, "its order of users");
      check_ranking(lane->blocked, &UserLane::blocked, "its list of blocked users");
      for (const UserLimitWatch& watch : lane->parked)
        check_ranking(watch.gangs, &Ask::parking, "its list of waiting gangs");
      for (std::size_t type = 0; type < lane->gangs.size(); ++type)
        check_lot(lane->gangs[type], unkept_room(*lane, type));
      check_ranking(lane->borrowing_children, &QueueLane::borrowing, "its list of children that borrow");
      check_ranking(lane->borrowing_apps, &AppLane::borrowing, "its order of applications that borrow");
    }
  }

  const Books& books_;
  std::string subject_;
  std::map<const Partition*, Contest> contests_;
  std::vector<std::string> faults_;
  std::size_t containers_ = 0;
  std::map<const void*, Amounts> sums_;
  std::map<const void*, std::size_t> seated_;  // by ranking
  std::map<const User*, AppCounts> apps_;
  std::map<std::pair<const QueueLane*, std::size_t>, WideSum> promised_;
};

}  // namespace

std::vector<std::string> find_faults(const Books& books) { return Auditor(books).run(); }

}  // namespace capsched::alloc
