// Keeps the passwords and tokens of URLs on the command line out of messages, whichever option they were
// given to and however they were mistyped.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "capsched/diagnostic.hpp"
#include "core/files.hpp"

namespace capsched::render {

class TypedUrls {
 public:
  /// Takes note of a word that the user typed, if it may be a URL with a secret and is none of the `files`.
  void note(std::string_view word, const FileSource& files);

  [[nodiscard]] std::string masked(std::string_view text) const;
  [[nodiscard]] Diagnostic masked(Diagnostic diagnostic) const;

 private:
  std::set<std::string, std::greater<>> urls_;  ///< a URL comes before one that is its start
};

}  // namespace capsched::render
