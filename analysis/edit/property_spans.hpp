// Where each property of a configuration file stands, to the byte.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/edit/splices.hpp"

namespace capsched::edit {

struct PropertySpans {
  std::string key;
  Span whole;
  Span start_tag;
  std::optional<Span> name;      ///< the element
  std::optional<Span> value;     ///< the element
  std::vector<Span> value_text;  ///< its content, around any comments; none for <value/>
  bool is_top_level = false;
};

struct FileSpans {
  std::vector<PropertySpans> properties;  ///< without those that come from entities or includes
  Span root_start;
  Span root_end;  ///< empty for <configuration/>
};

/// `text` is UTF-8, or else any encoding whose markup is ASCII. Nothing if it is not well-formed.
[[nodiscard]] std::optional<FileSpans> find_spans(std::string_view text, bool is_utf8);

}  // namespace capsched::edit
