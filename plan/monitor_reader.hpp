// Reads the keys that matter only once a cluster runs, such as its monitors', which the tree does not keep.
#pragma once

#include <string_view>

#include "capsched/allocator_types.hpp"
#include "config/key_reader.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

class MonitorReader {
 public:
  /// `tree` must outlive this.
  explicit MonitorReader(const QueueTree& tree);
  MonitorReader(const MonitorReader&) = delete;
  MonitorReader& operator=(const MonitorReader&) = delete;

  /// Whether the monitors are on, with a class of this name among their policies.
  [[nodiscard]] bool runs(std::string_view policy) const;
  /// Throws InputError unless it is a number above 0.
  [[nodiscard]] std::int64_t interval(Key key) const;
  /// The scheduler's file over the site's.
  [[nodiscard]] const KeyReader& all() const { return keys_; }
  /// The values that could not be read so far.
  [[nodiscard]] const Diagnostics& faults() const { return faults_; }
  /// The site's files alone, which is all that the rest of the ResourceManager sees.
  [[nodiscard]] KeyReader site() const { return keys_.for_queue(site_, ""); }
  [[nodiscard]] KeyReader scheduler() const { return keys_.at(kSchedulerPrefix); }
  [[nodiscard]] KeyReader of(const Queue& queue) const { return keys_.for_queue(queue.keys, queue.path); }

 private:
  Substitution substitution_;
  Diagnostics faults_;
  KeyReader keys_;
  KeyNode site_;
};

}  // namespace capsched
