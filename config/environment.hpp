// What a configuration can refer to outside itself.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/files.hpp"

namespace capsched {

struct Environment {
  /// The ResourceManager's environment, for ${env.NAME}, and under names with a dot its Java system
  /// properties. Ours are never consulted.
  std::map<std::string, std::string, std::less<>> variables;
  /// Where its folder, includes, entities and mapping rule file are read from.
  std::shared_ptr<const FileSource> files = local_files();
};

}  // namespace capsched
