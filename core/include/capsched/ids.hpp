// Names stop at the edge: inside, things are known by small dense numbers of distinct types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace capsched {

/// A queue's position in its tree's list. Parents come before their children.
enum class QueueId : std::uint32_t {};
/// A node label's position in its cluster's list.
enum class LabelId : std::uint32_t {};

inline constexpr QueueId kRootQueue{0};
/// The partition of the nodes that have no label. Its name is "".
inline constexpr LabelId kNoLabel{0};

/// A std::size_t, unless that is too narrow for the id, as it can be in WebAssembly.
template <class Id>
requires std::is_enum_v<Id>
constexpr auto index_of(Id id) {
  return static_cast<std::conditional_t<(sizeof(Id) > sizeof(std::size_t)), std::uint64_t, std::size_t>>(id);
}

template <class Id>
requires std::is_enum_v<Id>
constexpr Id id_at(std::size_t index) { return static_cast<Id>(index); }

}  // namespace capsched
