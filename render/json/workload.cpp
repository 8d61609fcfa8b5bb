#include "render/json/json.hpp"

namespace capsched::render {

void write_fields(JsonWriter& json, const commands::WorkloadResult& result, const Style& /*style*/, const commands::WorkloadFiles& files) {
  json.field("file", files.workload).field("apps", result.apps).field("requests", result.requests);
}

}  // namespace capsched::render
