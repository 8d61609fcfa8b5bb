#include "render/html/page.hpp"

namespace capsched::report {

std::string_view page() {
  return
#include "page.inc"
      ;
}

}  // namespace capsched::report
