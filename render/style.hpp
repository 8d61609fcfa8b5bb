// How results are shown. It changes nothing of what they are.
#pragma once

#include "render/typed_urls.hpp"

namespace capsched::render {

struct Style {
  bool notes = false;        ///< shows every note, and folds no run of warnings
  bool all_changes = false;  ///< a diff lists every change, not only the largest of each kind
  bool colour = false;
  TypedUrls typed_urls;
  bool lists_all = false;  ///< a simulation lists every application, queue and cause
};

}  // namespace capsched::render
