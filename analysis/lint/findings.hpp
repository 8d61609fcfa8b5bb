// Gathers lint's findings so that one cause is one diagnostic, however many queues or keys it touches.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "analysis/lint/ignore_list.hpp"
#include "capsched/diagnostic.hpp"
#include "config/properties.hpp"

namespace capsched::lint {

/// One place where a mistake shows.
struct Sighting {
  std::string_view code;
  std::string_view cause;  ///< sightings of one code, cause and severity become one diagnostic, so it holds
                           ///< all that the message says but for figures
  std::string_view queue;
  const Property* property = nullptr;  ///< if set, a repeat is listed by its line and not by its queue
  Severity severity = Severity::kWarning;
  std::string_view label = {};  ///< if the message names one that the cause does not
  std::optional<Repair> repair = {};
};

struct Advice {
  std::string message;
  std::string fix;
  SourceLocation where;  ///< if left out, that of the sighting's property
  std::optional<std::string> label;
  bool has_figures = false;  ///< which need not be those of other sightings

  [[nodiscard]] Advice with_figures() && {
    has_figures = true;
    return std::move(*this);
  }
};

class Findings {
 public:
  explicit Findings(const IgnoreList& ignored) : ignored_(ignored) {}

  /// `advise` returns an Advice. It is called only for the first sighting of a cause that is not ignored.
  template <class Advise>
  void add(const Sighting& sighting, const Advise& advise) {
    if (is_first(sighting)) word_last(sighting, advise());
  }

  [[nodiscard]] Diagnostics finish() &&;

 private:
  struct Group {
    Diagnostic diagnostic;
    std::vector<std::string> queues;  ///< of the later sightings
    std::vector<std::string> lines;
    std::string last_queue;
    bool has_figures = false;
  };

  bool is_first(const Sighting& sighting);
  void word_last(const Sighting& sighting, Advice advice);

  const IgnoreList& ignored_;
  std::vector<Group> groups_;
  std::map<std::tuple<std::string_view, Severity, std::string>, std::size_t> positions_;
};

}  // namespace capsched::lint
