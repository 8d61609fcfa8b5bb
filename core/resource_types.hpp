// The names and units of a cluster's resource types, and amounts in words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capsched/resources.hpp"

namespace capsched {

struct ResourceType {
  std::string name;
  std::string unit;  ///< a YARN unit suffix
  bool operator==(const ResourceType&) const = default;
};

/// In the order of Resources: memory-mb, vcores, then the declared types.
class ResourceTypes {
 public:
  void add(ResourceType type) { types_.push_back(std::move(type)); }

  [[nodiscard]] std::size_t size() const { return types_.size(); }
  [[nodiscard]] const ResourceType& operator[](std::size_t type) const { return types_[type]; }
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;
  bool operator==(const ResourceTypes&) const = default;

  /// For prose and for capacity vectors: "memory", not "memory-mb".
  [[nodiscard]] std::string_view short_name(std::size_t type) const;
  /// Rounded for reading: "76.8 GiB", "19 vcores", "2 yarn.io/gpu", "unlimited vcores".
  [[nodiscard]] std::string describe(std::size_t type, Amount amount) const;
  /// To the last unit: "78,643 MB".
  [[nodiscard]] std::string describe_exactly(std::size_t type, Amount amount) const;
  /// "76.8 GiB, 19 vcores". Custom types appear where they are not 0.
  [[nodiscard]] std::string describe(const Resources& resources) const;

 private:
  std::vector<ResourceType> types_{{"memory-mb", "Mi"}, {"vcores", ""}};
};

}  // namespace capsched
