// The running containers, by Hadoop's names and by the allocator's ids.
#pragma once

#include <optional>
#include <unordered_map>
#include <utility>

#include "plugin/native/facts.hpp"

namespace capsched::yarn {

class Containers {
 public:
  struct Entry {
    ContainerId id{};
    AskKey ask;
  };
  struct Owner {
    AppId app{};
    ContainerName name;
    bool operator==(const Owner&) const = default;
  };

  [[nodiscard]] std::size_t size() const { return owners_.size(); }

  void add(const Owner& owner, const Entry& entry) {
    if (!entries_.emplace(owner, entry).second) throw std::logic_error("a container has started twice");
    owners_.emplace(entry.id, owner);
  }

  [[nodiscard]] std::optional<Entry> find(const Owner& owner) const {
    const auto found = entries_.find(owner);
    return found == entries_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] Owner owner_of(ContainerId id) const { return owners_.at(id); }

  void remove(ContainerId id) {
    entries_.erase(owners_.at(id));
    owners_.erase(id);
  }

 private:
  struct Hash {
    std::size_t operator()(const Owner& owner) const {
      constexpr std::size_t kSpread = 0x9e3779b97f4a7c15;
      return (index_of(owner.app) + (static_cast<std::size_t>(owner.name.attempt) << 48)) * kSpread +
             static_cast<std::size_t>(owner.name.number);
    }
  };

  std::unordered_map<Owner, Entry, Hash> entries_;
  std::unordered_map<ContainerId, Owner> owners_;
};

}  // namespace capsched::yarn
