// capsched check --fix: makes the repairs that are certain, and says what is left.
#pragma once

#include "commands/check.hpp"
#include "commands/file_editor.hpp"

namespace capsched::commands {

[[nodiscard]] EditResult run_fix(const CheckRequest& request, Session& session);

}  // namespace capsched::commands
