// A running ResourceManager, read through its REST API. Nothing is ever sent but GET.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "capsched/result.hpp"
#include "config/hadoop_version.hpp"
#include "rest/address.hpp"
#include "rest/http.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {

/// Each path is fetched once, so one command sees one state. All of these throw InputError.
class Manager {
 public:
  /// Follows a standby to the active one.
  Manager(std::string_view url, const HttpOptions& options, const Connect& connect);

  /// One of which all that is known is `reply`, the JSON of /ws/v1/cluster/scheduler that was saved to
  /// `file`.
  Manager(const std::string& file, std::string_view reply);

  [[nodiscard]] bool is_saved() const { return !client_; }
  /// Where a path of the API is, for a message.
  [[nodiscard]] std::string place_of(std::string_view path) const;
  /// Without credentials. For a saved reply, its file.
  [[nodiscard]] const std::string& url() const { return address_.root; }

  /// `path` is such as "/ws/v1/cluster/nodes". The document lives as long as this does.
  [[nodiscard]] const JsonDocument& get(const std::string& path);
  /// Null if the ResourceManager refuses, or has nothing there.
  [[nodiscard]] const JsonDocument* find(const std::string& path);

  /// The root queue of /ws/v1/cluster/scheduler, and all the queues.
  [[nodiscard]] JsonValue scheduler();
  [[nodiscard]] std::vector<LiveQueue> queues() { return live_queues(scheduler()); }
  [[nodiscard]] const JsonDocument& applications();
  /// Such as "3.4.1". For a saved reply, the likeliest.
  [[nodiscard]] std::string_view release();

  /// A diagnostic about this ResourceManager as a whole.
  [[nodiscard]] Diagnostic remark(Severity severity, std::string_view code, std::string message,
                                  std::string fix = {}) const {
    return {severity, std::string(code), std::move(message), std::move(fix), {url()}};
  }

 private:
  using Answer = Result<std::unique_ptr<JsonDocument>>;

  void find_api();
  void require_capacity_scheduler();
  const Answer& ask(const std::string& path);

  Address address_;
  std::unique_ptr<HttpClient> client_;
  std::map<std::string, Answer> answers_;
  long last_status_ = 0;
};

}  // namespace capsched::rest
