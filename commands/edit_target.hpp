// The files that a command edits.
#pragma once

#include <string>
#include <string_view>

#include "commands/inputs.hpp"

namespace capsched::commands {

/// The scheduler's file, and the configuration that any bytes in its place would make.
struct EditTarget {
  std::string folder;  ///< "" if the file is named alone
  std::string file;
  std::string bytes;
  Environment environment;

  [[nodiscard]] SharedConfiguration with(std::string_view content) const;
};

/// `command` is for the messages. Throws InputError unless CONF is a folder or an XML file.
[[nodiscard]] EditTarget read_edit_target(const Inputs& inputs, std::string_view command);

}  // namespace capsched::commands
