// Writes the data of a page, which web/src/data.ts describes. Users' text is made printable, as for a
// terminal.
#pragma once

#include <string>
#include <vector>

#include "core/text.hpp"
#include "render/json/parts.hpp"

namespace capsched::render {

class PageWriter : public JsonWriter {
 public:
  using JsonWriter::JsonWriter;

  void text(std::string_view name, std::string_view words) { field(name, printable(words)); }

  void texts(std::string_view name, const std::vector<std::string>& items) {
    key(name).begin_array();
    for (const std::string& item : items) value(printable(item));
    end_array();
  }

  void list(std::string_view name, const auto& items, const auto& write_fields) {
    write_objects(*this, name, items, write_fields);
  }
};

}  // namespace capsched::render
