// The fuzz targets: each hands arbitrary bytes to one of our parsers, and to what uses its result.
#pragma once

#include <span>
#include <string_view>

namespace capsched::fuzz {

struct Target {
  std::string_view name;  ///< also its folder under seeds/
  bool (*feed)(std::string_view bytes);

  /// Whether the input was accepted. Any exception that leaves this is a fault.
  [[nodiscard]] bool accepts(std::string_view bytes) const;
};

[[nodiscard]] std::span<const Target> targets();

}  // namespace capsched::fuzz
