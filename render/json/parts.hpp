// What the commands' JSON results share.
#pragma once

#include "analysis/check.hpp"
#include "commands/verdict.hpp"
#include "core/json_writer.hpp"
#include "render/style.hpp"

namespace capsched::render {

/// One result: an object that starts with `hadoop`, `verdict` and `diagnostics`.
class ResultWriter {
 public:
  ResultWriter(const commands::Verdict& verdict, const Style& style);

  [[nodiscard]] JsonWriter& json() { return json_; }
  [[nodiscard]] std::string finish();

 private:
  std::string text_;
  JsonWriter json_{text_};
};

template <class Values>
JsonWriter& write_array(JsonWriter& json, const Values& values) {
  json.begin_array();
  for (const auto& value : values) json.value(value);
  return json.end_array();
}

/// To four decimals.
[[nodiscard]] double rounded(double percent);

/// The field `diagnostics`.
void write_diagnostics(JsonWriter& json, const Diagnostics& diagnostics, const Style& style);

/// An object with every resource type.
void write_resources(JsonWriter& json, const ResourceTypes& types, const Resources& resources);

/// The field `queues` of an accepted configuration: amounts if there is a cluster, shares if not.
void write_queues(JsonWriter& json, const Checked& checked);
void write_queues(JsonWriter& json, const QueueTree& tree, const Resolution& resolution);

}  // namespace capsched::render
