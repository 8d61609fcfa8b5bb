// Results as JSON, each on one line. The longer ones are defined in the files of their names.
#pragma once

#include "commands/check.hpp"
#include "commands/diff.hpp"
#include "commands/place.hpp"
#include "commands/report.hpp"
#include "commands/set.hpp"
#include "commands/show.hpp"
#include "commands/simulate.hpp"
#include "commands/why.hpp"
#include "render/style.hpp"

namespace capsched::render {

[[nodiscard]] std::string to_json(const commands::CheckResult& result, const Style& style);
[[nodiscard]] std::string to_json(const commands::ShowResult& result, const Style& style);
[[nodiscard]] std::string to_json(const commands::DiffResult& result, const Style& style);
[[nodiscard]] std::string to_json(const commands::PlaceResult& result, const Style& style);
[[nodiscard]] std::string to_json(const commands::SimulateResult& result, const Style& style);
[[nodiscard]] std::string to_json(const commands::WhyResult& result, const Style& style);
[[nodiscard]] std::string to_json(const commands::SetResult& result, const Style& style);
/// Says that the page has been written to `file`.
[[nodiscard]] std::string to_json(const commands::ReportResult& result, const std::string& file,
                                  const Style& style);
/// For an InputError. There is no verdict, but a program that asked for JSON still gets the cause as JSON.
[[nodiscard]] std::string to_json(const Diagnostic& error, HadoopVersion hadoop, const Style& style);

}  // namespace capsched::render
