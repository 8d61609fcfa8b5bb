// The search on a label where sizes share a class, so that a set bit no longer proves that an ask fits.
//
// It remembers the sizes that fit on no node, and holds those only against the nodes that have changed since.
// So it knows the asks that may fit. If the order of queues does not soon lead to one, it compares those.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "allocator/index/search.hpp"

namespace capsched::alloc {

/// It keeps nothing for a label until its first search there.
class SharedClasses {
 public:
  explicit SharedClasses(const SchedulerState& state) : state_(state) {}

  /// Call it when the ask has begun or ceased to have something pending.
  [[gnu::noinline]] void follow_pending(const Ask& ask) {
    if (Label* label = labels_.find(ask.partition()))
      ask.pending() > 0 ? add(*label, ask) : remove(*label, ask);
  }

  void follow(const Node& node) {
    Label* label = labels_.find(*node.partition);
    if (label == nullptr || node.fitting() == 0 || label->changed.size() > kMostChanged) return;
    if (std::ranges::count(label->changed, node.id) == 0) label->changed.push_back(node.id);
  }

  /// Call it when the label's asks get other classes.
  void forget(const Partition& partition) { labels_.erase(partition); }

  /// As turn_on_label().
  [[gnu::noinline]] Turn turn_on(const Partition& partition) {
    Label& label = labels_.find(partition) != nullptr ? labels_[partition] : start(partition);
    if (label.changed.size() > kMostChanged) forget_unfit(label);
    const auto fits_changed_node = [&](const Size& size) {
      return std::ranges::any_of(label.changed, [&](NodeId id) {
        return state_.find(id) != nullptr && has_room(state_, *state_.find(id), size.amounts);
      });
    };
    const auto soon = search(label, partition, sought_on(partition), kFirstTries, fits_changed_node);
    if (soon && soon->ask != nullptr) return *soon;
    const auto [wanted, asks] = survey(label, partition);
    const auto is_refitted = [&](const Size& size) { return size.fits_in == surveys_; };
    const auto later = soon ? soon : search(label, partition, wanted, asks / 2, is_refitted);
    const Turn turn = later ? *later : first_that_fits(label, wanted);
    if (turn.ask == nullptr) trust_survey(label);
    return turn;
  }

  void audit(Audit& audit) const {
    audit.asks([&](const Ask& ask) {
      const Label* label = ask.pending() > 0 ? labels_.find(ask.partition()) : nullptr;
      if (label == nullptr) return;
      const auto [size, position] = asks_.of(ask);
      audit.expect(size->asks.at(position) == &ask && size->size_class == ask.size_class(), "an ask's size");
      if (!size->unfit || label->changed.size() > kMostChanged) return;
      const auto is_unnoted = [&](const auto& node) {
        return has_room(state_, *node.item, ask.size) &&
               std::ranges::count(label->changed, node.item->id) == 0;
      };
      audit.expect(!ask.partition().open_nodes().find(kAnySize, is_unnoted), "the sizes that fit nowhere");
    });
  }

 private:
  struct Size {
    Amounts amounts;
    bool unfit = false;         // it fits on no node, except perhaps those that have `changed`
    std::uint64_t fits_in = 0;  // the last survey that found room for it on one of those
    SizeMask size_class = 0;
    AskList asks;
  };
  struct Label {
    std::map<SizeKey, Size> sizes;
    std::array<std::vector<Size*>, 64> unfit;  // by class
    SizeMask has_unfit = 0;
    std::array<std::vector<Size*>, 64> others;
    std::vector<NodeId> changed;  // with more than kMostChanged, the list is incomplete
    std::vector<Size*> refitted;  // the unfit ones that the last survey found room for
  };
  struct Place {
    Size* size = nullptr;
    std::size_t position = 0;  // in its `asks`
  };

  static constexpr std::size_t kMostChanged = 16;
  static constexpr std::size_t kFirstTries = 4;  // before a survey

  static void for_classes(SizeMask mask, const auto& visit) {
    for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
  }

  static SizeKey key_of(const Ask& ask) { return size_key(ask.size, ask.partition().sizes().known_types()); }

  static void list(Label& label, Size& size, bool listed) {
    const auto at = static_cast<std::size_t>(std::countr_zero(size.size_class));
    std::vector<Size*>& sizes = (size.unfit ? label.unfit : label.others)[at];
    listed ? sizes.push_back(&size) : static_cast<void>(std::erase(sizes, &size));
    label.has_unfit =
        label.unfit[at].empty() ? label.has_unfit & ~size.size_class : label.has_unfit | size.size_class;
  }

  static void set_unfit(Label& label, Size& size, bool unfit) {
    list(label, size, false);
    size.unfit = unfit;
    list(label, size, true);
  }

  Label& start(const Partition& partition) {
    Label& label = labels_[partition];
    for (const auto& [id, app] : state_.apps()) {
      for (const auto& [key, ask] : app.asks) {
        if (ask.pending() > 0 && &ask.partition() == &partition) add(label, ask);
      }
    }
    return label;
  }

  void add(Label& label, const Ask& ask) {
    Size& size = label.sizes[key_of(ask)];
    if (size.asks.empty()) list(label, size = {.amounts = ask.size, .size_class = ask.size_class()}, true);
    asks_[ask] = {&size, size.asks.size()};
    size.asks.push_back(&ask);
  }

  void remove(Label& label, const Ask& ask) {
    const auto [size, position] = asks_[ask];
    asks_[*size->asks.back()].position = position;
    size->asks[position] = size->asks.back();
    size->asks.pop_back();
    if (!size->asks.empty()) return;
    list(label, *size, false);
    label.sizes.erase(key_of(ask));
  }

  // Returns the wanted classes that have a size that may fit, and how many asks have such a size.
  std::pair<SizeMask, std::size_t> survey(Label& label, const Partition& partition) {
    ++surveys_;
    label.refitted.clear();
    std::erase_if(label.changed, [&](NodeId id) {
      const Node* node = state_.find(id);
      return node == nullptr || node->partition != &partition || !refit(label, *node);
    });
    SizeMask fitting = 0;
    std::size_t asks = 0;
    for_fitting(label, sought_on(partition), [&](const Size& size) {
      fitting |= size.size_class;
      asks += size.asks.size();
    });
    return {fitting, asks};
  }

  // Returns whether the node has room for an unfit size.
  bool refit(Label& label, const Node& node) const {
    Amounts free(state_.types());
    for (std::size_t type = 0; type < state_.counted(); ++type) free[type] = free_on(node, type);
    bool any = false;
    for_classes(node.fitting() & label.has_unfit, [&](std::size_t at) {
      for (Size* size : label.unfit[at]) {
        if (!fits_within(state_, size->amounts, free)) continue;
        any = true;
        if (std::exchange(size->fits_in, surveys_) != surveys_) label.refitted.push_back(size);
      }
    });
    return any;
  }

  // The sizes of those classes that may fit, by the last survey.
  static void for_fitting(const Label& label, SizeMask wanted, const auto& visit) {
    for_classes(wanted, [&](std::size_t at) {
      for (Size* size : label.others[at]) visit(*size);
    });
    for (Size* size : label.refitted) {
      if ((size->size_class & wanted) != 0) visit(*size);
    }
  }

  // Nobody takes the room that has been found, so it need not be found again.
  static void trust_survey(Label& label) {
    for (Size* size : label.refitted) set_unfit(label, *size, false);
    label.changed.clear();
  }

  static void forget_unfit(Label& label) {
    for (auto& [key, size] : label.sizes) {
      if (size.unfit) set_unfit(label, size, false);
    }
    label.changed.clear();
  }

  // In the order of queues; nothing if it takes more tries. `may_fit` judges the unfit sizes.
  std::optional<Turn> search(Label& label, const Partition& partition, SizeMask wanted, std::size_t tries,
                             const auto& may_fit) {
    bool gave_up = false;
    const Turn turn = turn_on_label(state_, partition, wanted, [&](const Ask& ask) {
      gave_up |= tries-- == 0;
      if (gave_up) return Turn{&ask};
      const Size& size = *asks_[ask].size;
      return !size.unfit || may_fit(size) ? test(label, ask) : Turn{};
    });
    return gave_up ? std::nullopt : std::optional(turn);
  }

  // turn_of(), which also learns that a size is unfit.
  Turn test(Label& label, const Ask& ask) {
    Size& size = *asks_[ask].size;
    if (!queues_allow(state_, ask)) return {};
    const Node* node = choose_node(state_, ask);
    if (node != nullptr) return {&ask, node};
    if (!size.unfit && ask.app->blacklist.empty()) set_unfit(label, size, true);
    return {};
  }

  Turn first_that_fits(Label& label, SizeMask wanted) {
    // A copy, since a test may move a size to another list.
    fitting_.clear();
    for_fitting(label, wanted, [&](const Size& size) { fitting_.push_back(&size); });
    Turn first;
    for (const Size* size : fitting_) {
      for (const Ask* ask : size->asks) {
        if (!competes(*ask) || (first.ask != nullptr && comes_before(first.ask, ask))) continue;
        if (const Turn turn = test(label, *ask); turn.ask != nullptr) first = turn;
        if (size->unfit && size->fits_in != surveys_) break;
      }
    }
    return first;
  }

  static bool competes(const Ask& ask) {
    return ask.index->entry.mask != 0 && ask.home->index->entry.mask != 0 && !ask.user().is_blocked() &&
           queue_without_access(ask) == nullptr;
  }

  const SchedulerState& state_;
  std::uint64_t surveys_ = 0;
  SideTable<Partition, Label> labels_;
  SideTable<Ask, Place> asks_;
  std::vector<const Size*> fitting_;
};

}  // namespace capsched::alloc
