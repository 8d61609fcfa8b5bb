// Files in memory, and a ResourceManager made of saved replies.
#pragma once

#include <map>
#include <string>

#include "commands/session.hpp"
#include "tests/support/xml.hpp"

namespace capsched::test {

inline const Keys kTwoQueues{{"root.queues", "a,b"}, {"root.a.capacity", "75"}, {"root.b.capacity", "25"}};

/// None of these paths is on disk.
inline std::shared_ptr<const FileSource> estate() {
  return memory_files(
      {{"conf/capacity-scheduler.xml", scheduler_xml(with(kTwoQueues, {{"queue-mappings", "u:ann:b"}}))},
       {"conf/yarn-site.xml", site_xml({{"yarn.scheduler.maximum-allocation-mb", "4096"}})},
       {"even.xml", scheduler_xml(with(kTwoQueues, {{"root.a.capacity", "50"}, {"root.b.capacity", "50"}}))},
       {"misspelt.xml", scheduler_xml(with(kTwoQueues, {{"root.a.maximum-capcity", "80"}}))},
       {"rejected.xml", scheduler_xml(with(kTwoQueues, {{"root.b.capacity", "a lot"}}))},
       {"pasted.txt", "yarn.scheduler.capacity.root.queues=c\nyarn.scheduler.capacity.root.c.capacity=100\n"},
       {"faulty.json", "{\"nodes\":\n  [what]}"},
       {"work.json", R"({"apps": [{"name": "etl", "queue": "b", "master": null,
                                   "requests": [{"count": 12, "resources": {"memory-mb": 1024, "vcores": 1}}]}]})"}});
}

/// 16 GiB in all.
inline commands::Options on_two_nodes(const std::string& conf) {
  return {.conf = conf, .nodes = {"2x8Gi/8"}};
}

inline const std::string kManagerUrl = "http://rm.invalid:8088";

/// It runs root.a with 25% of 16 GiB, and refuses /conf.
class SavedManager final : public rest::HttpClient {
 public:
  static std::string saved(const std::string& name) {
    return local_files()->read(CAPSCHED_SOURCE_DIR "/tests/program/replies/" + name + ".json");
  }

  static std::unique_ptr<HttpClient> connect(const rest::HttpOptions&, const std::string&) {
    return std::make_unique<SavedManager>();
  }

  rest::Reply get(const std::string& url) override {
    const auto page = pages_.find(replace_all(url, kManagerUrl + "/ws/v1/cluster/", ""));
    return page == pages_.end() ? rest::Reply{403, "", url} : rest::Reply{200, page->second, url};
  }

 private:
  const std::map<std::string, std::string> pages_{
      {"scheduler", saved("scheduler")},
      {"nodes", saved("nodes")},
      {"get-node-labels", "{}"},
      {"info", R"({"clusterInfo": {"resourceManagerVersion": "3.4.1"}})"},
      {"apps/application_1_0001",
       R"({"app": {"id": "application_1_0001", "user": "alice", "queue": "root.a", "state": "FINISHED"}})"}};
};

}  // namespace capsched::test
