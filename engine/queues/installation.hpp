// The site's choice of a scheduler, and of where it finds its queues. `site` stands at the top of the site
// files' keys: the ResourceManager makes these choices before it opens capacity-scheduler.xml.
#pragma once

#include <string_view>

#include "config/key_reader.hpp"

namespace capsched {

void check_installation(const KeyReader& site);

[[nodiscard]] bool reads_file_from_class_path(const KeyReader& site);

/// `store` is a value of yarn.scheduler.configuration.store.class.
[[nodiscard]] bool is_mutable_store(std::string_view store);

}  // namespace capsched
