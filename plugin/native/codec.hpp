// Reads facts from the wire, and writes reports to it.
#pragma once

#include "plugin/native/report.hpp"
#include "plugin/native/wire.hpp"

namespace capsched::yarn {

[[nodiscard]] ConfigProperty read_property(Reader& in);
[[nodiscard]] Resources read_resources(Reader& in);
[[nodiscard]] LiveTree read_tree(Reader& in);
[[nodiscard]] Declaration read_declaration(Reader& in);
[[nodiscard]] LiveApp read_app(Reader& in);
[[nodiscard]] ContainerName read_container_name(Reader& in);
[[nodiscard]] LiveContainer read_container(Reader& in);

void write_report(const Report& report, Writer& out);

}  // namespace capsched::yarn
