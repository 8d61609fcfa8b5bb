// When an application could have had another container. If it got none then, it had not asked for one.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/inference/logged_times.hpp"

namespace capsched::sim {

/// A log has no limits, but it has usage, and a limit shows there: usage climbs back to one level as soon as
/// a container ends. This finds such ceilings for each partition, each queue, and the users of each leaf.
class SpareRoom {
 public:
  explicit SpareRoom(const ClusterHistory& history);

  /// Whether the application's user, its queues and the partition were all well below their ceilings.
  /// `app` is a position in the history, and has had a container on `label`.
  [[nodiscard]] bool at(Millis time, std::size_t app, HistoryIndex label) const;
  /// Whether one more container of that size would have passed the ceiling of its user or of a queue.
  [[nodiscard]] bool is_at_ceiling(Millis time, std::size_t app, HistoryIndex label,
                                   const LoggedSize& size) const;

 private:
  using Level = std::array<Amount, 2>;  ///< memory and vcores

  struct Step {
    Millis at = 0;
    Level level{};
  };
  using Steps = std::vector<Step>;

  /// What one user, queue or partition held.
  struct Pool {
    Steps steps;
    std::size_t limit = 0;  ///< in `limits_`
  };

  /// The users of a leaf share one.
  struct Limit {
    Level highest{};
    Level largest_worker{};
    std::array<int, 2> refills{};

    [[nodiscard]] bool is_real(std::size_t type) const;
    [[nodiscard]] bool is_near(const Level& level, std::size_t type) const;
  };

  /// The pools that an application's containers on one label count toward, the partition first.
  struct Account {
    HistoryIndex label = 0;
    std::vector<std::uint32_t> pools;
  };

  void open_accounts(const ClusterHistory& history);
  void add_usage(const ClusterHistory& history);
  void add_totals(const ClusterHistory& history);
  void count_refills(const Pool& pool);
  [[nodiscard]] const Account& account_of(std::size_t app, HistoryIndex label) const;
  [[nodiscard]] static Level level_at(const Steps& steps, Millis time);

  std::vector<Pool> pools_;
  std::vector<Limit> limits_;
  std::vector<std::vector<Account>> accounts_;  ///< by application
  std::vector<Steps> totals_;                   ///< by label; empty unless the log has every node's size
};

}  // namespace capsched::sim
