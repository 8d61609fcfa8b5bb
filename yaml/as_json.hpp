// YAML as the JSON that it stands for, so that one reader serves a form in both.
#pragma once

#include <string>
#include <string_view>

namespace capsched {

/// The file's document, or a list of several, with each value on the line that it has in the YAML. Every
/// scalar is a string. CloudFormation's !Ref X becomes {"Ref": "X"}, and a literal block that is named *.xml
/// becomes a list of its lines. Throws InputError.
[[nodiscard]] std::string yaml_as_json(std::string_view bytes, const std::string& file);

}  // namespace capsched
