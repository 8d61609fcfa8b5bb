// The record of an application, from its acceptance to its end.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "capsched/scheduler_types.hpp"

namespace capsched::scheduling {

/// How reasons name an ask.
[[nodiscard]] inline std::string describe(AskKey key) {
  return key == kMasterKey ? "the AM" : "request " + std::to_string(key.request);
}

struct Ask {
  /// Normalized. Its count falls to 0 with the last container; until then only the allocator's is current.
  AskSpec spec;
  std::optional<std::size_t> minimum_part;  ///< of a gang: its position in AppSpec::minimum
};

struct AskOrder {
  bool operator()(AskKey a, AskKey b) const {
    return a.priority != b.priority ? a.priority < b.priority : a.request < b.request;
  }
};

struct App {
  std::string name;
  AppSpec spec;  ///< as the allocator has it
  AppStage stage = AppStage::kUnadmitted;
  std::optional<std::string> label;  ///< as submitted
  std::optional<std::int64_t> lifetime_seconds;
  /// What the AM limits charge it. An unmanaged application has no container for that, and so no such ask.
  Resources am_size;
  LabelId am_label = kNoLabel;
  std::map<AskKey, Ask, AskOrder> asks;
  /// It is the AM that sends the blacklist, so while there is none the list is here, and not in `spec`.
  std::set<std::string> unsent_blacklist;
  std::size_t pending_asks = 0;  ///< those that want containers

  [[nodiscard]] bool is_managed() const { return asks.contains(kMasterKey); }
  [[nodiscard]] bool has_demand() const { return stage != AppStage::kActive || pending_asks > 0; }
};

using AppTable = std::unordered_map<AppId, App>;

}  // namespace capsched::scheduling
