// A finding about an input, as data. Rendering is the caller's business.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace capsched {

enum class Severity : std::uint8_t {
  kError,    ///< the input is refused
  kWarning,  ///< legal, and probably not what was meant
  kNote,     ///< worth knowing, or a consequence of another finding
};

/// Fields that do not apply are empty, or 0.
struct SourceLocation {
  std::string file;
  int line = 0;
  std::string key;
};

/// A change of one property that is certain to be what was meant.
struct Repair {
  enum class Kind : std::uint8_t {
    kValue,        ///< `text` is the value
    kKey,          ///< `text` is the key
    kDropEarlier,  ///< the key's earlier properties in the same file have no effect, and can go
  };
  Kind kind = Kind::kValue;
  SourceLocation where;
  std::string text;
};

/// Its strings hold users' text as it was typed: escape them for wherever they are shown.
struct Diagnostic {
  Severity severity = Severity::kError;
  std::string code;  ///< stable; see docs/diagnostics.md
  std::string message;
  std::string fix;
  SourceLocation where;
  std::string queue;       ///< a full path
  std::string label;       ///< "" is the default partition, if per_label is set
  bool per_label = false;  ///< whether the finding concerns one partition
  /// Where one cause shows in several queues, keys or rules: all that the message sums up.
  std::vector<std::string> covers = {};
  /// If `where` is in a policy: the key of the configuration that is at fault.
  SourceLocation cause = {};
  /// What it says of its queue, without that queue's own figures: "is guaranteed no vcores". Diagnostics of
  /// one code that agree in this have one cause. It may be empty.
  std::string gist = {};
  std::vector<Repair> repairs = {};
};

using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] inline bool has_errors(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::kError) return true;
  }
  return false;
}

}  // namespace capsched
