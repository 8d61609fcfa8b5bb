// Results as JSON, each on one line.
#pragma once

#include "commands/check.hpp"
#include "commands/diff.hpp"
#include "commands/file_editor.hpp"
#include "commands/place.hpp"
#include "commands/report.hpp"
#include "commands/show.hpp"
#include "commands/simulate.hpp"
#include "commands/tune.hpp"
#include "commands/why.hpp"
#include "commands/workload.hpp"
#include "render/json/parts.hpp"

namespace capsched::render {

// What follows the verdict in each result. The longer ones are defined in the files of their names.
inline void write_fields(JsonWriter&, const commands::CheckResult&, const Style&) {}
void write_fields(JsonWriter& json, const commands::ShowResult& result, const Style& style);
void write_fields(JsonWriter& json, const commands::DiffResult& result, const Style& style);
void write_fields(JsonWriter& json, const commands::PlaceResult& result, const Style& style);
void write_fields(JsonWriter& json, const commands::SimulateResult& result, const Style& style);
void write_fields(JsonWriter& json, const commands::WhyResult& result, const Style& style);
void write_fields(JsonWriter& json, const commands::EditResult& result, const Style& style);
/// Says that the page has been written to `file`.
void write_fields(JsonWriter& json, const commands::ReportResult&, const Style&, const std::string& file);
/// Says that the workload has been written to `files`.
void write_fields(JsonWriter& json, const commands::WorkloadResult& result, const Style& style,
                  const commands::WorkloadFiles& files);

/// Says that the tuned files have been written to `folder`.
void write_fields(JsonWriter& json, const commands::TuneResult& result, const Style& style,
                  const std::string& folder);

void write_change_and_steps(JsonWriter& json, const std::vector<diff::Change>& changes,
                            const std::vector<diff::Step>& steps);

/// The field `policy`, if one has been judged.
void write_policy(JsonWriter& json, const commands::Verdict& verdict);

template <class Result, class... More>
[[nodiscard]] std::string to_json(const Result& result, const Style& style, const More&... more) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("hadoop", name_of(result.verdict.hadoop));
  json.field("verdict", result.verdict.is_accepted() ? "accepted" : "rejected");
  write_diagnostics(json, result.verdict.diagnostics, style);
  write_policy(json, result.verdict);
  write_fields(json, result, style, more...);
  json.end_object();
  return text;
}

/// For an InputError. There is no verdict, but a program that asked for JSON still gets the cause as JSON.
[[nodiscard]] std::string error_json(const Diagnostic& error, HadoopVersion hadoop, const Style& style);

}  // namespace capsched::render
