// Recognises a file that a template engine has yet to fill in.
#pragma once

#include <string>
#include <string_view>

namespace capsched::formats {

/// Throws InputError if Jinja, ERB or Helm would change the scheduler's settings in this text. Their marks in
/// comments and in other programs' values, such as YARN's own {{PWD}}, do not count.
void refuse_template(std::string_view text, const std::string& file);

}  // namespace capsched::formats
