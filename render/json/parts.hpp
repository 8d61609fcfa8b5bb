// What the commands' JSON results share.
#pragma once

#include "analysis/check.hpp"
#include "core/json_writer.hpp"
#include "render/style.hpp"

namespace capsched::render {

template <class Values>
JsonWriter& write_array(JsonWriter& json, const Values& values) {
  json.begin_array();
  for (const auto& value : values) json.value(value);
  return json.end_array();
}

/// A field with an object for each item.
template <class Items, class WriteFields>
void write_objects(JsonWriter& json, std::string_view name, const Items& items,
                   const WriteFields& write_fields) {
  json.key(name).begin_array();
  for (const auto& item : items) {
    json.begin_object();
    write_fields(item);
    json.end_object();
  }
  json.end_array();
}

/// To four decimals.
[[nodiscard]] double rounded(double percent);

/// The field `diagnostics`.
void write_diagnostics(JsonWriter& json, const Diagnostics& diagnostics, const Style& style);

/// An object with every resource type.
void write_resources(JsonWriter& json, const ResourceTypes& types, const Resources& resources);

/// The field `queues` of an accepted configuration: amounts if there is a cluster, shares if not.
void write_queues(JsonWriter& json, const Checked& checked);
void write_queues(JsonWriter& json, const QueueTree& tree, const Resolution& figures,
                  const Shares* shares = nullptr);

}  // namespace capsched::render
