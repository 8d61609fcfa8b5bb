// A running ResourceManager, read through its REST API. Nothing is ever sent but GET.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "config/hadoop_version.hpp"
#include "core/json_reader.hpp"
#include "rest/address.hpp"
#include "rest/http.hpp"

namespace capsched::rest {

/// Each path is fetched once, so one command sees one state. All of these throw InputError.
class Manager {
 public:
  /// Follows a standby to the active one.
  Manager(std::string_view url, const HttpOptions& options, const Connect& connect);

  /// Without credentials.
  [[nodiscard]] const std::string& url() const { return address_.root; }

  /// `path` is such as "/ws/v1/cluster/nodes". The document lives as long as this does.
  [[nodiscard]] const JsonDocument& get(const std::string& path);
  /// Null if the ResourceManager refuses, or has nothing there.
  [[nodiscard]] const JsonDocument* find(const std::string& path);

  /// The root queue of /ws/v1/cluster/scheduler.
  [[nodiscard]] JsonValue scheduler();
  [[nodiscard]] const JsonDocument& applications();
  /// Such as "3.4.1".
  [[nodiscard]] std::string_view release();
  /// The nearest that we know.
  [[nodiscard]] HadoopVersion version();

 private:
  struct Answer {
    std::unique_ptr<JsonDocument> document;
    std::optional<Diagnostic> refusal;
  };

  const Answer& ask(const std::string& path);

  Address address_;
  std::unique_ptr<HttpClient> client_;
  std::map<std::string, Answer> answers_;
};

}  // namespace capsched::rest
