// The general entities that a DTD declares. Where an external DTD might have declared one, expat drops an
// unknown entity from an attribute without a word, while Hadoop refuses the file.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace capsched {

class EntityTable {
 public:
  void declare(std::string_view name, std::string_view text) { unchecked_.emplace(name, text); }

  /// Whether a well-formed tag, or an entity that it refers to, refers to one that is not declared.
  [[nodiscard]] bool lacks_one_in(std::string_view tag);

 private:
  /// An entity's text is emptied once it has been checked.
  std::map<std::string, std::string, std::less<>> unchecked_{
      {"amp", ""}, {"apos", ""}, {"gt", ""}, {"lt", ""}, {"quot", ""}};
};

}  // namespace capsched
