// A file as text for an editor, and back to the same bytes.
#pragma once

#include <string>
#include <string_view>

namespace capsched::workbench {

/// Its text, and an encoding in which that is these bytes again.
[[nodiscard]] std::string text_json(std::string_view bytes);

/// Throws InputError if the encoding lacks one of the characters.
[[nodiscard]] std::string encoded(std::string_view utf8, const std::string& charset, const std::string& file);

/// The stretches that no output quotes, as they may hold a secret. They are in UTF-16 units, as in
/// JavaScript.
[[nodiscard]] std::string hidden_json(std::string_view utf8);

}  // namespace capsched::workbench
