#include "config/xml/entity_table.hpp"

#include <utility>
#include <vector>

namespace capsched {

bool EntityTable::lacks_one_in(std::string_view tag) {
  std::vector<std::string> texts{std::string(tag)};
  while (!texts.empty()) {
    const std::string text = std::move(texts.back());
    texts.pop_back();
    for (std::size_t at = text.find('&'); at != std::string::npos; at = text.find('&', at + 1)) {
      const std::string_view name = std::string_view(text).substr(at + 1, text.find(';', at) - at - 1);
      if (name.starts_with('#')) continue;
      const auto entity = unchecked_.find(name);
      if (entity == unchecked_.end()) return true;
      texts.push_back(std::exchange(entity->second, {}));
    }
  }
  return false;
}

}  // namespace capsched
