#include "config/formats/cloud_formation.hpp"

#include <fmt/core.h>

#include "config/formats/sections.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

[[noreturn]] void refuse_call(const JsonValue& call) {
  call.fail(
      "is worked out only when CloudFormation deploys the template",
      "write the value here, or give the parameter a Default; or give what aws emr describe-cluster prints");
}

std::string_view default_of_parameter(std::string_view name, const JsonValue& call, const JsonValue& root) {
  for (const JsonValue& document : root.as_list()) {
    const std::optional<JsonValue> parameters = field_in_any_case(document, "parameters");
    for (const JsonValue& parameter : parameters ? parameters->members() : std::vector<JsonValue>()) {
      const std::optional<JsonValue> value =
          parameter.key() == name ? field_in_any_case(parameter, "default") : std::nullopt;
      // The default of a parameter of Systems Manager is only the name of the value.
      if (value && !text_of_field(parameter, "type").starts_with("AWS::SSM") &&
          to_lower(text_of_field(parameter, "noecho")) != "true")
        return value->text();
    }
  }
  refuse_call(call);
}

/// ${!NAME} stands for ${NAME}, which is how a template keeps one of Hadoop's variables.
std::string substituted(std::string_view text, const JsonValue& call, const JsonValue& root) {
  std::string made;
  for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const std::string_view name = text.substr(open + 2, close - open - 2);
    made += text.substr(0, open);
    made += name.starts_with('!') ? fmt::format("${{{}}}", name.substr(1))
                                  : default_of_parameter(name, call, root);
    text.remove_prefix(close + 1);
  }
  return made.append(text);
}

}  // namespace

bool is_intrinsic(const JsonValue& value) {
  const std::vector<JsonValue> members = value.members();
  return members.size() == 1 && (members[0].key() == "Ref" || members[0].key().starts_with("Fn::"));
}

std::string by_default_parameters(const JsonValue& call, const JsonValue& root, Diagnostics& diagnostics) {
  const JsonValue argument = call.members().front();
  if (argument.type() != JsonType::kString || (argument.key() != "Ref" && argument.key() != "Fn::Sub"))
    refuse_call(call);
  std::string value = argument.key() == "Ref" ? std::string(default_of_parameter(argument.text(), call, root))
                                              : substituted(argument.text(), call, root);
  diagnostics.push_back(
      form_note({call.where().file, call.line()},
                fmt::format("{} is read with the Default of each parameter", quote(call.key())),
                "if the stack is deployed with another value, write that here"));
  return value;
}

}  // namespace capsched::formats
