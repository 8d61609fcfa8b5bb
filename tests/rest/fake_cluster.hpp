// A ResourceManager's replies, served from memory.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "rest/manager.hpp"

namespace capsched::rest {

/// A file of tests/program/replies, which has what Hadoop 3.5.0 answered and the configuration that it ran.
inline std::string recorded(const std::string& name) {
  return local_files()->read(CAPSCHED_SOURCE_DIR "/tests/program/replies/" + name);
}

struct FakeCluster {
  /// By URL. Any other gets a 404.
  std::map<std::string, Reply> replies;
  std::vector<std::string> requests;

  FakeCluster() {
    serve("/ws/v1/cluster/scheduler", R"({"scheduler": {"schedulerInfo": {"type": "capacityScheduler"}}})");
    serve_release("3.5.0");
  }

  void serve(const std::string& path, const std::string& body, long status = 200) {
    replies["http://rm" + path] = {status, body, "http://rm" + path};
  }
  void serve_release(const std::string& release) {
    serve("/ws/v1/cluster/info", R"({"clusterInfo": {"resourceManagerVersion": ")" + release + "\"}}");
  }

  /// The manager must not outlive this.
  Manager connect(std::string_view url = "http://rm") {
    return {
        url, {}, [this](const HttpOptions&, const std::string&) { return std::make_unique<Client>(*this); }};
  }

 private:
  class Client : public HttpClient {
   public:
    explicit Client(FakeCluster& cluster) : cluster_(cluster) {}

    Reply get(const std::string& url) override {
      cluster_.requests.push_back(url);
      const auto found = cluster_.replies.find(url);
      return found != cluster_.replies.end() ? found->second : Reply{404, "", url};
    }

   private:
    FakeCluster& cluster_;
  };
};

}  // namespace capsched::rest
