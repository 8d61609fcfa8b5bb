#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

// Where both refuse, the lower of the capability and the max is the one to name.
std::optional<QueueRefusal> capability_refusal(const QueueLane& lane, const Ask& ask, std::int64_t count) {
  for (std::size_t type = 0; type < lane.capability.size(); ++type) {
    if (ask.size[type] == 0 || lane.capability[type] >= lane.max[type]) continue;
    if (times(ask.size[type], count) > lane.capability[type] - lane.used[type])
      return QueueRefusal{&lane, type, true};
  }
  return std::nullopt;
}

float active_weight(const Queue& queue) {
  auto sum = static_cast<double>(queue.active_users);
  for (const auto& [name, user] : queue.weighted_users) sum += user->active ? double{user->weight} - 1 : 0;
  return static_cast<float>(sum);
}

}  // namespace

std::optional<QueueRefusal> queue_refusal(const Ask& ask, std::int64_t count) {
  for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent) {
    if (const auto refusal = capability_refusal(*lane, ask, count)) return refusal;
    for (std::size_t type = 0; type < ask.size.size(); ++type) {
      if (times(ask.size[type], count) > lane->max[type] - lane->used[type]) return QueueRefusal{lane, type};
    }
  }
  return std::nullopt;
}

Amount unkept_room(const QueueLane& lane, std::size_t type) {
  const bool keeps = lane.holds > 0 && lane.limit(type) < lane.partition->total[type];
  return lane.limit(type) - lane.used[type] - (keeps ? lane.kept[type] : 0);
}

std::optional<QueueRefusal> kept_refusal(const Ask& ask, std::int64_t count) {
  for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent) {
    for (std::size_t type = 0; lane->holds > 0 && type < ask.size.size(); ++type) {
      if (ask.size[type] > 0 && times(ask.size[type], count) > unkept_room(*lane, type))
        return QueueRefusal{lane, type, lane->limit(type) < lane->max[type]};
    }
  }
  return std::nullopt;
}

const Amounts& user_limit(const Books& books, QueueLane& leaf) {
  if (!leaf.user_limit_known) {
    leaf.user_limit = compute_user_limit(books.shares, leaf.terms, leaf.load, active_weight(*leaf.queue),
                                         leaf.partition->total);
    leaf.user_limit_known = true;
  }
  return leaf.user_limit;
}

Amounts borrowing_user_limit(const Books& books, const QueueLane& leaf) {
  UserLimitTerms terms = leaf.terms;
  terms.ceiling = leaf.partition->total;
  return compute_user_limit(books.shares, terms, leaf.load, active_weight(*leaf.queue),
                            leaf.partition->total);
}

Amounts limit_of(const Books& books, const UserLane& user) {
  return weighted_user_limit(books.shares, user_limit(books, *user.leaf), user.user->weight);
}

bool over_user_limit(const Books& books, const UserLane& user) {
  if (user.user->weight != 1) return books.shares.less(limit_of(books, user), user.used, books.cluster_total);
  const QueueLane& leaf = *user.leaf;
  // The ratios are shares of the label, and the test is in shares of the cluster.
  if (user.ratio < leaf.terms.surely_within && leaf.partition->total == books.cluster_total) return false;
  return books.shares.less(user_limit(books, *user.leaf), user.used, books.cluster_total);
}

std::optional<UserRefusal> user_refusal(const Books& books, const Ask& ask, std::int64_t count) {
  for (std::int64_t started = 0; started < count; ++started) {
    if (auto refusal = user_refusal_after(books, ask, started)) return refusal;
  }
  return std::nullopt;
}

std::optional<UserRefusal> user_refusal_after(const Books& books, const Ask& ask, std::int64_t started) {
  const UserLane& user = *ask.lane->user;
  const QueueLane& leaf = *user.leaf;
  const Amounts& total = leaf.partition->total;
  Amounts used = user.used;
  used.add(ask.size, started);
  UserLoad load = leaf.load;
  load.active_used.add(ask.size, started);
  load.ratio_sum += usage_ratio(books.shares, used, total) - user.ratio;
  const Amounts limit = weighted_user_limit(
      books.shares, compute_user_limit(books.shares, leaf.terms, load, active_weight(*leaf.queue), total),
      user.user->weight);
  if (!books.shares.less(limit, used, books.cluster_total)) return std::nullopt;
  return UserRefusal{started, used, limit};
}

bool table_has_room(const Books& books, std::int64_t count) {
  return static_cast<std::size_t>(count) <= AllocatorSettings::kMaxContainers - books.containers.size();
}

Millis after(Millis time, Millis delay) { return std::min(time, kUnlimited - delay) + delay; }

Amount times(Amount amount, std::int64_t count) {
  Amount product = 0;
  return __builtin_mul_overflow(amount, count, &product) ? kUnlimited : product;
}

}  // namespace capsched::alloc
