// Redacts a file of any form, as config/xml/redaction.hpp does XML.
#pragma once

#include <string>
#include <string_view>

namespace capsched::formats {

/// `text` is decoded already. Cluster, workload, rule and policy files hold no settings, and stay whole.
[[nodiscard]] std::string redact(std::string_view text);

}  // namespace capsched::formats
