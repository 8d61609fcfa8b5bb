// Plays seeded random events on the allocator and on its twin, and expects the same of both.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "capsched/allocator.hpp"
#include "tests/allocator/twin.hpp"

namespace capsched::test {

struct WorldShape {
  int nodes = 8;
  int queues = 7;
  int labels = 2;
  int apps = 8;           ///< at most, at one time
  int first_asks = 0;     ///< asks made before the first event
  int size_steps = 4;     ///< distinct amounts of memory in asks
  int gang_percent = 20;  ///< of the asks
  bool limits_bind = true;
  bool caps_and_admission = false;
  bool priorities_and_weights = false;
  bool blacklists = false;
  int subgroup_percent = 0;  ///< of the gangs
  bool borrowing = false;
  bool preferences = false;
  Millis patience = 0;
  bool preemption = false;
  bool lending_limits = false;
  bool stopping = false;
  int am_percent = 0;  ///< of the asks; at least 10 with borrowing or patience
  int job_percent =
      0;            ///< of the events, those where a job with an AM and a gang also replaces an application
  Millis tick = 1;  ///< an event takes up to 7; the ages of containers are in whole seconds
};

class RandomWorld {
 public:
  RandomWorld(unsigned seed, const WorldShape& shape);

  /// One event and then, mostly, a round of decisions of which 5% are rejected. Ends with an audit.
  void step();
  /// Replaces the allocator by one restored from its snapshot.
  void rebuild();
  [[nodiscard]] int proposals() const { return proposals_; }
  /// The causes of waiting that have been given.
  [[nodiscard]] const std::set<WaitCause>& causes() const { return causes_; }
  [[nodiscard]] const std::set<Feat>& feats() const { return memory_.feats; }
  [[nodiscard]] int borrowed() const { return borrowed_; }
  /// Of the proposals, those of claims, and the others that were made while room was held.
  [[nodiscard]] std::pair<int, int> with_claims() const { return with_claims_; }

 private:
  struct BackOff {
    int rejections = 0;
    Millis until = 0;
  };

  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
  bool chance(int percent) { return below(100) < percent; }
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  Resources random_size();
  std::vector<MinimumPart> random_minimum();
  GangSpec random_gang();
  Preferences random_preferences();
  void change_cluster_settings();
  void change_queue_settings();
  /// Of some queues, and of all from `first_new` on.
  void change_limits(LabelId label, std::size_t first_new = SIZE_MAX);
  void add_queue();
  void change_node(NodeId id, bool anew);
  void change_app();
  void remove_app();
  void submit_job();
  void change_ask();
  void adopt();
  void release();
  void change_stopping();
  void preempt();

  void decide();
  [[nodiscard]] bool is_cut_short() const;
  void expect_waits();
  void expect_proposal(const Proposal& proposal);
  void lower_counts(const Proposal& proposal, std::int64_t by);
  void end_containers(const std::function<bool(const RunningContainer&)>& ends);
  void reject(const Proposal& proposal);
  [[nodiscard]] std::set<AskName> resting() const;
  AskSpec& ask_of(AppId app, AskKey key);
  void forget_spent_asks();
  void compare_state();

  std::mt19937 random_;
  WorldShape shape_;
  World world_;
  Memory memory_;
  Allocator allocator_;
  std::vector<QueueId> leaves_;
  std::map<AskName, BackOff> back_offs_;
  std::uint64_t apps_made_ = 0;
  Millis now_ = 0;
  int proposals_ = 0;
  int borrowed_ = 0;
  std::pair<int, int> with_claims_;
  std::map<ProposalId, Memory::Claim> proposed_claims_;
  std::set<WaitCause> causes_;
};

}  // namespace capsched::test
